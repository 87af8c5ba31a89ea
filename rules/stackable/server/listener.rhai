// How clients reach a server: through Stackable's listener operator, or on `plain` through a Service.

import "stackable/labels" as labels;
import "stackable/platform" as platform;

const SERVICE_TYPES = #{ "cluster-internal": "ClusterIP", "external-unstable": "NodePort", "external-stable": "LoadBalancer" };

// `listener` is #{ name, labels, ports: [#{ name, port }] }.
fn child(ctx, plan, listener, role_config, field) {
    let class = role_config?.listenerClass ?? "cluster-internal";
    if !platform::is_plain(ctx) {
        return render("stackable/server/listener.yaml.j2", listener + #{ class: class });
    }
    let type = global::SERVICE_TYPES[class];
    if type == () {
        plan.event("Warning", "NoEffect", `${field}.listenerClass: ${to_json(class)} means nothing on the plain platform, `
            + "so the Service is a ClusterIP; use cluster-internal, external-unstable or external-stable");
    }
    render("stackable/server/listener-service.yaml.j2",
        listener + #{ type: type ?? "ClusterIP", selector: labels::component_selector(listener.labels) })
}

// The claims that tie a StatefulSet's pods to the Listener. They are immutable, so they carry no version.
fn claims(ctx, name, pod_labels) {
    if platform::is_plain(ctx) {
        return [];
    }
    let stable = copy(pod_labels);
    stable.remove("app.kubernetes.io/version");
    [render("stackable/server/listener-claim.yaml.j2", #{ listener: name, labels: stable })]
}
