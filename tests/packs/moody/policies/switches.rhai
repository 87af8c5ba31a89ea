// Misbehaves as the namespace's label `policy` says, so that a scenario can change its mind about a live object.

fn input(ctx, object) {
    switch ctx.namespace_labels.policy ?? "" {
        "refuse-input" => refuse("the namespace is frozen"),
        "bug" => throw "a slip",
    }
    object
}

fn child(ctx, manifest) {
    switch ctx.namespace_labels.policy ?? "" {
        "refuse-child" if manifest.kind in ["Pod", "SparkApplication"] => refuse("no new work"),
        "tolerate" if manifest.kind == "Pod" => { manifest.spec.tolerations = [#{ key: "spot" }]; }
    }
    manifest
}
