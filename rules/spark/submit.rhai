// What spark-submit makes of a conf, with no JVM. This follows Spark 4.0, and adds what later releases do if `version`
// names one.
//
//   a headless Service          by which executors find the driver      driver_service.rhai
//   a NetworkPolicy             from Spark 4.2 on
//   claims                      for the volumes that conf asks for      driver_volumes.rhai
//   ConfigMaps                  the executors' template, and the conf   driver_properties.rhai
//   the driver's pod            in layers                               driver_pod.rhai, driver_conf.rhai
//
// A `run` is what spark-submit knows beside the conf:
//
//   app_id              Spark's application id
//   namespace, version  the version is Spark's, such as "4.0.1"
//   language            "java", "python" or "r"
//   main_class          () for a jar that names its own
//   command_line        the main file, then its arguments
//   proxy_user          or ()
//   labels, ports       the driver's, from `driver_conf::labels` and `driver_conf::ports`
//   executor_template   as text, or () for none; see executor_template.rhai

import "conf" as setting;
import "driver_conf" as driver_conf;
import "driver_pod" as driver_pod;
import "driver_properties" as driver_properties;
import "driver_service" as driver_service;
import "driver_volumes" as driver_volumes;
import "version" as version;

const NETWORK_POLICY_STEP = "org.apache.spark.deploy.k8s.features.NetworkPolicyFeatureStep";

/// All that the driver needs, and then its pod. `template` is the driver's pod template, which may be empty.
/// The objects are named after the application id. A value that Spark would refuse is refused, by its key.
fn children(ctx, run, conf, template) {
    driver_conf::check(conf);
    let pod_name = setting::text(conf, "spark.kubernetes.driver.pod.name") ?? `${run.app_id}-driver`;
    conf = freeze(conf + #{ "spark.kubernetes.driver.pod.name": pod_name });
    let storage = driver_volumes::of(conf, run.app_id);
    let names = #{
        template_config_map: if is_given(run.executor_template) { `${run.app_id}-driver-podspec-conf-map` },
        properties_config_map: `${run.app_id}-spark-drv-conf-map`,
    };
    let driver = pod(run, conf, template, storage, names);

    let service = driver_service::variables(run, conf) + #{ name: service_name(run.app_id) };
    service.selector = driver_service::selector_after_policies(ctx, run.labels, driver);
    let children = [render("spark/driver-service.yaml.j2", service)];
    if makes_network_policy(conf, run.version) {
        children.push(render("spark/network-policy.yaml.j2", #{ name: `${run.app_id}-policy`, app_id: run.app_id }));
    }
    children += storage.claims.map(|claim| render("spark/claim.yaml.j2", #{ claim: claim, app_id: run.app_id }));
    if is_given(run.executor_template) {
        children.push(config_map(names.template_config_map, #{ "podspec-configmap-key": run.executor_template }));
    }
    let properties = to_properties(conf + driver_properties::added(run, conf, service.name));
    children.push(config_map(names.properties_config_map, driver_properties::files(run, properties)));
    children + [driver]
}

/// From Spark 4.2 on, executors are shut off from all but their own application.
fn makes_network_policy(conf, spark_version) {
    version::at_least(spark_version, 4, 2)
        && NETWORK_POLICY_STEP !in setting::items(conf, "spark.kubernetes.driver.pod.excludedFeatureSteps")
}

/// Which of a template's containers is Spark's: the one that the conf names, or else the first.
fn spark_container_index(template, conf, role) {
    let wanted = conf[`spark.kubernetes.${role}.podTemplateContainerName`];
    if is_blank(wanted) { return 0; }
    max(template.list_at("spec.containers").index_of(|container| container.name == wanted), 0)
}

/// A copy of a role's template in which Spark's container comes first, and has a name.
fn with_spark_container_first(template, conf, role) {
    let pod = copy(template + #{ metadata: template.map_at("metadata") });
    let containers = pod.list_at("spec.containers");
    let main = containers.remove(spark_container_index(template, conf, role)) ?? #{};
    main.name = first_given(main.name, `spark-kubernetes-${role}`);
    pod.set_at("spec.containers", [main] + containers);
    pod
}

private fn pod(run, conf, template, storage, names) {
    let pod = with_spark_container_first(template, conf, "driver");
    if is_given(storage.variables) {
        pod = driver_pod::laid(pod, render("spark/conf-volumes.yaml.j2", storage.variables));
    }

    let main = pod.spec.containers[0];
    let scratch_mounts = main.list_at("volumeMounts").filter(|mount| driver_conf::is_scratch(mount.name));
    let vars = names + driver_pod::variables(run, conf, main) + driver_conf::pod(conf, run.language) + #{
        // SPARK_USER is the user that Spark's builder runs as. Only the spark-submit command makes that a proxy user.
        spark_user: "spark",
        storage_env: storage.env,
        local_dirs: driver_conf::local_dirs(conf, scratch_mounts, `/var/data/spark-${run.app_id}`),
    };
    pod = #{ apiVersion: "v1", kind: "Pod" } + driver_pod::laid(pod, render("spark/driver-pod.yaml.j2", vars));
    // Spark puts its own container last.
    pod.spec.containers.push(pod.spec.containers.shift());
    pod
}

// An id may be too long for a Service's name, have dots or start with a digit.
private fn service_name(app_id) {
    let usual = `${app_id}-driver-svc`;
    if usual.matches(`^[a-z][-a-z0-9]{0,62}$`) { usual } else { `spark-${sha256(app_id).sub_string(0, 16)}-driver-svc` }
}

private fn config_map(name, files) {
    render("spark/config-map.yaml.j2", #{ name: name, labels: #{}, data: files })
}
