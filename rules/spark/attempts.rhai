// An application's last ten attempts. No pack's status has a field for them, so they are kept in an annotation.
// A policy reads them with: import "spark/attempts" as attempts;
//
// The annotation holds a "record", as JSON:
//
//   uid                  the application's, so that a copy of the application starts with no history
//   attempts             the last ten, oldest first
//   uncounted            how many attempts a policy did not count against the retries
//   uncounted_refusals   how many of those were refused submissions
//   failures             failures in a row, once there are more than the list can show
//   forgiven             how many submissions came before the last healthy run; the back-off leaves them out

export const ANNOTATION = "firesteel.dev/attempts";
const KEPT = 10;

/// Oldest first, each `#{ id, cause, exit_code, started, ended }`. Empty for a first run.
fn list(ctx) { record(ctx).attempts }

/// The job's author can edit the annotation, so one that cannot be read counts as an empty record.
fn record(ctx) {
    let text = ctx.stored.annotation(ANNOTATION);
    let uid = ctx.stored.metadata.uid;
    if is_given(text) {
        try {
            let stored = copy(from_json(text));
            if stored.uid == uid && is_valid(stored) { return stored; }
        } catch { }
    }
    #{ uid: uid, uncounted: 0, attempts: [] }
}

private fn is_valid(record) {
    let counts = [record.uncounted, record.at("uncounted_refusals", 0), record.at("failures", 0), record.at("forgiven", 0)];
    counts.all(|count| type_of(count) == "i64" && count >= 0 && count < 1000000000)
        && type_of(record.attempts) == "array"
        && record.attempts.all(|attempt| type_of(attempt.id) == "string" && type_of(attempt.cause) == "string")
}

/// The attempt with this id, or ().
fn find(record, id) {
    for attempt in record.attempts {
        if attempt.id == id { return attempt; }
    }
}

/// How many of the latest attempts have failed in a row.
fn failures(record) {
    let count = 0;
    for attempt in record.attempts {
        if attempt.cause == "Succeeded" { count = 0; } else { count += 1; }
    }
    if count == KEPT { record.at("failures", count) } else { count }
}

/// The record with one more attempt.
fn with_attempt(record, attempt) {
    let in_a_row = if attempt.cause == "Succeeded" { 0 } else { failures(record) + 1 };
    record.failures = if in_a_row > KEPT { in_a_row } else { () };
    record.attempts.push(attempt);
    record.attempts.chop(KEPT);
    record
}

/// The record, noting that this attempt does not count against the retries.
fn with_uncounted(record, attempt) {
    record.uncounted += 1;
    if attempt.cause == "Refused" { record.uncounted_refusals = record.at("uncounted_refusals", 0) + 1; }
    record
}

fn store(plan, record) { plan.annotate(ANNOTATION, to_json(compact(record))); }

/// True if there is a record to remove. The pass should end then, so that it is gone before the state moves on.
fn forget(ctx, plan) {
    if ANNOTATION !in ctx.stored.map_at("metadata.annotations") { return false; }
    plan.annotate(ANNOTATION, ());
    true
}
