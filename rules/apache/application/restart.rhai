// Whether and when an attempt that has ended is followed by another.
// `restartConfig` proposes, and policies have the last word through `on_retry`.

import "attempt" as attempt;
import "outcome" as outcome;
import "tolerations" as tolerations;
import "spark/attempts" as attempts;

const INFRASTRUCTURE_FAILURES = ["SchedulingFailure", "DriverStartTimedOut", "ExecutorsStartTimedOut"];

/// `#{ again, next, note }`: whether another attempt follows, its `attemptInfo`, and which limit ruled one out.
/// It is () in the pass that adds the attempt to the list, which must be stored while the driver still shows the cause.
fn after_attempt(ctx, plan) {
    let ended = attempt::current(ctx);
    let state = ended.end.currentStateSummary;
    let config = tolerations::restarts(ctx);
    let record = attempts::record(ctx);
    let listed = attempts::find(record, `${attempt::id(ctx)}`);
    let summary = listed ?? outcome::summary(ctx, ended, attempt::driver(ctx));

    // `counts` is the policies' answer from the pass that listed the attempt.
    let next = if summary.counts == false { ended.info } else { counted(config, ended) };
    let is_wanted = wants_restart(config.restartPolicy, state);
    let limit = if is_wanted { passed_limit(config, state, next) };
    let decision = ask(ctx, ended, summary, record, is_wanted && is_blank(limit));

    // The usual job succeeds at its first attempt, and is not worth a write for the list.
    let succeeded_at_once = state == "Succeeded" && attempt::id(ctx) == 0 && !decision.again;
    if is_blank(listed) && !succeeded_at_once {
        if !decision.counts { summary.counts = false; }
        return attempts::store(plan, attempts::with_attempt(record, summary));
    }
    #{
        again: decision.again,
        next: next + #{ id: attempt::id(ctx) + 1 },
        note: if is_given(limit) && !decision.again { `, and ${limit} (${config[limit]}) is used up` } else { "" },
    }
}

/// `#{ again, due }` for an application that is ScheduledToRestart. A policy can still call the restart off, and so can
/// an edit of `restartPolicy` to Never.
fn while_waiting(ctx) {
    let ended = attempt::previous(ctx);
    let record = attempts::record(ctx);
    let summary = attempts::find(record, `${attempt::id(ctx) - 1}`) ?? outcome::summary(ctx, ended, ());
    let decision = ask(ctx, ended, summary, record, tolerations::restarts(ctx).restartPolicy != "Never");
    // A refusal comes at once, so with no pause its restarts would be a busy loop.
    let least = if is_blank(ended.launched) { 1 } else { 0 };
    #{ again: decision.again, due: ended.ended + tolerations::seconds(max(decision.delay, least) * 1000.0) }
}

private fn ask(ctx, ended, summary, record, again) {
    if is_blank(attempts::find(record, summary.id)) { record = attempts::with_attempt(record, summary); }
    ctx.ask("retry", #{
        cause: summary.cause,
        exit_code: summary.exit_code,
        ran_seconds: to_int(run_seconds(ended)),
        failures: attempts::failures(record),
        again: again,
        delay: delay(tolerations::restarts(ctx), ended.end.currentStateSummary),
        counts: true,
    })
}

private fn wants_restart(policy, state) {
    switch policy {
        "Always" => true,
        "OnFailure" => state != "Succeeded",
        "OnInfrastructureFailure" => state in INFRASTRUCTURE_FAILURES,
        _ => false,
    }
}

// The three counters with this attempt counted. The two for failures count those in a row.
private fn counted(config, ended) {
    let reset = config.restartCounterResetMillis;
    if reset >= 0 && run_seconds(ended) >= tolerations::seconds(reset) {
        return #{ restartCounter: 1, failureRestartCounter: 0, schedulingFailureRestartCounter: 0 };
    }
    let state = ended.end.currentStateSummary;
    let info = ended.info;
    #{
        restartCounter: info.at("restartCounter", 0) + 1,
        failureRestartCounter: if state == "Succeeded" { 0 } else { info.at("failureRestartCounter", 0) + 1 },
        schedulingFailureRestartCounter:
            if state == "SchedulingFailure" { info.at("schedulingFailureRestartCounter", 0) + 1 } else { 0 },
    }
}

// The field whose limit these counters have passed, or (). Of the two for failures, only the more specific applies.
private fn passed_limit(config, state, counters) {
    if counters.at("restartCounter", 0) > config.maxRestartAttempts { return "maxRestartAttempts"; }
    if state == "SchedulingFailure" && is_given(config.maxRestartOnSchedulingFailure) {
        let in_a_row = counters.at("schedulingFailureRestartCounter", 0);
        if in_a_row > config.maxRestartOnSchedulingFailure { "maxRestartOnSchedulingFailure" }
    } else if state != "Succeeded" && is_given(config.maxRestartOnFailure) {
        if counters.at("failureRestartCounter", 0) > config.maxRestartOnFailure { "maxRestartOnFailure" }
    }
}

// In seconds; a whole number where it is one, as a policy would expect.
private fn delay(config, state) {
    let millis = first_given(
        if state == "SchedulingFailure" { config.restartBackoffMillisForSchedulingFailure },
        if state != "Succeeded" { config.restartBackoffMillisForFailure },
        config.restartBackoffMillis,
    );
    let seconds = tolerations::seconds(millis);
    if seconds == floor(seconds) { to_int(seconds) } else { seconds }
}

// The back-off before an attempt, and its wait in a queue, are not part of its run.
private fn run_seconds(ended) { max(ended.ended - (ended.launched ?? ended.ended), 0.0) }
