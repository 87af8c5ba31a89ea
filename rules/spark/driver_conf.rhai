// What spark-submit reads from conf to build the driver's pod.
//
// This file follows Spark, and only a native driver is built from it: Spark builds the executors from the conf itself.
// To change both roles, set the conf key, in a policy for instance.

import "conf" as setting;
import "facts" as facts;
import "version" as version;

/// Refuses what spark-submit would.
fn check(conf) {
    for key in ["spark.driver.host", "spark.driver.bindAddress"] {
        if key in conf {
            setting::bad(key, "on Kubernetes the driver's address comes from its Service; remove the key");
        }
    }
    for key in ["spark.executor.cores", "spark.executor.instances"] {
        if conf[key] != "" { setting::whole(conf, key); }
    }
    let tokens = "spark.kubernetes.kerberos.tokenSecret.";
    both_or_neither(conf, tokens + "name", tokens + "itemKey");
    both_or_neither(conf, "spark.kerberos.principal", "spark.kerberos.keytab");
}

private fn both_or_neither(conf, one, other) {
    if one in conf && other !in conf { setting::bad(one, `set ${other} too`); }
    if other in conf && one !in conf { setting::bad(other, `set ${one} too`); }
}

/// The variables of driver-pod.yaml.j2 that come straight from conf.
fn pod(conf, language) {
    basics(conf, language) + #{
        node_selector: node_selector(conf, "driver"),
        secret_env: secret_env(conf),
        cpu_request: cpu_request(conf, "driver"),
        cpu_limit: cpu(conf, "spark.kubernetes.driver.limit.cores"),
        devices: devices(conf, "driver"),
    }
}

/// The rest of those variables: the name, image, account, scheduler and plain environment.
fn basics(conf, language) {
    let python = if language == "python" { python_commands(conf) } else { #{} };
    #{
        name: conf["spark.kubernetes.driver.pod.name"],
        image: image(conf, "driver"),
        pull_policy: setting::text(conf, "spark.kubernetes.container.image.pullPolicy") ?? facts::PULL_POLICY,
        pull_secrets: setting::items(conf, "spark.kubernetes.container.image.pullSecrets"),
        service_account: setting::text(conf, "spark.kubernetes.authenticate.driver.serviceAccountName"),
        scheduler: setting::text(conf, "spark.kubernetes.driver.scheduler.name")
            ?? setting::text(conf, "spark.kubernetes.scheduler.name"),
        env: unprefixed(conf, "spark.kubernetes.driverEnv."),
        python: python.workers,
        driver_python: python.driver,
    }
}

fn image(conf, role) {
    setting::text(conf, `spark.kubernetes.${role}.container.image`)
        ?? setting::text(conf, "spark.kubernetes.container.image")
}

private fn python_commands(conf) {
    let version_key = "spark.kubernetes.pyspark.pythonVersion";
    if conf.at([version_key], "3") != "3" { setting::bad(version_key, `Spark runs only Python 3; write "3"`); }
    let workers = setting::text(conf, "spark.pyspark.python");
    #{ workers: workers, driver: setting::text(conf, "spark.pyspark.driver.python") ?? workers }
}

fn labels(conf, app_name, app_id, spark_version) {
    with_app_id(unprefixed(conf, "spark.kubernetes.driver.label."), app_id) + #{
        "spark-app-name": app_name,
        "spark-app-selector": app_id,
        "spark-role": "driver",
        "spark-version": as_label_value(spark_version),
    }
}

/// What Spark makes of `spark.app.name` for the label spark-app-name.
fn app_name_label(conf) {
    let name = conf.at(["spark.app.name"], "spark").trimmed().to_lower().replace_all(`[^a-z0-9]+`, "-");
    name.sub_string(0, 63).replace_all(`^-|-$`, "")
}

fn annotations(conf, app_id) {
    with_app_id(unprefixed(conf, "spark.kubernetes.driver.annotation."), app_id)
}

/// Fills in Spark's placeholders in labels or annotations.
private fn with_app_id(values, app_id) {
    if !values.values().join("").contains("{{") { return values; }
    values.map(|key, value| value.replaced("{{APP_ID}}", app_id).replaced("{{EXECUTOR_ID}}", ""))
}

