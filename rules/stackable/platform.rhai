// What Stackable's image offers and Apache's does not.

fn is_plain(ctx) {
    switch ctx.settings.platform {
        "plain" => true,
        "stackable" => false,
        _ => throw `stackable.platform: ${to_json(ctx.settings.platform)} is not a platform; `
            + `write "stackable" or "plain"`,
    }
}

// One of Spark's programs, as shell text.
fn program(ctx, path) {
    if is_plain(ctx) { "\"${SPARK_HOME:-/opt/spark}\"/" + path } else { "/stackable/spark/" + path }
}

// The cluster that the pod runs in, as shell text.
fn master() {
    "k8s://https://${KUBERNETES_SERVICE_HOST}:${KUBERNETES_SERVICE_PORT_HTTPS}"
}

// Script lines that start Stackable's container diagnostics.
fn diagnostics(ctx) {
    if is_plain(ctx) { [] } else { ["containerdebug --output=/stackable/log/containerdebug-state.json --loop &"] }
}

fn diagnostics_env(ctx) {
    if is_plain(ctx) { #{} } else { #{ CONTAINERDEBUG_LOG_DIRECTORY: "/stackable/log/containerdebug" } }
}
