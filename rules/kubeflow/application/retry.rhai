// `spec.restartPolicy`, with Kubeflow's arithmetic: N retries give N + 1 attempts, and reruns and resumes count too.

import "pending" as pending;
import "state" as state;
import "spark/attempts" as attempts;

// A run that lasts this long was healthy, whatever ended it.
const HEALTHY_SECONDS = 300;

// Whether another attempt follows SUCCEEDING, FAILING or SUBMISSION_FAILED.
fn allowed(ctx, app, outcome) {
    let policy = app.spec.restartPolicy;
    if policy.type != "OnFailure" { return policy.type == "Always"; }
    let status = state::stored(ctx);
    switch outcome {
        "FAILING" => within(status.executionAttempts, policy.onFailureRetries),
        "SUBMISSION_FAILED" => within(status.submissionAttempts, policy.onSubmissionFailureRetries),
        _ => false,
    }
}

fn within(attempts, retries) { is_given(retries) && (attempts ?? 1) <= retries }

// Whether the next attempt may start. If not, the rule runs again when it may.
fn is_due(ctx, plan, app) { plan.is_due(due_time(ctx, app) ?? ctx.now) }

// When the next attempt is due; () for at once. The wait runs from the last submission, and grows with each
// attempt since the last healthy run. The default interval is in submit/spec.rhai.
fn due_time(ctx, app) {
    let status = state::stored(ctx);
    let interval = switch state::current(ctx) {
        "FAILING" => app.spec.restartPolicy.onFailureRetryInterval,
        "SUBMISSION_FAILED" => app.spec.restartPolicy.onSubmissionFailureRetryInterval,
    };
    if is_blank(interval) || is_blank(status.lastSubmissionAttemptTime) { return; }

    let forgiven = forgiven_submissions(ctx) ?? attempts::record(ctx).at("forgiven", 0);
    let counted = max(status.at("submissionAttempts", 1) - forgiven, 1);
    let wait = state::bounded_wait(interval) * counted;
    time(status.lastSubmissionAttemptTime) + state::bounded_wait(wait)
}

// A healthy run resets the back-off. If the attempt that has just ended was one, this is how many submissions no longer
// lengthen the wait; otherwise it is ().
fn forgiven_submissions(ctx) {
    let status = state::stored(ctx);
    let submissions = status.at("submissionAttempts", 1);
    if state::current(ctx) == "SUCCEEDING" { return submissions; }
    if state::current(ctx) != "FAILING" || pending::is_overdue(state::error_message(ctx)) { return; }
    if is_blank(status.terminationTime) || is_blank(status.lastSubmissionAttemptTime) { return; }

    let ran_seconds = time(status.terminationTime) - time(status.lastSubmissionAttemptTime);
    if ran_seconds >= HEALTHY_SECONDS { submissions - 1 }
}
