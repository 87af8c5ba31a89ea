// Images come only from these places. End each with "/", or "registry.example.com.evil.io" would pass.

const ALLOWED = ["docker.io/apache/", "registry.example.com/"];

// Spark gives executors their image after the template has passed `child`, so the application's own fields are checked.
fn input(ctx, object) {
    if object.apiVersion.starts_with("sparkoperator.k8s.io/") {
        check("spec.image", object.spec?.image);
        check("spec.driver.image", object.spec?.driver?.image);
        check("spec.executor.image", object.spec?.executor?.image);
    }
    object
}

// Sidecars and init containers, wherever they were declared.
fn child(ctx, manifest) {
    let pod = if manifest.kind == "Pod" { manifest.spec } else { manifest.spec?.template?.spec };
    for container in (pod?.initContainers ?? []) + (pod?.containers ?? []) {
        check(`container "${container.name}"`, container.image);
    }
    manifest
}

fn check(field, image) {
    if image == () { return; }
    for prefix in global::ALLOWED {
        if image.starts_with(prefix) { return; }
    }
    refuse(`${field}: the image "${image}" is not allowed; use one under ${global::ALLOWED.join(" or ")}`);
}
