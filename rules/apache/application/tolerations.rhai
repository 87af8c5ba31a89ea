// `spec.applicationTolerations`, with its defaults.

export const RESTARTS = #{
    restartPolicy: "Never",
    maxRestartAttempts: 3,
    restartBackoffMillis: 30000,
    restartCounterResetMillis: -1,
};
const TIMEOUTS = #{
    driverStartTimeoutMillis: 300000,
    driverReadyTimeoutMillis: 300000,
    executorStartTimeoutMillis: 300000,
    forceTerminationGracePeriodMillis: 300000,
};
const EXECUTORS = #{ initExecutors: 0, minExecutors: 0, maxExecutors: 0 };

// Users write the largest number that there is for "never", and no time is that far off.
const A_CENTURY_IN_MILLIS = 3155760000000;

fn restarts(ctx) { RESTARTS + given(ctx).map_at("restartConfig") }
fn timeouts(ctx) { TIMEOUTS + given(ctx).map_at("applicationTimeoutConfig") }
fn executors(ctx) { EXECUTORS + given(ctx).map_at("instanceConfig") }

fn seconds(millis) { min(max(millis, 0), A_CENTURY_IN_MILLIS) / 1000.0 }

/// Whether the children of a last attempt that ended in this state are kept.
fn retains(ctx, state) {
    let policy = given(ctx).resourceRetainPolicy;
    policy == "Always" || policy == "OnFailure" && state != "Succeeded"
}

/// When they are deleted after all; () for never.
fn end_of_retention(ctx, ended) {
    let limits = [given(ctx).at("resourceRetainDurationMillis", -1), given(ctx).at("ttlAfterStopMillis", -1)];
    let shortest = limits.filter(|millis| millis >= 0).sorted().shift();
    if is_given(shortest) { ended + seconds(shortest) }
}

/// When the application itself is deleted; () for never.
fn end_of_life(ctx, ended) {
    let millis = given(ctx).at("ttlAfterStopMillis", -1);
    if millis >= 0 { ended + seconds(millis) }
}

private fn given(ctx) { ctx.object.map_at("spec.applicationTolerations") }
