// An attempt's Spark conf: these defaults, then the user's `sparkConf`, then what the operator must decide.

import "program" as program;
import "tolerations" as tolerations;
import "apache/fields" as fields;
import "apache/pods" as pods;
import "spark/conf" as setting;
import "spark/memory" as memory;
import "spark/needs_jvm" as jvm;

const DEFAULTS = #{
    "spark.authenticate": "true",
    "spark.io.encryption.enabled": "true",
    "spark.kubernetes.driver.annotateExitException": "true",
    "spark.kubernetes.executor.useDriverPodIP": "true",
};

// The driver finds the API server by itself, and reads only the prefix.
const MASTER = "https://$KUBERNETES_SERVICE_HOST:$KUBERNETES_SERVICE_PORT";

fn of(ctx, app_id, program) {
    let given = freeze(fields::spark_conf(ctx.object));
    let conf = DEFAULTS + program.conf + #{ "spark.master": given.at(["spark.master.url.prefix"], "k8s://") + MASTER };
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

// warnings.rhai tells of the files that are left out here.
private fn files(spec, language) {
    let beside_script = if language == "r" { program::uris(spec.sparkRFiles).extract(1) } else { [] };
    beside_script + program::uris(spec.files).filter(|uri| !jvm::is_upload(uri))
}
