// SparkApplication: Kubeflow's state machine. A pass takes one step, so clients see every state.
//
//   (new) ─► SUBMITTED ─► RUNNING ─► SUCCEEDING ─► COMPLETED
//     │                      └─────► FAILING ────► FAILED
//     └────► SUBMISSION_FAILED ──────────────────► FAILED
//
//   retry:      SUCCEEDING, FAILING ─► PENDING_RERUN ─► SUBMITTED,  or  SUBMISSION_FAILED ─► SUBMITTED
//   spec edit:  any ─► INVALIDATING ─► PENDING_RERUN      (or `firesteel.dev/run-again`)
//   suspend:    a job that runs or is yet to run ─► SUSPENDING ─► SUSPENDED ─► RESUMING ─► SUBMITTED
//
// A driver can end before it is seen RUNNING. UNKNOWN stands in for RUNNING while the pod's phase is unknown.

import "application/adopted_executors" as adopted_executors;
import "application/cause" as cause;
import "application/driver" as driver;
import "application/edit" as edit;
import "application/executors" as executors;
import "application/identity" as identity;
import "application/metrics" as metrics;
import "application/retry_decision" as retry_decision;
import "application/run_notes" as run_notes;
import "application/state" as state;
import "application/submission" as submission;
import "application/takeover" as takeover;
import "application/teardown" as teardown;
import "application/unrecorded" as unrecorded;
import "submit/launch" as launch;
import "submit/spec" as spec;
import "spark/attempts" as attempts;

fn reconcile(ctx, plan) {
    let current = state::current(ctx);
    if !state::is_known(current) { return; }
    if is_given(ctx.stored.metadata.deletionTimestamp) { return teardown::on_deletion(ctx, plan); }

    // `ctx.stored` is the application as the cluster has it. `ctx.object` is that after the policies' edits.
    let app = spec::defaulted(ctx.object);
    metrics::gauges(ctx, plan);
    if !state::is_live(current) { run_notes::remove(ctx, plan); }

    // Three things come before all else, and each takes a pass of its own.
    // 1. Record a driver that was just created. If an edit were looked at first, the job could run a second time.
    if state::may_launch(current) && unrecorded::follow(ctx, plan, app) { return; }
    // 2. Take over a run that Kubeflow started.
    if takeover::note_spec(ctx, plan) { return; }
    // 3. Stop a launch that the status does not know, as after a restore from a backup.
    if teardown::stop_second_run(ctx, plan) { return; }

    if edit::replaces_run(ctx, plan, app) { return interrupt(ctx, plan, app, "INVALIDATING"); }
    if app.spec.suspend == true && can_suspend(ctx, app) { return interrupt(ctx, plan, app, "SUSPENDING"); }

    switch current {
        "" | "PENDING_RERUN" | "RESUMING" => submission::submit(ctx, plan, app),
        "SUBMITTED" | "RUNNING" | "UNKNOWN" => live(ctx, plan, app),
        "SUBMISSION_FAILED" => submission_failed(ctx, plan, app),
        "SUCCEEDING" => ending(ctx, plan, app, "COMPLETED"),
        "FAILING" => ending(ctx, plan, app, "FAILED"),
        "COMPLETED" | "FAILED" => finished(ctx, plan, app),
        "INVALIDATING" => invalidating(ctx, plan, app),
        "SUSPENDING" => suspending(ctx, plan, app),
        "SUSPENDED" => suspended(ctx, plan, app),
    }
}

// SUBMITTED, RUNNING or UNKNOWN: the status follows the driver and the executors.
fn live(ctx, plan, app) {
    let seen = driver::observe(ctx, plan, app);
    if is_blank(seen) { return; }

    let status = state::stored(ctx);
    let changes = seen.changes + executors::track(ctx, plan, seen.state);
    if seen.state == "FAILING" { changes.errorMessage = cause::explain(ctx, changes.errorMessage); }
    if !edit::is_refused(ctx) { changes.driverInfo = status.map_at("driverInfo") + compact(launch::ui_info(ctx, app)); }
    state::enter(ctx, plan, seen.state, changes);
    adopted_executors::warn(ctx, plan);

    teardown::release_all(ctx, plan, "Job");    // the Kubernetes Job that ran spark-submit, if there was one
    teardown::remove_second_drivers(ctx, plan);
    if !state::is_live(seen.state) { return; }
    run_notes::update(ctx, plan, driver::recorded_pod(ctx));
    // Keep the UI's Service and routes, and the disruption budget, in repair.
    if ctx.errors.is_empty() && is_given(status.submissionID) { launch::keep(ctx, plan, app, status.submissionID); }
}

