// Which attempt an application is at, and which children belong to it.

import "names" as names;
import "apache/history" as history;

// On each child: the id of the attempt that it was made for. Users may give children the same name in every attempt.
export const ANNOTATION = "firesteel.dev/attempt";

const FIRST_STATES = ["Submitted", "ScheduledToRestart"];
const LAST_STATES = ["TerminatedWithoutReleaseResources", "ResourceReleased"];

/// Counts from 0.
fn id(ctx) { ctx.stored.at("status.currentAttemptSummary.attemptInfo.id", 0) }

/// The attempt in the status, as `#{ info, began, launched, end, ended }`:
///
///   info       its `attemptInfo`
///   began      when it was submitted, or scheduled to restart
///   launched   when its driver was created; () if none was
///   end        the entry of the state that it ended in, or its latest entry if it has not ended
///   ended      the time of that entry
fn current(ctx) {
    let status = history::status(ctx);
    described(ctx, status.at("currentAttemptSummary.attemptInfo"), history::in_order(status.stateTransitionHistory))
}

/// The same for the attempt before, while the application is ScheduledToRestart.
fn previous(ctx) {
    let status = ctx.stored.status;
    let entries = history::in_order(status.at("previousAttemptSummary.stateTransitionHistory"));
    if is_blank(entries) {
        // Apache's operator can be told to keep every attempt in the one history.
        entries = history::in_order(status.stateTransitionHistory);
        entries.pop();
    }
    described(ctx, status.at("previousAttemptSummary.attemptInfo"), entries)
}

private fn described(ctx, info, entries) {
    let attempt = #{ info: info ?? #{}, end: history::current(ctx) };
    attempt.began = history::time_of(ctx, attempt.end);
    for entry in entries {
        let state = entry.text_at("currentStateSummary");
        if state in FIRST_STATES { attempt += #{ began: history::time_of(ctx, entry), launched: () }; }
        if state == "DriverRequested" { attempt.launched = history::time_of(ctx, entry); }
        if state !in LAST_STATES { attempt.end = entry; }
    }
    attempt.ended = history::time_of(ctx, attempt.end);
    attempt
}

/// The driver of the attempt in the status, or ().
fn driver(ctx) {
    for pod in ctx.children("Pod") {
        if owns(ctx, pod) { return pod; }
    }
}

/// Whether a child is of the attempt in the status.
fn owns(ctx, child) {
    let made_for = child.annotation(ANNOTATION);
    if is_given(made_for) { return made_for == `${id(ctx)}`; }

    // Apache's operator made it, and may have scheduled a restart while it is still terminating. Its application id
    // says which attempt it is of, unless the user has fixed that id. Then its age does.
    let app_id = child.label("spark-app-selector");
    if id(ctx) == 0 || app_id == names::default_app_id(ctx.stored, id(ctx)) { return true; }
    if app_id == names::default_app_id(ctx.stored, id(ctx) - 1) { return false; }
    time(child.metadata.creationTimestamp).unix >= current(ctx).began.unix
}
