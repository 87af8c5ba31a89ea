// Everything that a job creates carries its namespace's cost labels. They win over the job's own.

fn child(ctx, manifest) {
    let has_pod_template = manifest.kind in ["Job", "Deployment", "StatefulSet"];
    for name in ctx.params.labels {
        if name !in ctx.namespace_labels { continue; }
        let value = ctx.namespace_labels[name];
        manifest.set_at(["metadata", "labels", name], value);
        if has_pod_template { manifest.set_at(["spec", "template", "metadata", "labels", name], value); }
    }
    manifest
}

// Spark copies an application's labels onto its executors, over those set above. So the job's own are removed.
fn input(ctx, object) {
    if ctx.params.is_empty() { throw "copy cost-labels.yaml too: it holds the parameters"; }
    let has_own_labels = object.apiVersion in ["sparkoperator.k8s.io/v1beta2", "spark.apache.org/v1"];
    if !has_own_labels || object.kind != "SparkApplication" { return object; }
    for name in ctx.params.labels {
        if name !in ctx.namespace_labels { continue; }
        object.set_at(["metadata", "labels", name], ());
        object.set_at(["spec", "executor", "labels", name], ());
        object.set_at(["spec", "sparkConf", `spark.kubernetes.executor.label.${name}`], ());
    }
    object
}
