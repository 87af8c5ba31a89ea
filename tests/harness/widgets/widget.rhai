fn reconcile(ctx, plan) {
    run_away(ctx.object?.spec?.runaway);
    let name = ctx.object.metadata.name + "-paint";
    plan.apply(render("widgets/paint.yaml.j2", #{ name: name, colour: ctx.settings.colour }));
    plan.prune();
    plan.status(#{ ready: ctx.child("ConfigMap", name) != () });
}

// The mistakes that the sandbox must stop.
fn run_away(how) {
    if how == "loop" { loop {} }
    if how == "recursion" { run_away(how); }
    if how == "string" { let text = "x"; loop { text += text; } }
    if how == "array" { let items = [1]; loop { items += items; } }
    if how == "map" { let map = #{}; let big = "x"; big.pad(100000, "x"); loop { map[`k${map.len()}`] = big + map.len(); } }
}
