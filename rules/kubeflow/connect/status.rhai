// A SparkConnect's status: Ready, NotReady, or Failed when it cannot be served as it stands.

import "service" as service;
import "kubeflow/pods" as pods;
import "kubeflow/series" as series;

fn report(ctx, plan, pod) {
    let old = ctx.stored.status ?? #{};
    let verdict = judge(ctx, pod);
    let ready = if verdict.state == "Ready" { "True" } else { "False" };
    let previous = (old.conditions ?? []).find(|condition| condition.type == "ServerPodReady");
    let others = (old.conditions ?? []).filter(|condition| condition.type != "ServerPodReady");
    let now = ctx.now.to_string();

    let status = compact(#{
        state: verdict.state,
        conditions: others + [#{
            type: "ServerPodReady",
            status: ready,
            reason: if ready == "True" { "ServerPodReady" } else { "ServerPodNotReady" },
            // The CRD's limit: a longer one would block the whole status.
            message: verdict.message.sub_string(0, 32768),
            lastTransitionTime: if previous?.status == ready { previous.lastTransitionTime } else { now },
        }],
        server: #{
            podName: pod?.metadata?.name,
            podIp: pod?.status?.podIP,
            serviceName: ctx.child("Service", service::service_name(ctx))?.metadata?.name,
        },
        executors: count_executors(ctx, plan, old.executors ?? #{}),
        startTime: old.startTime ?? now,
        lastUpdateTime: old.lastUpdateTime ?? now,
    });
    if old == status { return; }
    plan.status(status + #{ lastUpdateTime: now });
    if verdict.trouble == true && verdict.message != previous?.message {
        plan.event("Warning", "SparkConnectNotReady", verdict.message);
    }
}

fn judge(ctx, pod) {
    let serving = pod != () && pod.metadata.deletionTimestamp == () && pods::is_ready(pod);

    // A policy decides only on new pods: it says nothing of a server that is already there.
    let error = ctx.errors.find(|error| pod == () || !(error.source in ["policy", "policy-bug"]));
    if error != () {
        let state = if error.source in ["rule", "policy"] { "Failed" } else { "NotReady" };
        #{ state: state, message: error.message, trouble: true }
    } else if serving {
        #{ state: "Ready", message: "Server pod is ready" }
    } else {
        let cause = pod?.status?.message ?? pods::obstacle(pod ?? #{});
        #{ state: "NotReady", message: `Server pod is not ready: ${cause ?? ""}`, trouble: cause != () }
    }
}

// Lower-cased phase to count; () for no executors.
fn count_executors(ctx, plan, before) {
    let counts = #{};
    for pod in ctx.observed("executors") {
        let phase = (pod.status?.phase ?? "Pending").to_lower();
        counts[phase] = (counts[phase] ?? 0) + 1;
    }

    let labels = series::labels(ctx, ctx.object.metadata.labels ?? #{});
    plan.metric("spark_executor_running_count", counts.running ?? 0, labels);
    for ending in [["succeeded", "spark_executor_success_count"], ["failed", "spark_executor_failure_count"]] {
        let more = (counts[ending[0]] ?? 0) - (before[ending[0]] ?? 0);
        if more > 0 { plan.metric(ending[1], more, labels); }
    }
    if !counts.is_empty() { counts }
}
