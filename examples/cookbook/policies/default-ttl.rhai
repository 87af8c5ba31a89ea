// A finished application is deleted after a week, unless it sets a time of its own.

fn input(ctx, app) {
    if app.apiVersion != "sparkoperator.k8s.io/v1beta2" || app.kind != "SparkApplication" { return app; }

    // A schedule's history limits decide how long its runs stay.
    let scheduled = (app.metadata.ownerReferences ?? []).some(|owner| owner.kind == "ScheduledSparkApplication");
    if !scheduled {
        app.spec.timeToLiveSeconds = app.spec.timeToLiveSeconds ?? 7 * 24 * 3600;
    }
    app
}
