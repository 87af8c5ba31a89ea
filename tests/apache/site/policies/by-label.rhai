// The application's labels say what this policy does.

fn input(ctx, object) {
    let patient = #{ resourceRetainPolicy: "Always", applicationTimeoutConfig: #{ driverStartTimeoutMillis: 0 } };
    switch object.label("input", "") {
        "patient" => object.spec.applicationTolerations = patient,
        "bug" => throw "a bug",
    }
    object
}

fn on_retry(ctx, decision) {
    switch ctx.object.label("retry", "") {
        "free-evictions" => decision.counts = decision.cause != "Disrupted",
        "twice" => decision += #{ again: decision.failures < 2, delay: 90 + decision.exit_code },
        "never" => decision.again = false,
        "bug" => throw "a bug",
    }
    decision
}

fn child(ctx, manifest) {
    if ctx.object.label("refuse") == "yes" { refuse("not on this cluster"); }
    if manifest.kind == "StatefulSet" { manifest.spec.replicas = min(manifest.spec.replicas, ctx.params.mostReplicas); }
    if manifest.kind == "Pod" && ctx.object.label("mirror") == "yes" {
        manifest.edit_containers(|container| container + #{ image: "mirror/" + container.image });
        manifest.spec.containers.insert(0, #{ name: "shipper", image: "shipper" });
    }
    manifest
}
