// The server's Service, on top of `spec.server.service`.

import "server" as server;

const PORTS = [
    #{ name: "driver-rpc", port: 7078, appProtocol: "tcp" },
    #{ name: "blockmanager", port: 7079, appProtocol: "tcp" },
    #{ name: "web-ui", port: 4040, appProtocol: "http" },
    #{ name: "spark-connect-server", port: 15002, appProtocol: "grpc" },
];

fn service_name(ctx) {
    let given = ctx.object.spec.server?.service?.metadata?.name ?? "";
    if given != "" { given } else { server::pod_name(ctx) }
}

fn conformed(ctx) { conform(ctx.object.spec.server?.service ?? #{}, "Service") }

fn converge(ctx, plan, pod) {
    let name = service_name(ctx);
    for old in ctx.children("Service") {
        if old.metadata.name != name { plan.delete(old); }
    }

    // It follows the pod that exists, which may be of an older version than the spec.
    let version = pod?.metadata?.labels?["spark-version"] ?? ctx.object.spec.sparkVersion;
    let given = conformed(ctx).value;
    plan.apply(render("kubeflow/connect/service.yaml.j2", #{
        name: name,
        connect_name: ctx.object.metadata.name,
        metadata: given.metadata ?? #{},
        spec: given.spec ?? #{},
        selector: server::labels(ctx, version),
        ports: ports(given.spec?.ports ?? []),
    }));
}

// The user's ports are laid over the usual four, by name or else by number; the rest are added.
fn ports(given) {
    let ports = global::PORTS.map(|usual| usual + #{ protocol: "TCP", targetPort: usual.port });
    for port in given {
        let index = ports.index_of(|usual| usual.name == port.name);
        if index < 0 {
            index = ports.index_of(|usual| usual.port == port.port && usual.protocol == (port.protocol ?? "TCP"));
        }

        // Go clients write a missing target port as 0.
        let port = compact(port + #{ targetPort: if port.targetPort != 0 { port.targetPort } });
        if index < 0 { ports.push(port); } else { ports[index] = ports[index] + port; }
    }
    ports
}
