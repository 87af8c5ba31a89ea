// The SparkApplications that a schedule owns.

const SLOT = "firesteel.dev/slot";

// For each `scheduledSparkApplicationTimestampPrecision` finer than a minute, what follows the slot's Unix time.
const ZEROS = #{ nanos: "000000000", micros: "000000", millis: "000", seconds: "" };

fn name_for(ctx, slot) {
    let precision = ctx.settings.scheduledSparkApplicationTimestampPrecision;
    let zeros = global::ZEROS[precision];
    if zeros == () && precision != "minutes" {
        throw `kubeflow.scheduledSparkApplicationTimestampPrecision: "${precision}" `
            + `is not nanos, micros, millis, seconds or minutes`;
    }
    let stamp = if zeros == () { `${slot.unix / 60}` } else { `${slot.unix}${zeros}` };
    `${ctx.stored.metadata.name}-${stamp}`
}

fn manifest(ctx, slot) {
    render("kubeflow/schedule/run.yaml.j2", #{
        name: name_for(ctx, slot),
        schedule: ctx.object.metadata.name,
        labels: ctx.object.metadata.labels ?? #{},
        slot: slot.to_string(),
        spec: ctx.object.spec.template,
    })
}

// The run that has been created for `status.nextRun`, or ().
fn of_due_slot(ctx) {
    let status = ctx.stored.status;
    if status?.nextRun == () { return; }
    let slot = time(status.nextRun);
    let name = name_for(ctx, slot);

    for run in ctx.children("SparkApplication") {
        let own_slot = run.metadata.annotations?[global::SLOT];
        let is_due = if own_slot != () {
            time(own_slot) == slot
        } else {
            // Kubeflow names a run after the clock, and may have stopped before it recorded this one.
            run.metadata.name != status.lastRunName && slot <= ctx.now && time(run.metadata.creationTimestamp) >= slot
        };
        if is_due || run.metadata.name == name && slot <= ctx.now { return run; }
    }
}

// Only the due slot's run needs its hold.
fn release_all(ctx, plan) {
    for run in ctx.children("SparkApplication") {
        if ctx.hold in (run.metadata.finalizers ?? []) { plan.release(run); }
    }
}

fn unfinished(ctx) { newest_first(ctx).filter(|run| !(state_of(run) in ["COMPLETED", "FAILED"])) }

// Deletes finished runs beyond the history limits, and returns the changes to the status.
fn history(ctx, plan) {
    let spec = ctx.object.spec;
    let all = newest_first(ctx);
    #{
        pastSuccessfulRunNames: keep_newest(plan, all, "COMPLETED", spec.successfulRunHistoryLimit ?? 1),
        pastFailedRunNames: keep_newest(plan, all, "FAILED", spec.failedRunHistoryLimit ?? 1),
    }
}

fn keep_newest(plan, all, state, limit) {
    let kept = [];
    for run in all {
        if state_of(run) != state { continue; }
        if kept.len() < limit { kept.push(run.metadata.name); } else { plan.delete(run); }
    }
    if !kept.is_empty() { kept }
}

fn newest_first(ctx) {
    let by_age = #{};
    for run in ctx.children("SparkApplication") {
        if run.metadata.deletionTimestamp == () {
            by_age[`${run.metadata.creationTimestamp} ${run.metadata.name}`] = run;
        }
    }
    let all = by_age.values();
    all.reverse();
    all
}

fn state_of(run) { run.status?.applicationState?.state ?? "" }
