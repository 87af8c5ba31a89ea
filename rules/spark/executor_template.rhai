// Shows the `child` policies the template of a pod that Spark creates, such as an executor.

/// `#{ pod, conf }`: the template as the policies have left it, and the conf to set. Spark's container comes first in `pod`.
/// Spark takes the image and the service account from conf. So policies are shown those, and their changes go to conf.
fn after_policies(ctx, pod, role, conf) {
    let image_key = `spark.kubernetes.${role}.container.image`;
    let image = conf[image_key] ?? conf["spark.kubernetes.container.image"];
    let account_key = `spark.kubernetes.authenticate.${role}.serviceAccountName`;
    let own_account = pod.spec.serviceAccountName;
    let account = conf[account_key] ?? conf["spark.kubernetes.authenticate.driver.serviceAccountName"] ?? own_account;
    let main = pod.spec.containers[0].name;
    pod.spec.containers[0].image = image;
    pod.spec.serviceAccountName = account;

    pod = ctx.embed(pod);

    let changes = #{};
    for (container, index) in pod.spec.containers {
        if container.name != main { continue; }
        if container.at("image", image) == image {
            pod.spec.containers[index].remove("image");
        } else {
            changes[image_key] = container.image;
        }
    }
    if pod.spec.at("serviceAccountName", account) != account {
        changes[account_key] = pod.spec.serviceAccountName;
    } else if own_account == () {
        pod.spec.remove("serviceAccountName");
    }
    #{ pod: pod, conf: changes }
}
