// An attempt's Spark conf: these defaults, then the user's `sparkConf`, then what the operator must decide.

import "program" as program;
import "tolerations" as tolerations;
import "apache/fields" as fields;
import "apache/pods" as pods;
import "spark/conf" as setting;
import "spark/memory" as memory;
import "spark/needs_jvm" as jvm;

const SECURE_DEFAULTS = #{ "spark.authenticate": "true", "spark.io.encryption.enabled": "true" };
const DEFAULTS = #{
    "spark.kubernetes.driver.annotateExitException": "true",
    "spark.kubernetes.executor.useDriverPodIP": "true",
};

// Only the k8s:// before this matters, since a driver in a pod finds the API server by itself.
const MASTER = "https://$KUBERNETES_SERVICE_HOST:$KUBERNETES_SERVICE_PORT";

fn of(ctx, app_id, program) {
    let given = freeze(fields::spark_conf(ctx.object));
    let conf = DEFAULTS + program.conf + #{ "spark.master": given.at(["spark.master.url.prefix"], "k8s://") + MASTER };
    if has_secret(given) { conf += SECURE_DEFAULTS; }
    let files = files(ctx.object.spec, program.language);
    if is_given(files) { conf["spark.files"] = files.join(","); }
    if tolerations::restarts(ctx).restartPolicy == "Never" && !setting::is_on(given, "spark.dynamicAllocation.enabled") {
        // They go with their driver, and until then their logs can be read.
        conf["spark.kubernetes.executor.deleteOnTermination"] = "false";
    }

    conf += given + #{ "spark.app.id": app_id };
    for target in ["driver", "driver.service", "executor"] {
        conf += prefixed(pods::application_labels(ctx), `spark.kubernetes.${target}.label.`);
    }
    // A template in the spec takes the place of a file.
    for role in ["driver", "executor"] { conf.remove(`spark.kubernetes.${role}.podTemplateFile`); }
    // Spark creates the executors, so a site's edits of spark/memory.rhai reach them by conf.
    freeze(conf + memory::conf_for_spark(freeze(conf), "executor", program.language))
}

// On Kubernetes, Spark makes up a secret to authenticate with. On a standalone cluster, it would not start without one.
private fn has_secret(conf) {
    !conf.text_at(["spark.master"]).starts_with("spark://") || "spark.authenticate.secret" in conf
}

// warnings.rhai tells of the files that are left out here.
private fn files(spec, language) {
    let beside_script = if language == "r" { program::uris(spec.sparkRFiles).extract(1) } else { [] };
    beside_script + program::uris(spec.files).filter(|uri| !jvm::is_upload(uri))
}
