// Reads sizes with a built-in module, and the cap from a module of the site's own.

import "spark/size" as size;
import "site/limits" as limits;

fn input(ctx, app) {
    if app.apiVersion != "sparkoperator.k8s.io/v1beta2" || app.kind != "SparkApplication" { return app; }
    let asked = app.spec.executor?.memory ?? "1g";
    if (size::mib(asked) ?? 0) > limits::EXECUTOR_MIB {
        refuse(`spec.executor.memory: ${asked} is over this site's cap; ask for at most 16g`);
    }
    app
}
