// Executors run on spot nodes, since Spark survives their loss. Drivers run on demand, since it does not survive theirs.

const CAPACITY = "karpenter.sh/capacity-type";

fn child(ctx, manifest) {
    if manifest.kind != "Pod" { return manifest; }
    switch manifest.metadata?.labels?["spark-role"] ?? "" {
        "driver" | "connect-server" => place(manifest, "on-demand"),
        "executor" => tolerate(place(manifest, "spot")),
        _ => manifest,
    }
}

fn place(pod, capacity) {
    pod.spec.nodeSelector = pod.spec.nodeSelector ?? #{};
    pod.spec.nodeSelector[global::CAPACITY] = capacity;
    pod
}

fn tolerate(pod) {
    pod.spec.tolerations = (pod.spec.tolerations ?? []) + [#{ key: "spot", operator: "Exists", effect: "NoSchedule" }];
    pod
}
