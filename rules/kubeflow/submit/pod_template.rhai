// The template for a pod that Spark creates: every executor, and the driver of a submit Job.
//
// Spark builds on top of the template, and its conf wins. So some of what the template says goes into conf as well.

import "spark/driver_conf" as library_conf;
import "spark/executor_template" as executor_template;
import "spark/pod_checks" as checks;
import "spark/version" as version;
import "environment" as environment;
import "gangs" as gangs;
import "pods" as pods;
import "submitter" as submitter;

// Read by the chart's MutatingAdmissionPolicies, which edit the pod after Spark has built it.
const ENV_LAST = "firesteel.dev/env-last";
const MEMORY_LIMIT = "firesteel.dev/memory-limit";

const DEFAULT_CONTAINER = "kubectl.kubernetes.io/default-container";

/// `#{ text, pod, conf, unset }`: the template as YAML and as a map; and the conf to set, and the keys to remove,
/// to keep Spark from undoing it.
fn build(ctx, app, role, id, conf) {
    let pod = pods::template(app, role);
    let users_main = freeze(pod.spec.containers[0]);
    let scheduler = gangs::scheduler_name(ctx, app, role);
    pod = pods::with_fields(pod, app, role, id, scheduler);
    pod.set_at("metadata.labels.spark-role", role);
    let changes = placement_changes(app.spec, role, conf, scheduler);
    let edited = executor_template::after_policies(ctx, pod, role, conf);
    pod = edited.pod;
    changes += edited.conf;

    // A policy may have put another container first.
    let at = max(pod.spec.containers.index_of(|container| container.name == users_main.name), 0);
    let main = freeze(pod.spec.containers[at]);
    changes += privilege_changes(app.spec, role, conf, users_main, main);
    changes += pod.put_env_last(ctx, app.spec, role, conf, at, users_main.list_at("env").len());

    let limit = main.at("resources.limits.memory");
    if is_given(limit) && is_given(pods::memory_limit(app.spec[role])) {
        pod.set_at(["metadata", "annotations", MEMORY_LIMIT], limit.to_string());
    }
    // Spark puts its own container last, and kubectl goes by the first.
    let has_sidecars = pod.spec.containers.len() > 1 || is_given(submitter::remote_template(app.spec, role));
    if has_sidecars && pod.annotation(DEFAULT_CONTAINER) == () {
        pod.set_at(["metadata", "annotations", DEFAULT_CONTAINER], main.name);
    }
    if role == "driver" {
        pod.metadata.ownerReferences = [ctx.owner + #{ controller: true }];
        pod.add_at("metadata.finalizers", [ctx.hold]);
    } else {
        // Kueue finds an executor's application by this reference. Its controller is the driver.
        pod.add_at("metadata.ownerReferences", [ctx.owner]);
    }

    pod = freeze(pod);
    #{ text: to_yaml(pod), pod: pod, conf: compact(changes), unset: changes.filter(|key, value| value == ()).keys() }
}

/// `conf` with what a built template asks of it, as a read-only map.
fn applied_to(conf, template) {
    conf += template.conf;
    for key in template.list_at("unset") { conf.remove(key); }
    freeze(conf)
}

/// Whether the admission policy will put a role's `env` last.
fn policy_orders_env(ctx, spec, role) {
    ctx.settings.admissionPolicies.enable && is_env_position_known(spec, role)
}

// The admission policy is told where the variables are in the list, and a remote template would shift them.
private fn is_env_position_known(spec, role) {
    is_blank(submitter::remote_template(spec, role)) && version::reads_template(spec.sparkVersion, role)
}

/// Makes the role's variables, and those that policies added, win over Spark's. They are those of container `at`,
/// from number `first` on. Returns the changes to conf.
private fn put_env_last(ctx, spec, role, conf, at, first) {
    let all = freeze(this.spec.containers[at].list_at("env"));
    let own = all.extract(first);
    // The other variables point at ConfigMaps, which an executor with no template cannot mount.
    if !version::reads_template(spec.sparkVersion, role) { own = spec[role].list_at("env"); }
    if is_blank(own) { return #{}; }
    if policy_orders_env(ctx, spec, role) {
        this.set_at(["metadata", "annotations", ENV_LAST], `${first},${own.len()}`);
        return #{};
    }

    let arranged = environment::arrange(spec, role, own, conf);
    if is_given(arranged.ahead) { this.spec.containers[at].env = all.extract(0, first) + arranged.ahead + own; }
    // A site may have installed the admission policy without turning on the setting.
    if is_given(arranged.losses) && is_env_position_known(spec, role) {
        this.set_at(["metadata", "annotations", ENV_LAST], `${first + arranged.ahead.len()},${own.len()}`);
    }
    arranged.conf
}

/// From 4.3 on, Spark overwrites `allowPrivilegeEscalation` from conf. As with the driver of a native submission,
/// that beats the user's template, but not the role's field or a policy.
private fn privilege_changes(spec, role, conf, users_main, main) {
    let changes = #{};
    let context = main.securityContext;
    if spec[role].securityContext == () && context == users_main.securityContext { return changes; }
    if !version::at_least(spec.sparkVersion, 4, 3) { return changes; }
    let wanted = context.at("allowPrivilegeEscalation", if checks::is_privileged(context) { true });
    if is_given(wanted) && wanted != library_conf::allows_privilege_escalation(conf, role) {
        changes[`spark.kubernetes.${role}.securityContext.allowPrivilegeEscalation`] = wanted.to_string();
    }
    changes
}

/// Where a role's field and `sparkConf` disagree on the scheduler or a node selector, the field must win.
private fn placement_changes(spec, role, conf, scheduler) {
    let changes = #{};
    if is_given(scheduler) && sets_for_role(conf, role, "scheduler.name") {
        changes[`spark.kubernetes.${role}.scheduler.name`] = scheduler;
    }
    for label in spec[role].nodeSelector.entries() {
        let key = `node.selector.${label.key}`;
        if sets_for_role(conf, role, key) { changes[`spark.kubernetes.${role}.${key}`] = label.value; }
    }
    changes
}

private fn sets_for_role(conf, role, key) {
    `spark.kubernetes.${role}.${key}` in conf || `spark.kubernetes.${key}` in conf
}