private fn as_label_value(text) {
    text.replace_all(`[^-_.a-zA-Z0-9]`, "-").sub_string(0, 63).replace_all(`^[-_.]+|[-_.]+$`, "")
}

/// What Spark, from 4.3 on, sets in its container's security context.
fn allows_privilege_escalation(conf, role) {
    setting::flag(conf, `spark.kubernetes.${role}.securityContext.allowPrivilegeEscalation`)
        ?? setting::flag(conf, "spark.kubernetes.securityContext.allowPrivilegeEscalation")
        ?? false
}

fn node_selector(conf, role) {
    unprefixed(conf, "spark.kubernetes.node.selector.") + unprefixed(conf, `spark.kubernetes.${role}.node.selector.`)
}

fn cpu_request(conf, role) {
    let cores = cores(conf, role);
    cpu(conf, `spark.kubernetes.${role}.request.cores`) ?? cores.to_string()
}

fn cores(conf, role) {
    let key = `spark.${role}.cores`;
    let cores = setting::whole(conf, key) ?? facts::CORES;
    if cores < 1 {
        setting::bad(key, `it must be 1 or more; for a part of a core set spark.kubernetes.${role}.request.cores`);
    }
    cores
}

fn cpu(conf, key) {
    let text = setting::text(conf, key);
    if text == () { return; }
    try {
        quantity(text);
    } catch {
        setting::bad(key, `${to_json(text)} is not a CPU quantity; write one such as "500m"`);
    }
    text
}

/// Limits for GPUs and the like, by their Kubernetes name.
fn devices(conf, role) {
    let prefix = `spark.${role}.resource.`;
    let given = unprefixed(conf, prefix);
    let limits = #{};
    for key in given.keys() {
        let name = key.split(".")[0];
        let amount = setting::whole(conf, `${prefix}${name}.amount`)
            ?? setting::bad(prefix + key, `set ${prefix}${name}.amount too`);
        if amount <= 0 { continue; }
        let vendor = given[`${name}.vendor`]
            ?? setting::bad(prefix + key, `set ${prefix}${name}.vendor too, such as "nvidia.com"`);
        limits[`${vendor}/${name}`] = amount.to_string();
    }
    limits
}

fn secret_env(conf) {
    let prefix = "spark.kubernetes.driver.secretKeyRef.";
    unprefixed(conf, prefix).entries().map(|variable| {
        let parts = variable.value.split(":");
        if parts.len() != 2 { setting::bad(prefix + variable.key, `write it as "SECRET:KEY"`); }
        #{ name: variable.key, secret: parts[0], key: parts[1] }
    })
}

fn ports(conf, spark_version) {
    let own_block_manager = port(conf, "spark.driver.blockManager.port");
    let has_connect = version::at_least(spark_version, 4, 1);
    #{
        rpc: port(conf, "spark.driver.port") ?? facts::RPC_PORT,
        block_manager: own_block_manager ?? port(conf, "spark.blockManager.port") ?? facts::BLOCK_MANAGER_PORT,
        // Spark's Service, unlike its pod, overlooks spark.blockManager.port.
        service_block_manager: own_block_manager ?? facts::BLOCK_MANAGER_PORT,
        ui: port(conf, "spark.ui.port") ?? facts::UI_PORT,
        connect: if has_connect { port(conf, "spark.connect.grpc.binding.port") ?? facts::CONNECT_PORT },
    }
}

private fn port(conf, key) {
    let number = setting::whole(conf, key);
    if number != () && number !in 1..=65535 { setting::bad(key, "a pod needs a fixed port, from 1 to 65535"); }
    number
}

/// Spark spills to the mounts that have such a name.
fn is_scratch(name) {
    name.starts_with("spark-local-dir-")
}

/// Where the driver spills: `#{ paths, generated, medium }`. With no scratch mount, Spark generates emptyDirs.
fn local_dirs(conf, scratch_mounts, fallback) {
    let paths = scratch_mounts.map(|mount| mount.mountPath);
    if is_given(paths) { return #{ paths: paths, generated: [] }; }
    paths = (conf["spark.local.dir"] ?? fallback).split(",");
    let medium = if setting::is_on(conf, "spark.kubernetes.local.dirs.tmpfs") { "Memory" };
    #{ paths: paths, generated: paths, medium: medium }
}
