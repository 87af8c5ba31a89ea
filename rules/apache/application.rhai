// SparkApplication: the states of Apache's operator.
//
//   start   Submitted, ScheduledToRestart
//   run     DriverRequested ─► DriverStarted ─► DriverReady ─► (InitializedBelowThresholdExecutors) ─►
//           RunningHealthy ⇄ RunningWithPartialCapacity ⇄ RunningWithBelowThresholdExecutors
//   end     Succeeded, Failed, DriverEvicted, SchedulingFailure,
//           DriverStartTimedOut, DriverReadyTimedOut, ExecutorsStartTimedOut
//   after   ScheduledToRestart,  or  (TerminatedWithoutReleaseResources ─►) ResourceReleased
//
// An edit of the spec restarts nothing. `applicationTolerations` applies at once, and the rest from the next attempt.

import "application/attempt" as attempt;
import "application/driver" as driver;
import "application/executors" as executors;
import "application/launch" as launch;
import "application/outcome" as outcome;
import "application/restart" as restart;
import "application/teardown" as teardown;
import "application/tolerations" as tolerations;
import "history" as history;
import "spark/run_notes" as run_notes;

fn reconcile(ctx, plan) {
    history::begin(ctx, plan);
    if is_given(ctx.stored.metadata.deletionTimestamp) { return deleted(ctx, plan); }

    switch history::state(ctx) {
        "Submitted" | "ScheduledToRestart" => starting(ctx, plan),
        "DriverRequested" | "DriverStarted" | "DriverReady" | "InitializedBelowThresholdExecutors"
            | "RunningHealthy" | "RunningWithPartialCapacity"
            | "RunningWithBelowThresholdExecutors" => running(ctx, plan),
        "Succeeded" | "Failed" | "DriverEvicted" | "SchedulingFailure"
            | "DriverStartTimedOut" | "DriverReadyTimedOut" | "ExecutorsStartTimedOut" => ended(ctx, plan),
        "TerminatedWithoutReleaseResources" => retained(ctx, plan),
        "ResourceReleased" => released(ctx, plan),
        _ => plan.event("Warning", "UnknownState", `firesteel does not know the state ${history::state(ctx)}`),
    }
}

// One pass launches the driver, and a later one records it.
fn starting(ctx, plan) {
    let pod = attempt::driver(ctx);
    if is_given(pod) {
        return history::enter(ctx, plan, "DriverRequested", `Created the driver ${pod.metadata.name}.`);
    }

    run_notes::remove(ctx, plan);
    let is_way_clear = teardown::remove_other_attempts(ctx, plan);
    if awaits_mended_policy(ctx) { return; }
    if history::state(ctx) == "ScheduledToRestart" {
        let decision = restart::while_waiting(ctx);
        if !decision.again {
            driver::require_none(ctx, plan);
            return history::enter(ctx, plan, "ResourceReleased", "The restart was called off.");
        }
        if !plan.is_due(decision.due) { return; }
    }
    if !is_way_clear { return; }

    if ctx.errors.is_empty() { return launch::launch(ctx, plan); }
    driver::require_none(ctx, plan);
    outcome::record_refusal(ctx, plan, ctx.errors[0]);
}

fn running(ctx, plan) {
    teardown::remove_other_attempts(ctx, plan);
    let pod = attempt::driver(ctx);
    if is_blank(pod) {
        driver::require_none(ctx, plan);
        return outcome::record(ctx, plan, "Failed", "The driver pod is gone.", ());
    }
    outcome::take_notes(ctx, plan, pod);
    if driver::has_ended(plan, pod) { return outcome::record_end(ctx, plan, pod); }
    launch::warn_of_edit(ctx, plan, pod);

    let reached = driver::progress(ctx, pod);
    if !awaits_mended_policy(ctx) {
        let state = reached.at([-1, "currentStateSummary"], history::state(ctx));
        reached += executors::progress(ctx, plan, pod, state);
        if is_blank(reached) { driver::watch_timeout(ctx, plan, pod); }
    }
    if is_given(reached) { history::append(ctx, plan, reached); }
}

fn ended(ctx, plan) {
    if awaits_mended_policy(ctx) { return; }
    let decision = restart::after_attempt(ctx, plan);
    // The first pass may only add the attempt to the list of attempts.
    if is_blank(decision) { return; }

    let end = history::current(ctx);
    let message = `${end.currentStateSummary}${decision.note}: ${end.text_at("message")}`;
    if decision.again {
        history::begin_attempt(ctx, plan, decision.next, history::entry(ctx, "ScheduledToRestart", message));
    } else if tolerations::retains(ctx, end.currentStateSummary) {
        history::enter(ctx, plan, "TerminatedWithoutReleaseResources", message);
    } else {
        history::enter(ctx, plan, "ResourceReleased", message);
    }
}

fn retained(ctx, plan) {
    run_notes::remove(ctx, plan);
    teardown::retain(ctx, plan);
    if awaits_mended_policy(ctx) { return; }
    let last = attempt::current(ctx);
    let expires = tolerations::end_of_retention(ctx, last.ended);
    if !tolerations::retains(ctx, last.end.currentStateSummary) || is_given(expires) && plan.is_due(expires) {
        history::enter(ctx, plan, "ResourceReleased", history::current(ctx).text_at("message"));
    }
}

fn released(ctx, plan) {
    let expires = tolerations::end_of_life(ctx, attempt::current(ctx).ended);
    if is_given(expires) && !awaits_mended_policy(ctx) && plan.is_due(expires) { return plan.delete(ctx.stored); }
    run_notes::remove(ctx, plan);
    teardown::remove_all(ctx, plan);
}

// The application is deleted, but someone's finalizer keeps it. Its run stops all the same.
fn deleted(ctx, plan) {
    if history::state(ctx) != "ResourceReleased" {
        history::enter(ctx, plan, "ResourceReleased", "The application was deleted.");
    }
    teardown::remove_all(ctx, plan);
}

// While a policy has a bug, the spec lacks its edits. So nothing that depends on the spec is decided until it is mended.
fn awaits_mended_policy(ctx) { ctx.errors.some(|error| error.source == "policy-bug") }
