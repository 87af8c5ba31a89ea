// Native submission: the objects that spark-submit would create from this conf.
//
// What goes into them is decided in rules/spark/, where submit.rhai lists them. This file adds what spark-submit's
// command line does, gives them the names that they have under Kubeflow, and lays the role's fields over the pod.

import "spark/conf" as setting;
import "spark/driver_conf" as library_conf;
import "spark/driver_pod" as driver_pod;
import "spark/driver_properties" as driver_properties;
import "spark/driver_service" as driver_service;
import "driver_conf" as driver_conf;
import "gangs" as gangs;
import "names" as names;
import "network_policy" as network_policy;
import "pods" as pods;
import "program" as program;

// What is left of a Service's 63 characters beside the rest of its name.
const LONGEST_APP_NAME = 35;

/// All that the driver needs, and then its pod.
fn children(ctx, app, id, conf, executor_template) {
    conf = without_carriage_returns(conf);
    driver_conf::check(conf);
    let run = describe_run(app, id, conf, executor_template);
    // `names::unique` is a hash, so a launch that is repeated gets the same names.
    let storage = driver_conf::storage(conf, `${run.name}-${names::unique(id)}`);

    let service = service_manifest(run, conf);
    let executor_config_map = template_config_map(run);
    let conf_config_map = properties_manifest(run, conf, service.metadata.name, ctx.now);
    let network_policies = network_policy::in_place_of_sparks(app, id, conf);
    let claims = storage.claims.map(|claim| claim_manifest(run, claim));

    let pod = with_spark_layer(lower_layers(app, storage), run, conf, #{
        storage_env: storage.env,
        template_config_map: executor_config_map.metadata.name,
        properties_config_map: conf_config_map.metadata.name,
    });
    let scheduler = gangs::scheduler_name(ctx, app, "driver");
    let driver = pods::with_fields(pod, app, "driver", id, scheduler);
    service.spec.selector = driver_service::selector_after_policies(ctx, service.spec.map_at("selector"), driver);
    [service] + network_policies + claims + [executor_config_map, conf_config_map, driver]
}

/// The `run` that rules/spark/submit.rhai describes, and what else this file needs of the application.
private fn describe_run(app, id, conf, executor_template) {
    let spec = app.spec;
    let name = names::clean(app);
    let app_id = names::application_id(id);
    freeze(#{
        app_id: app_id,
        namespace: app.metadata.namespace,
        version: spec.sparkVersion,
        language: program::language(spec),
        main_class: program::main_class(spec),
        command_line: program::command_line(spec).map(|word| word.replaced("\r", "")),
        proxy_user: spec.proxyUser,
        labels: library_conf::labels(conf, name, app_id, spec.text_at("sparkVersion")),
        ports: driver_conf::ports(conf, spec.sparkVersion),
        executor_template: executor_template,

        id: id,
        name: name,
        main_jar: if program::is_jar(spec) { spec.mainApplicationFile },
        config_map_labels: names::child_labels(app, id),
    })
}

/// The user's template, with the volumes that conf gives the driver.
private fn lower_layers(app, storage) {
    let pod = pods::template(app, "driver");
    // The engine makes the application the owner, and would keep any other that the template names.
    pod.metadata.remove("ownerReferences");
    if is_given(storage.layer) { pods::laid(pod, storage.layer) } else { pod }
}

private fn with_spark_layer(pod, run, conf, vars) {
    let main = pod.spec.containers[0];
    vars += driver_conf::pod(conf, run.language) + driver_pod::variables(run, conf, main);
    vars.local_dirs = driver_conf::local_dirs(conf, main.list_at("volumeMounts"), `/var/data/spark-${run.id}`);
    let layer = render("kubeflow/submit/driver-pod.yaml.j2", vars);
    #{ apiVersion: layer.apiVersion, kind: layer.kind } + pods::laid(pod, layer)
}

private fn service_manifest(run, conf) {
    let vars = driver_service::variables(run, conf);
    let stem = if run.name.len() <= LONGEST_APP_NAME { run.name } else { "spark" };
    vars.name = `${stem}-${names::unique(vars)}-driver-svc`;
    render("kubeflow/submit/driver-service.yaml.j2", vars)
}

private fn template_config_map(run) {
    render("kubeflow/submit/config-map.yaml.j2", #{
        name: `${run.name}-${names::unique([run.id, run.executor_template])}-driver-podspec-conf-map`,
        labels: run.config_map_labels,
        data: #{ "podspec-configmap-key": run.executor_template },
    })
}

private fn properties_manifest(run, conf, service_name, now) {
    let added = driver_properties::added(run, conf, service_name) + added_by_command_line(run, conf);
    let text = to_properties(conf + added + #{ "spark.app.submitTime": () });
    render("kubeflow/submit/config-map.yaml.j2", #{
        // The time stays out of the name, so that a launch that is repeated finds its own ConfigMap.
        name: `spark-drv-${names::unique(text)}-conf-map`,
        labels: run.config_map_labels,
        data: driver_properties::files(run, text + to_properties(#{ "spark.app.submitTime": now.unix_ms })),
    })
}

private fn added_by_command_line(run, conf) {
    let added = #{
        "spark.submit.deployMode": "cluster",
        "spark.submit.pyFiles": setting::items(conf, "spark.submit.pyFiles").join(","),
    };
    if run.language == "java" {
        let jars = setting::items(conf, "spark.jars");
        if is_given(run.main_jar) { jars.push(run.main_jar); }
        added["spark.jars"] = jars.join(",");
    }
    added
}

private fn claim_manifest(run, claim) {
    render("kubeflow/submit/claim.yaml.j2", #{ claim: claim, app_id: run.app_id })
}

// spark-submit's shell wrapper strips carriage returns from every argument.
private fn without_carriage_returns(conf) {
    // Between backticks \r is two characters, which is how JSON spells a carriage return.
    if !to_json(conf).contains(`\r`) { return conf; }
    let stripped = #{};
    for entry in conf.entries() { stripped[entry.key.replaced("\r", "")] = entry.value.replaced("\r", ""); }
    freeze(stripped)
}
