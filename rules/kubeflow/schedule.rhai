// ScheduledSparkApplication: one SparkApplication for each slot of a cron schedule.
//
// `status.nextRun` is the slot. One pass creates its run, and the next sees that run and moves `nextRun` on. The run is
// held until then, so neither a crash nor a quick clean-up can make the slot fire again.

import "schedule/runs" as runs;
import "schedule/validation" as validation;

// Which schedule and zone `nextRun` was worked out from. Kubeflow's status has no field for it.
const TIMETABLE = "firesteel.dev/timetable";

fn reconcile(ctx, plan) {
    if ctx.stored.metadata.deletionTimestamp != () { return; }
    let status = ctx.stored.status ?? #{};

    let started = runs::of_due_slot(ctx);
    if started != () { return record(ctx, plan, status, started); }
    runs::release_all(ctx, plan);
    if ctx.object.spec.suspend == true { return; }

    let invalid = ctx.errors.find(|error| condemns_schedule(error));
    if invalid != () {
        return plan.status(status + #{ scheduleState: "FailedValidation", reason: invalid.message, nextRun: () });
    }
    let problems = validation::problems(ctx);
    if !problems.is_empty() { refuse(problems.join("; ")); }

    let timetable = sha256([ctx.object.spec.schedule, validation::zone(ctx)]).sub_string(0, 12);
    let noted = ctx.stored.metadata.annotations?[global::TIMETABLE];
    plan.annotate(global::TIMETABLE, timetable);

    // With no note, `nextRun` is Kubeflow's, and stands.
    let is_edited = noted != () && noted != timetable;
    let changes = if is_edited || status.nextRun == () || status.scheduleState == "FailedValidation" {
        #{ nextRun: next_slot(ctx, ctx.now), reason: () }
    } else if ctx.now < time(status.nextRun) {
        plan.wake_at(time(status.nextRun));
        #{ reason: () }
    } else {
        fire(ctx, plan, time(status.nextRun))
    };
    plan.status(status + changes + runs::history(ctx, plan) + #{ scheduleState: "Scheduled" });
}

// The slot is due. However many have been missed since, this one run makes up for them.
fn fire(ctx, plan, slot) {
    let policy = ctx.object.spec.concurrencyPolicy;
    let unfinished = runs::unfinished(ctx);
    if policy == "Forbid" && !unfinished.is_empty() {
        // It may be this slot's own run, which the cache has yet to show.
        plan.require_absent("SparkApplication", runs::name_for(ctx, slot));
        plan.event("Warning", "ScheduledRunSkipped",
            `Skipped the run due at ${slot}: concurrencyPolicy is Forbid, `
                + `and ${unfinished[0].metadata.name} has not finished`);
        return #{ nextRun: next_slot(ctx, ctx.now), reason: () };
    }

    // A run is not given up for one that has been refused.
    if policy == "Replace" && ctx.errors.is_empty() {
        for run in unfinished {
            plan.delete(run);
            plan.event("Normal", "ScheduledRunReplaced",
                `Deleted unfinished run ${run.metadata.name}: concurrencyPolicy is Replace`);
        }
    }
    plan.create(runs::manifest(ctx, slot), #{ controller: false });

    if ctx.errors.is_empty() { return #{}; }
    let reason = `the run due at ${slot} could not be created: ${ctx.errors[0].message}`;
    plan.event("Warning", "ScheduledRunRefused", reason);
    #{ reason: reason }
}

// Comes before all else, so that an edit, even a bad one, cannot make the schedule forget a run.
fn record(ctx, plan, status, run) {
    let name = run.metadata.name;
    let slot = time(status.nextRun);
    let created = time(run.metadata.creationTimestamp);

    if name == status.lastRunName {
        plan.event("Warning", "ScheduledRunSkipped",
            `Skipped the run due at ${slot}: its name, ${name}, is taken; `
                + `use a finer scheduledSparkApplicationTimestampPrecision`);
    } else {
        plan.event("Normal", "ScheduledRunStarted", `Created run ${name}, due at ${slot}`);
        let following = next_slot(ctx, slot);
        if following != () && following <= ctx.now {
            plan.event("Warning", "ScheduledRunSkipped",
                `Skipped the runs due from ${following} until now: ${name} makes up for them`);
        }
    }
    plan.status(status + #{
        lastRun: created,
        lastRunName: name,
        nextRun: next_slot(ctx, if slot > ctx.now { slot } else { ctx.now }),
        reason: (),
    });
}

// Rather than one of its runs.
fn condemns_schedule(error) { error.source == "rule" || error.source == "policy" && error.kind != "SparkApplication" }

// () if the schedule is not valid.
fn next_slot(ctx, after) {
    try { return cron_next(ctx.object.spec.schedule, validation::zone(ctx), after); } catch { }
}
