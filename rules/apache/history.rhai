// The status of both kinds: the current state, and the numbered history of states that led to it.
// An "entry" is `#{ currentStateSummary, message, lastTransitionTime }`.

// A server's executors may come and go for months. Its history keeps the first entries and the latest.
const FIRST_KEPT = 8;
const LATEST_KEPT = 56;
const LONGEST_MESSAGE = 4096;

/// The stored status, or else the one that a new object starts with.
fn status(ctx) {
    if !is_new(ctx) { return ctx.stored.status; }
    let first = entry(ctx, "Submitted", `The ${ctx.stored.kind} was submitted.`);
    let counters = #{ id: 0, restartCounter: 0 };
    if ctx.stored.kind == "SparkApplication" {
        counters += #{ failureRestartCounter: 0, schedulingFailureRestartCounter: 0 };
    }
    #{ currentState: first, stateTransitionHistory: #{ "0": first }, currentAttemptSummary: #{ attemptInfo: counters } }
}

/// Gives a new object its first status.
fn begin(ctx, plan) {
    if is_new(ctx) { plan.status(status(ctx)); }
}

fn current(ctx) { status(ctx).currentState }
fn state(ctx) { ctx.stored.at("status.currentState.currentStateSummary", "Submitted") }
fn time_of(ctx, entry) { time(entry.lastTransitionTime ?? ctx.stored.metadata.creationTimestamp) }

/// The entries of a `stateTransitionHistory`, oldest first.
fn in_order(history) { numbers(history).map(|number| history[`${number}`]) }

fn entry(ctx, state, message) {
    #{ currentStateSummary: state, message: shortened(message), lastTransitionTime: with_milliseconds(ctx.now) }
}

/// Moves to a state.
fn enter(ctx, plan, state, message) { append(ctx, plan, [entry(ctx, state, message)]); }

/// Moves through each of these entries' states.
fn append(ctx, plan, entries) {
    let status = status(ctx);
    let history = copy(status.map_at("stateTransitionHistory"));
    for entry in entries { history[`${next_number(history)}`] = entry; }
    let kept = numbers(history);
    for number in kept.extract(FIRST_KEPT, kept.len() - FIRST_KEPT - LATEST_KEPT) { history.remove(`${number}`); }
    plan.status(status + #{ currentState: entries[-1], stateTransitionHistory: history });
}

/// Moves the history to `previousAttemptSummary`, and starts that of the next attempt with this entry.
fn begin_attempt(ctx, plan, attempt_info, first) {
    let status = status(ctx);
    let history = #{};
    history[`${next_number(status.stateTransitionHistory)}`] = first;
    plan.status(#{
        currentState: first,
        stateTransitionHistory: history,
        currentAttemptSummary: #{ attemptInfo: attempt_info },
        previousAttemptSummary: #{
            attemptInfo: status.at("currentAttemptSummary.attemptInfo"),
            stateTransitionHistory: status.stateTransitionHistory,
        },
    });
}

/// Changes the message and stays in the state. `()` brings back the message with which the state was entered.
fn explain(ctx, plan, message) {
    let status = status(ctx);
    let entered = in_order(status.stateTransitionHistory).pop() ?? status.currentState;
    let text = if is_given(message) { shortened(message) } else { entered.message };
    plan.status(status + #{ currentState: status.currentState + #{ message: text } });
}

private fn is_new(ctx) { is_blank(ctx.stored.at("status.currentState.currentStateSummary")) }
private fn next_number(history) { numbers(history).at([-1], -1) + 1 }

private fn numbers(history) {
    (history ?? #{}).keys().filter(|key| key.matches(`^(0|[1-9][0-9]{0,17})$`)).map(|key| parse_int(key)).sorted()
}

// Timeouts are given in milliseconds, and count from these times.
private fn with_milliseconds(moment) {
    let milliseconds = moment.unix_ms % 1000;
    if milliseconds == 0 { return moment.to_string(); }
    moment.to_string().replaced("Z", `.${(1000 + milliseconds).to_string().sub_string(1)}Z`)
}

// A refusal may quote a whole spec, and a status that is too big is never stored.
private fn shortened(message) {
    if message.len() > LONGEST_MESSAGE { message.sub_string(0, LONGEST_MESSAGE - 1) + "…" } else { message }
}
