// spark.properties: the conf as spark-submit hands it to the driver. `run` is described in submit.rhai.

import "conf" as setting;
import "memory" as memory;

/// What Spark adds to the conf as it builds the driver.
fn added(run, conf, service_name) {
    let added = #{
        "spark.app.id": run.app_id,
        "spark.driver.host": `${service_name}.${run.namespace}.svc`,
        "spark.driver.port": run.ports.rpc,
        "spark.driver.blockManager.port": run.ports.service_block_manager,
        "spark.kubernetes.submitInDriver": true,
        "spark.kubernetes.resource.type": run.language,
        "spark.kubernetes.memoryOverheadFactor": memory::shared_factor(conf, run.language).to_string(),
    };
    if is_given(run.executor_template) {
        // driver-pod.yaml.j2 mounts the executors' template here.
        added["spark.kubernetes.executor.podTemplateFile"] = "/opt/spark/pod-template/pod-spec-template.yml";
    }
    for key in ["spark.jars", "spark.files", "spark.archives", "spark.submit.pyFiles"] {
        let uris = setting::items(conf, key);
        if is_given(uris) { added[key] = uris.join(","); }
    }
    let hadoop = setting::text(conf, "spark.kubernetes.hadoop.configMapName");
    if hadoop != () { added["spark.kubernetes.executor.hadoopConfigMapName"] = hadoop; }
    for key in conf.keys() {
        if key.ends_with("oauthToken") { added[key] = "<present_but_redacted>"; }
    }
    added
}

/// The files of the ConfigMap that holds the properties, which are given as text.
fn files(run, properties) {
    #{ "spark.kubernetes.namespace": run.namespace, "spark.properties": properties }
}
