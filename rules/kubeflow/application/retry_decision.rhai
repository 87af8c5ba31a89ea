// Whether and when an attempt that has ended is retried.
// `restartPolicy` proposes, and policies have the last word through `on_retry`.

import "cause" as cause;
import "driver" as driver;
import "identity" as identity;
import "retry" as retry;
import "state" as state;
import "spark/attempts" as attempts;

// One of:
//   "record"    this pass only adds the attempt to the history, which must be stored before anything else happens
//   "finish"    no attempt follows
//   "suspend"   one would follow, but `spec.suspend` is set
//   "wait"      one follows later
//   "retry"     one follows now
fn next_step(ctx, plan, app) {
    let record = attempts::record(ctx);
    let attempt = attempts::find(record, identity::recorded_id(ctx));
    let is_new = is_blank(attempt);
    if is_new {
        attempt = ended_attempt(ctx);
        record = attempts::with_attempt(record, attempt);
        let forgiven = retry::forgiven_submissions(ctx) ?? 0;
        if forgiven > 0 { record.forgiven = forgiven; }
    }

    let proposed = #{
        cause: attempt.cause,
        exit_code: attempt.exit_code,
        ran_seconds: max(to_int(ended(ctx) - started(ctx)), 0),
        failures: attempts::failures(record),
        again: is_allowed(ctx, app, state::current(ctx)),
        delay: max(to_int((retry::due_time(ctx, app) ?? ended(ctx)) - ended(ctx)), 0),
        counts: true,
    };
    let decision = ctx.ask("retry", proposed);

    // The usual job succeeds at its first attempt, and is not worth a write for its history.
    let succeeded_at_once = attempt.cause == "Succeeded" && record.attempts.len() == 1 && !decision.again;
    if is_new && !succeeded_at_once {
        attempts::store(plan, if decision.counts { record } else { attempts::with_uncounted(record, attempt) });
        return "record";
    }
    if !decision.again { return "finish"; }
    if app.spec.suspend == true { return "suspend"; }
    if is_due(ctx, plan, app, proposed.delay, decision.delay) { "retry" } else { "wait" }
}

// By `restartPolicy` alone, with a retry more for each attempt that did not count.
fn is_allowed(ctx, app, outcome) {
    let policy = app.spec.restartPolicy;
    let record = attempts::record(ctx);
    if record.uncounted == 0 { return retry::allowed(ctx, app, outcome); }

    // A refused submission never ran, so it used up none of `onFailureRetries`.
    let uncounted_runs = record.uncounted - record.at("uncounted_refusals", 0);
    let raised = #{
        onFailureRetries: raised_by(policy.onFailureRetries, uncounted_runs),
        onSubmissionFailureRetries: raised_by(policy.onSubmissionFailureRetries, record.uncounted),
    };
    retry::allowed(ctx, app + #{ spec: app.spec + #{ restartPolicy: policy + raised } }, outcome)
}

// Whether the status names a driver, and neither the status nor the history says that its attempt has ended.
fn is_attempt_open(ctx) {
    let status = state::stored(ctx);
    let in_history = attempts::find(attempts::record(ctx), identity::recorded_id(ctx));
    is_given(status.at("driverInfo.podName")) && is_blank(status.terminationTime) && is_blank(in_history)
}

// The delays are in seconds from the attempt's end: what `restartPolicy` proposed, and what the policies made of it.
fn is_due(ctx, plan, app, proposed_delay, delay) {
    // A refusal comes at once, so with no pause its retries would be a busy loop.
    let least = if state::current(ctx) == "SUBMISSION_FAILED" { 1 } else { 0 };
    if delay == proposed_delay && delay >= least { return retry::is_due(ctx, plan, app); }
    plan.is_due(ended(ctx) + state::bounded_wait(max(delay, least)))
}

// The entry for the history.
fn ended_attempt(ctx) {
    let pod = if state::current(ctx) != "SUBMISSION_FAILED" { driver::recorded_pod(ctx) };
    #{
        id: identity::recorded_id(ctx),
        cause: cause::of_attempt(ctx),
        exit_code: if is_given(pod) { driver::termination(pod).at("exitCode") },
        started: started(ctx),
        ended: ended(ctx),
    }
}

private fn started(ctx) { time(state::stored(ctx).lastSubmissionAttemptTime ?? ctx.stored.metadata.creationTimestamp) }
private fn ended(ctx) { time(state::stored(ctx).terminationTime ?? started(ctx)) }
private fn raised_by(retries, more) { if is_given(retries) { retries + more } }
