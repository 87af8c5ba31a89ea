// The labels and the security context that Apache's operator gives what it makes.

import "spark/pod_checks" as checks;

/// Clients and this pack find an application's children and executors by these.
fn application_labels(ctx) {
    #{ "spark.operator/name": ctx.settings.operatorName, "spark.operator/spark-app-name": ctx.stored.metadata.name }
}

fn cluster_labels(ctx) {
    #{
        "spark.operator/name": ctx.settings.operatorName,
        "spark.operator/spark-cluster-name": ctx.stored.metadata.name,
        "spark-version": ctx.object.spec.runtimeVersions.sparkVersion,
    }
}

/// A pod or a StatefulSet in which no container may gain privileges, unless it says so itself.
fn without_privilege_escalation(manifest) {
    manifest.edit_containers(|container| {
        let context = container.map_at("securityContext");
        if checks::is_privileged(context) { return container; }
        container + #{ securityContext: #{ allowPrivilegeEscalation: false } + context }
    });
    manifest
}
