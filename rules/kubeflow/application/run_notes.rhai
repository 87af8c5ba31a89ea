// The notes of rules/spark/run_notes.rhai, for the attempt in the status.

import "identity" as identity;
import "state" as state;
import "spark/run_notes" as library;

// What to do when a role has run out of memory.
export const MEMORY_ADVICE = #{
    driver: "raise spec.driver.memory or spec.driver.memoryOverhead",
    executor: "raise spec.executor.memory or spec.executor.memoryOverhead",
};

fn update(ctx, plan, driver_pod) {
    library::update(ctx, plan, state::stored(ctx).submissionID, driver_pod, own_executors(ctx), MEMORY_ADVICE.executor);
}

fn remove(ctx, plan) { library::remove(ctx, plan) }
fn read(ctx) { library::read(ctx, state::stored(ctx).submissionID) }
fn latest_killed(ctx) { library::latest_killed(ctx, read(ctx).killed, own_executors(ctx)) }

private fn own_executors(ctx) {
    let id = state::stored(ctx).submissionID;
    let pods = ctx.observed("executors");
    pods.filter(|pod| identity::id_of(pod) == id)
}
