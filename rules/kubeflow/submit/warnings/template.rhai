// Warnings about what Spark overwrites in a role's pod template.

import "spark/facts" as facts;
import "spark/version" as version;
import "spark/driver_conf" as driver_conf;
import "kubeflow/submit/pods" as pods;
import "ignored" as ignored;

fn warnings(app, role, conf) {
    let path = `spec.${role}.template`;
    let pod = freeze(pods::template(app, role));
    let metadata = app.spec[role].template.metadata;
    let found = ignored::if_set(metadata, `${path}.metadata`, ["name", "namespace"], "Spark sets it");
    if pod.spec.restartPolicy != "Never" {
        let why = "pods never restart; set spec.restartPolicy";
        found += ignored::if_set(pod.spec, `${path}.spec`, ["restartPolicy"], why);
    }
    found + spark_container(app.spec, role, pod.spec.containers[0], conf) + service_account(role, pod.spec, conf)
}

private fn spark_container(spec, role, main, conf) {
    let path = `spec.${role}.template.spec.containers[${main.name}]`;
    let found = [];
    if main.image != conf[`spark.kubernetes.${role}.container.image`] {
        found += ignored::if_set(main, path, ["image"], `Spark overwrites it; set spec.${role}.image`);
    }
    if main.imagePullPolicy != conf.at(["spark.kubernetes.container.image.pullPolicy"], facts::PULL_POLICY) {
        found += ignored::if_set(main, path, ["imagePullPolicy"], "Spark overwrites it; set spec.imagePullPolicy");
    }
    let why = `Spark overwrites it; set spec.${role}.coreRequest, .memory and .memoryOverhead`;
    found += ignored::if_set(main.at("resources.requests"), `${path}.resources.requests`, ["cpu", "memory"], why);
    found += ignored::if_set(main.at("resources.limits"), `${path}.resources.limits`, ["memory"], why);

    let escalation = main.at("securityContext.allowPrivilegeEscalation");
    if is_given(escalation) && spec[role].securityContext == () && version::at_least(spec.sparkVersion, 4, 3)
        && escalation != driver_conf::allows_privilege_escalation(conf, role) {
        let why = `Spark overwrites it; set spec.${role}.securityContext`;
        found.push(ignored::field(`${path}.securityContext.allowPrivilegeEscalation`, why));
    }
    if role == "executor" && !version::keeps_executor_ports(spec.sparkVersion) {
        found += ignored::if_set(main, path, ["ports"], ignored::PORTS_REPLACED);
    }
    found
}

// Spark overlooks a template's serviceAccountName, and gives executors the driver's account if they have none.
private fn service_account(role, pod_spec, conf) {
    let account = conf[`spark.kubernetes.authenticate.${role}.serviceAccountName`]
        ?? conf["spark.kubernetes.authenticate.driver.serviceAccountName"];
    if account == () || account == pod_spec.serviceAccountName || pod_spec.serviceAccount != () { return []; }
    let why = `Spark overwrites it; set spec.${role}.serviceAccount`;
    ignored::if_set(pod_spec, `spec.${role}.template.spec`, ["serviceAccountName"], why)
}
