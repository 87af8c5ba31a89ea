// A Notebook is one pod, which runs once. Its name and its pin come from the engine's ids and digests.

fn reconcile(ctx, plan) {
    let spec = ctx.stored.spec;
    let name = `${dns_name(ctx.stored.metadata.name, 20)}-${ctx.id(["pod", spec.user]).sub_string(0, 8)}`;
    let pod = ctx.child("Pod", name);
    let phase = pod?.status?.phase ?? ctx.stored.status?.phase;
    plan.metric("notebook_running", if phase == "Running" { 1 } else { 0 }, #{ namespace: ctx.stored.metadata.namespace });
    plan.status(#{ phase: if ctx.errors.is_empty() { phase } else { "Refused" } });
    if !ctx.errors.is_empty() { return; }

    if phase in ["Succeeded", "Failed"] {
        plan.event("Normal", "Closed", `Pod ${name} has ended`);
        if pod != () { plan.release(pod); }
        return;
    }
    if spec.cores > ctx.settings.mostCores { refuse(`spec.cores: ask for at most ${ctx.settings.mostCores}`); }

    let defaults = ctx.get("ConfigMap", "notebook-defaults");
    let vars = #{ name: name, notebook: ctx.stored.metadata.name, spec: spec, image: defaults?.data?.image ?? ctx.settings.image };
    plan.apply(render("notebook/pod.yaml.j2", vars), #{ pin: spec, replace: true });
}
