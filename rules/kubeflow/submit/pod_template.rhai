// The template for a pod that Spark creates: every executor, and the driver of a submit Job.

import "pods" as pods;
import "gangs" as gangs;

/// `#{ text, pod, conf }`: the template as YAML and as a map, and the conf that keeps Spark from undoing it.
fn build(ctx, app, role, id, conf) {
    let pod = pods::with_fields(pods::template(app, role), app, role, id, gangs::scheduler_name(ctx, app, role));
    pod.metadata.labels = (pod.metadata.labels ?? #{}) + #{ "spark-role": role };
    let kept = placement_conf(ctx, app, role, conf);
    kept += pod.pass_policies(ctx, role, conf);

    if role == "driver" {
        pod.metadata.ownerReferences = [ctx.owner + #{ controller: true }];
        pod.metadata.finalizers = (pod.metadata.finalizers ?? []) + [ctx.hold];
    } else {
        // Kueue finds an executor's application by this reference. Its controller is the driver.
        pod.metadata.ownerReferences = (pod.metadata.ownerReferences ?? []) + [ctx.owner];
    }
    #{ text: to_yaml(pod), pod: freeze(pod), conf: kept }
}

/// Spark takes the image and the service account from conf. So policies are shown those, and their changes
/// go back to conf.
private fn pass_policies(ctx, role, conf) {
    let image_key = `spark.kubernetes.${role}.container.image`;
    let account_key = `spark.kubernetes.authenticate.${role}.serviceAccountName`;
    let own_account = this.spec.serviceAccountName;
    let account = conf[account_key] ?? conf["spark.kubernetes.authenticate.driver.serviceAccountName"] ?? own_account;
    let main = this.spec.containers[0].name;
    this.spec.containers[0].image = conf[image_key];
    this.spec.serviceAccountName = account;

    this = copy(ctx.embed(compact(this)));

    let changed = #{};
    for index in 0..this.spec.containers.len() {
        if this.spec.containers[index].name != main { continue; }
        let image = this.spec.containers[index].image ?? conf[image_key];
        if image == conf[image_key] {
            this.spec.containers[index].remove("image");
        } else {
            changed[image_key] = image;
        }
    }
    if (this.spec.serviceAccountName ?? account) != account {
        changed[account_key] = this.spec.serviceAccountName;
    } else if own_account == () {
        this.spec.remove("serviceAccountName");
    }
    changed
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
