// The driver's pod is built in layers: the user's template, the volumes from conf, and then Spark's own.
// In every layer, Spark's container comes first. `run` is described in submit.rhai.

import "driver_conf" as driver_conf;
import "memory" as memory;
import "version" as version;

/// The variables of driver-pod.yaml.j2 that come from the run. `main` is Spark's container in the layers below.
fn variables(run, conf, main) {
    let vars = #{
        app_id: run.app_id,
        labels: run.labels,
        annotations: driver_conf::annotations(conf, run.app_id),
        ports: run.ports,
        proxy_user: run.proxy_user,
        main_class: run.main_class,
        command_line: run.command_line,
        memory_mib: memory::pod_mib(conf, "driver", run.language),
    };
    if version::at_least(run.version, 4, 3) {
        vars.security_context = main.map_at("securityContext");
        vars.allow_privilege_escalation = driver_conf::allows_privilege_escalation(conf, "driver");
    }
    vars
}

/// `layer` over `pod`: lists are appended to; labels, annotations, node selector and resources are merged;
/// all else is replaced.
fn laid(pod, layer) {
    // The layer's first container is merged into Spark's. `shift` takes it out, so that only the others are appended.
    pod.spec.containers[0].extend_by(layer.spec.containers.shift());
    pod.spec.extend_by(layer.spec);
    pod.metadata.extend_by(layer.map_at("metadata"));
    pod
}

// Called as `map.extend_by(layer)`. It edits that map, which is `this`.
private fn extend_by(layer) {
    for key in layer.keys() {
        if this[key] == () {
            this[key] = layer[key];
        } else if type_of(layer[key]) == "array" {
            this[key] += layer[key];
        } else if key in ["labels", "annotations", "nodeSelector", "resources"] {
            this[key] = merge(this[key], layer[key]);
        } else {
            this[key] = layer[key];
        }
    }
}
