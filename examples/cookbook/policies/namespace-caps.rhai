// The namespace label `max-cores` caps the cores of each application in it, at its largest.

fn input(ctx, app) {
    let label = ctx.namespace_labels["max-cores"];
    if label == () || app.apiVersion != "sparkoperator.k8s.io/v1beta2" || app.kind != "SparkApplication" { return app; }

    let cap = number("the namespace label max-cores", label);
    let total = cores(app.spec, "driver") + most_executors(app.spec) * cores(app.spec, "executor");
    if total > cap {
        refuse(`spec.executor: ${total} cores is over this namespace's cap of ${cap}; ask for fewer or smaller executors`);
    }
    app
}

fn cores(spec, role) {
    spec[role]?.cores ?? conf(spec, `spark.${role}.cores`) ?? 1
}

fn most_executors(spec) {
    let fixed = spec.executor?.instances ?? conf(spec, "spark.executor.instances") ?? 1;
    let by_field = spec.dynamicAllocation?.enabled == true;
    let by_conf = (spec.sparkConf?["spark.dynamicAllocation.enabled"] ?? "").trimmed().to_lower() == "true";
    if !by_field && !by_conf { return fixed; }

    // The block counts only when it is enabled.
    let most = if by_field { spec.dynamicAllocation.maxExecutors };
    most = most ?? conf(spec, "spark.dynamicAllocation.maxExecutors");
    if most == () { refuse("spec.dynamicAllocation.maxExecutors: this namespace has a cap on cores; set a maximum"); }
    max(most, fixed)
}

fn conf(spec, key) {
    let text = spec.sparkConf?[key];
    if text != () { number(`spec.sparkConf["${key}"]`, text) }
}

fn number(field, text) {
    if !text.matches(`^\d{1,9}$`) { refuse(`${field}: "${text}" is not a whole number; write one such as "8"`); }
    parse_int(text)
}
