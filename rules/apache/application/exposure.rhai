// The Services in front of a driver, each with its Ingress, HTTPRoute or GRPCRoute.

import "apache/fields" as fields;
import "spark/pod_checks" as checks;

// By list: how its fields' names start, and its template.
const LISTS = #{
    driverServiceIngressList: #{ prefix: "ingress", template: "apache/application/ingress.yaml.j2" },
    driverHttpRouteList: #{ prefix: "httpRoute", template: "apache/application/http-route.yaml.j2" },
    driverGrpcRouteList: #{ prefix: "grpcRoute", template: "apache/application/grpc-route.yaml.j2" },
};

fn is_wanted(app) { LISTS.keys().some(|list| is_given(app.spec[list])) }

/// `driver_labels` is the selector of each Service that has none of its own.
fn children(plan, app, driver_labels) {
    let children = [];
    for list in LISTS.entries() {
        for (entry, index) in app.spec.list_at(list.key) {
            let field = `spec.${list.key}[${index}]`;
            let service = service(plan, entry, field, driver_labels);
            children += [service, route(plan, entry, field, list.value, service)];
        }
    }
    children
}

/// One message for each route that lacks a name, or a Gateway to attach to.
fn incomplete_routes(app) {
    let found = [];
    for list in LISTS.entries().filter(|list| list.value.prefix != "ingress") {
        let prefix = list.value.prefix;
        for (entry, index) in app.list_at(["spec", list.key]) {
            for path in ["serviceMetadata.name", `${prefix}Metadata.name`, `${prefix}Spec.parentRefs`] {
                if is_blank(entry.at(path)) {
                    found.push(`spec.${list.key}[${index}].${path} is missing; give it a value`);
                }
            }
        }
    }
    found
}

private fn service(plan, entry, field, driver_labels) {
    let spec = fields::spec_of(plan, entry.serviceSpec, "Service", `${field}.serviceSpec`);
    let is_portless = spec.clusterIP == "None" || spec.type == "ExternalName";
    if is_blank(spec.ports) && !is_portless {
        refuse(`${field}.serviceSpec.ports is missing; give the Service a port`);
    }
    for (port, index) in spec.list_at("ports") {
        if port.at("port", 0) !in 1..=65535 {
            refuse(`${field}.serviceSpec.ports[${index}].port: write one from 1 to 65535`);
        }
    }
    render("apache/application/service.yaml.j2", #{
        metadata: named(plan, entry.serviceMetadata, `${field}.serviceMetadata`, `^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$`),
        spec: spec,
        driver_labels: driver_labels,
    })
}

private fn route(plan, entry, field, list, service) {
    let spec = entry.map_at(`${list.prefix}Spec`);
    if list.prefix == "ingress" { spec = fields::spec_of(plan, spec, "Ingress", `${field}.ingressSpec`); }
    render(list.template, #{
        metadata: named(plan, entry[`${list.prefix}Metadata`], `${field}.${list.prefix}Metadata`, checks::OBJECT_NAME),
        spec: spec,
        service: service.metadata.name,
        port: service.at(["spec", "ports", 0, "port"]),
    })
}

private fn named(plan, given, field, pattern) {
    let metadata = fields::metadata(plan, given, field);
    if !metadata.text_at("name").matches(pattern) { refuse(checks::bad_name(field, metadata.text_at("name"))); }
    metadata
}
