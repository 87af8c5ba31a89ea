// The labels of a metric's series: those named in `prometheus.metrics.labels`, with values from Kubernetes labels.

fn labels(ctx, kubernetes_labels) {
    let values = #{ namespace: ctx.stored.metadata.namespace };
    for key in kubernetes_labels.keys() { values[valid_name(key)] = kubernetes_labels[key]; }

    let labels = #{};
    for wanted in ctx.settings.prometheus.metrics.labels {
        let name = valid_name(wanted);
        labels[name] = values[name] ?? "Unknown";
    }
    labels
}

fn valid_name(key) { key.replace_all("[^A-Za-z0-9_]", "_") }