fn submission_failed(ctx, plan, app) {
    switch retry_decision::next_step(ctx, plan, app) {
        "record" => (),    // this pass only adds the attempt to the history
        "suspend" => interrupt(ctx, plan, app, "SUSPENDING"),
        "finish" => {
            submission::require_no_driver(ctx, plan, app);
            state::enter(ctx, plan, "FAILED", #{ terminationTime: ctx.now });
        }
        "retry" => submission::submit(ctx, plan, app),
        "wait" => teardown::after_run(ctx, plan),
    }
}

// SUCCEEDING or FAILING. While a retry waits, the driver loses its hold but stays, unless it has missed a deadline.
fn ending(ctx, plan, app, last_state) {
    switch retry_decision::next_step(ctx, plan, app) {
        "record" => (),    // this pass only adds the attempt to the history
        "suspend" => interrupt(ctx, plan, app, "SUSPENDING"),
        "finish" => state::enter(ctx, plan, last_state, #{}),
        // No retry is made from a spec whose edit was refused.
        "retry" if edit::is_refused(ctx) => teardown::let_driver_go(ctx, plan),
        "retry" => state::enter(ctx, plan, "PENDING_RERUN", state::without_run()),
        "wait" => teardown::let_driver_go(ctx, plan),
    }
}

// COMPLETED or FAILED.
fn finished(ctx, plan, app) {
    let expires = expiry(ctx, app);
    // If that time is yet to come, `is_due` asks for a pass then.
    if is_given(expires) && plan.is_due(expires) { return plan.delete(ctx.stored); }

    let current = state::current(ctx);
    state::enter(ctx, plan, current, executors::track(ctx, plan, current));
    teardown::after_run(ctx, plan);
}

fn invalidating(ctx, plan, app) {
    // First clear the history of attempts. The state moves in the next pass.
    if attempts::forget(ctx, plan) { return; }
    if app.spec.suspend == true {
        // The id holds a digest of the spec. With the old id, the next pass would find this edit again.
        state::enter(ctx, plan, "SUSPENDING", #{ submissionID: identity::next_id(ctx) });
    } else {
        state::enter(ctx, plan, "PENDING_RERUN", state::without_run() + state::without_attempts());
    }
}

fn suspending(ctx, plan, app) {
    let pod = driver::recorded_pod(ctx);
    let has_run = is_given(pod) && retry_decision::is_attempt_open(ctx);
    if has_run && is_given(driver::natural_end(ctx)) {
        // The run ended by itself just in time. Resuming would do its work again.
        live(ctx, plan, app);
    } else if has_run && is_blank(pod.metadata.deletionTimestamp) {
        // Delete every child: `()` spares no attempt's. The driver may still finish first, so the status keeps the run.
        teardown::make_way(ctx, plan, ());
    } else {
        state::enter(ctx, plan, "SUSPENDED", state::without_run());
    }
}

fn suspended(ctx, plan, app) {
    let all_gone = teardown::make_way(ctx, plan, ());
    if all_gone && app.spec.suspend != true { state::enter(ctx, plan, "RESUMING", #{}); }
}

fn interrupt(ctx, plan, app, next_state) {
    if state::may_launch(state::current(ctx)) { submission::require_no_driver(ctx, plan, app); }
    state::enter(ctx, plan, next_state, #{});
}

// An attempt that has ended goes to SUCCEEDING or FAILING first, and is suspended there only if a retry is to come.
fn can_suspend(ctx, app) {
    switch state::current(ctx) {
        "" | "PENDING_RERUN" | "RESUMING" => true,
        "SUBMITTED" | "RUNNING" | "UNKNOWN" => is_blank(driver::natural_end(ctx)),
        _ => false,
    }
}

// When a finished application is deleted; () for never.
fn expiry(ctx, app) {
    let ended = state::stored(ctx).terminationTime;
    let ttl = app.spec.timeToLiveSeconds;
    if is_blank(ttl) && ctx.settings.defaultTimeToLiveSeconds > 0 { ttl = ctx.settings.defaultTimeToLiveSeconds; }
    if is_given(ended) && is_given(ttl) { time(ended) + state::bounded_wait(ttl) }
}
