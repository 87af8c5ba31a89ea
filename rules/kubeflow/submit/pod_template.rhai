// The template for a pod that Spark creates: every executor, and the driver of a submit Job.

import "pods" as pods;
import "gangs" as gangs;

/// `#{ text, pod, conf }`: the template as YAML and as a map, and the conf that keeps Spark from undoing it.
fn build(ctx, app, role, id, conf) {
    let image_key = `spark.kubernetes.${role}.container.image`;
    let pod = pods::with_fields(pods::template(app, role), app, role, id, gangs::scheduler_name(ctx, app, role));

    // Spark sets these two anyway. They are here for policies to see.
    pod.metadata.labels = (pod.metadata.labels ?? #{}) + #{ "spark-role": role };
    pod.spec.containers[0].image = conf[image_key];
    let main = pod.spec.containers[0].name;

    pod = copy(ctx.embed(take(pod)));
    pod.metadata ??= #{};
    if role == "driver" {
        pod.metadata.ownerReferences = [ctx.owner + #{ controller: true }];
        pod.metadata.finalizers = (pod.metadata.finalizers ?? []) + [ctx.hold];
    } else {
        // Kueue finds an executor's application by this reference. Its controller is the driver.
        pod.metadata.ownerReferences = (pod.metadata.ownerReferences ?? []) + [ctx.owner];
    }

    let kept = placement_conf(ctx, app, role, conf);
    for container in pod.spec.containers {
        if container.name == main && container.image != () { kept[image_key] = container.image; }
    }
    #{ text: to_yaml(pod), pod: freeze(pod), conf: kept }
}

/// Spark lets its conf beat the template. Where a role's field and `sparkConf` disagree, the field must win.
private fn placement_conf(ctx, app, role, conf) {
    let kept = #{};
    let k8s = `spark.kubernetes.${role}.`;
    if (conf[k8s + "scheduler.name"] ?? conf["spark.kubernetes.scheduler.name"]) != () {
        let scheduler = gangs::scheduler_name(ctx, app, role);
        if scheduler != () { kept[k8s + "scheduler.name"] = scheduler; }
    }
    let selector = app.spec[role].nodeSelector ?? #{};
    for key in selector.keys() {
        if (conf[`${k8s}node.selector.${key}`] ?? conf[`spark.kubernetes.node.selector.${key}`]) != () {
            kept[`${k8s}node.selector.${key}`] = selector[key];
        }
    }
    kept
}
