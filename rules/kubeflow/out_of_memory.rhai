// For policies that give a job more memory after it has run out. A role is "driver" or "executor".
// A policy reads this with: import "kubeflow/out_of_memory" as out_of_memory;

import "spark/attempts" as attempts;
import "kubeflow/submit/pods" as pods;
import "spark/memory" as memory;
import "spark/size" as size;

const ROLE_BY_CAUSE = #{ OutOfMemory: "driver", ExecutorsOutOfMemory: "executor" };
const MIB = 1048576;

/// The role that ran out of memory in an attempt with this cause, or `()` for any other cause.
fn role_of(cause) {
    ROLE_BY_CAUSE[cause]
}

/// How many attempts the role has ended by running out of memory.
/// An attempt that is still FAILING is left out, so that `on_retry` sees the memory that it ran with.
fn count(ctx, role) {
    if is_blank(ctx.stored.annotation(attempts::ANNOTATION)) { return 0; }
    let status = ctx.stored.status;
    let failing = if status.at("applicationState.state") == "FAILING" { status.submissionID };
    attempts::list(ctx).filter(|attempt| role_of(attempt.cause) == role && attempt.id != failing).len()
}

fn heap_mib(app, role) {
    given_mib(app, role, "memory") ?? size::mib(memory::default_heap())
}

/// The role's `memory`, and its `memoryOverhead` and `memoryLimit` if it has them, each multiplied by `growth`.
/// An overhead that is given as a factor grows with the heap by itself.
fn grown_sizes(app, role, growth) {
    let sizes = compact(#{ memory: heap_mib(app, role), memoryOverhead: given_mib(app, role, "memoryOverhead") });
    let limit = pods::memory_limit(app.spec[role]);
    if is_given(limit) { sizes.memoryLimit = quantity(limit) / MIB; }

    let grown = #{};
    for entry in sizes.entries() {
        grown[entry.key] = `${to_int(round(entry.value * growth))}m`;
    }
    grown
}

// From the role's field, or else from the Spark property of that name.
private fn given_mib(app, role, field) {
    size::mib(app.at(["spec", role, field]) ?? app.text_at(["spec", "sparkConf", `spark.${role}.${field}`]))
}
