// Why an attempt ended, in one word. A failure's cause is found once, while the pods still show it, and from then on
// is read from `errorMessage`.

import "driver" as driver;
import "pending" as pending;
import "run_notes" as run_notes;
import "state" as state;
import "summary" as summary;
import "time_limit" as time_limit;
import "spark/cause" as library;
import "spark/pod_status" as pod_status;

// For the attempt that has ended in SUCCEEDING, FAILING or SUBMISSION_FAILED.
fn of_attempt(ctx) {
    let message = state::error_message(ctx);
    switch state::current(ctx) {
        "SUCCEEDING" => "Succeeded",
        "SUBMISSION_FAILED" => "Refused",
        _ => summary::cause_in(message) ?? of_failure(ctx, message, driver::recorded_pod(ctx)).name,
    }
}

// The `errorMessage` of a run that has just failed: the headline, its cause, and the end of the driver's log.
fn explain(ctx, headline) {
    let pod = driver::recorded_pod(ctx);
    summary::message(headline, of_failure(ctx, headline, pod), if is_given(pod) { log_of(pod) } else { "" })
}

// `#{ name, detail }`; the detail may be ().
fn of_failure(ctx, headline, pod) {
    if pending::is_overdue(headline) { return #{ name: "NotStarted" }; }
    if time_limit::is_overdue(headline) { return #{ name: "TimedOut" }; }
    if is_blank(pod) { return of_headline(headline); }

    let ended = driver::termination(pod);
    let failure = #{
        pod: pod,
        ended: ended,
        was_deleted: driver::was_deleted_while_running(ctx, pod),
        log: ended.text_at("message"),
        killed: run_notes::latest_killed(ctx),
        advice: run_notes::MEMORY_ADVICE,
    };
    library::of_failure(failure, ctx.now)
}

// The pod is gone. Kubeflow may have seen it fail first, and written this headline.
fn of_headline(headline) {
    if headline.contains("not found") { return #{ name: "Lost" }; }
    if headline.contains("Reason: OOMKilled") { return library::driver_out_of_memory(run_notes::MEMORY_ADVICE); }
    #{ name: "Failed" }
}

// The kubelet puts the end of a failed container's log in its termination message.
fn log_of(pod) {
    let failed_init = pod_status::failed_init_container(pod).at("state.terminated");
    first_given(driver::termination(pod), failed_init).text_at("message")
}
