// From Spark 4.2 on, spark-submit shuts executors off from all but their own application.

import "spark/submit" as submit;
import "names" as names;

/// For native submission: Spark's policy, with the executors' metrics ports left open.
fn in_place_of_sparks(app, id, conf) {
    if !submit::makes_network_policy(conf, app.spec.sparkVersion) { return []; }
    [policy(app, id, metrics_ports(app.spec, conf), ())]
}

/// For the submit Job. Policies add up, so a second one opens the metrics ports. Spark has yet to draw its
/// application id, so the pods are selected by the attempt.
fn beside_sparks(app, id, conf) {
    if !submit::makes_network_policy(conf, app.spec.sparkVersion) { return []; }
    let ports = metrics_ports(app.spec, conf);
    if is_blank(ports) { [] } else { [policy(app, id, ports, names::run_labels(app, id))] }
}

private fn policy(app, id, ports, selector) {
    render("kubeflow/submit/network-policy.yaml.j2", #{
        name: `${names::clean(app)}-${names::unique(id)}-policy`,
        app_id: names::application_id(id),
        selector: selector,
        metrics_ports: ports,
    })
}

/// The port in the annotation prometheus.io/port, which `spec.monitoring` sets too, and those named for metrics.
private fn metrics_ports(spec, conf) {
    let fields = spec.executor;
    let annotated = conf["spark.kubernetes.executor.annotation.prometheus.io/port"]
        ?? fields.template.annotation("prometheus.io/port", "");
    let found = if annotated.matches(`^[0-9]{1,5}$`) { [parse_int(annotated)] } else { [] };
    for container in [fields] + fields.list_at("sidecars") + fields.list_at("template.spec.containers") {
        for port in container.list_at("ports") {
            if port.text_at("name").matches(`metrics|prom|exporter`) { found.push(port.at("containerPort", 0)); }
        }
    }
    found.unique().filter(|port| port >= 1 && port <= 65535)
}
