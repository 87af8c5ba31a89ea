// Executors may run on nodes with the taint `spot`.

fn child(ctx, manifest) {
    if manifest.kind == "Pod" && manifest.metadata?.labels?["spark-role"] == "executor" {
        let spot = #{ key: "spot", operator: "Exists", effect: "NoSchedule" };
        manifest.spec.tolerations = (manifest.spec.tolerations ?? []) + [spot];
    }
    manifest
}
