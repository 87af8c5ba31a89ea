// What spark-submit reads from conf. The work is done in rules/spark/, for every pack. A site's version of a function
// here applies to Kubeflow's applications alone.

import "spark/driver_conf" as library;
import "spark/driver_volumes" as driver_volumes;
import "scratch" as scratch;

fn check(conf) { library::check(conf) }
fn node_selector(conf, role) { library::node_selector(conf, role) }
fn cpu(conf, key) { library::cpu(conf, key) }
fn devices(conf, role) { library::devices(conf, role) }
fn secret_env(conf) { library::secret_env(conf) }
fn ports(conf, spark_version) { library::ports(conf, spark_version) }

fn cpu_request(conf, role) {
    let cores = library::cores(conf, role);
    cpu(conf, `spark.kubernetes.${role}.request.cores`) ?? cores.to_string()
}

fn local_dirs(conf, mounts, fallback) {
    library::local_dirs(conf, mounts.filter(|mount| scratch::is_scratch(mount.name)), fallback)
}

/// The variables of driver-pod.yaml.j2 that come straight from conf.
fn pod(conf, language) {
    library::basics(conf, language) + #{
        node_selector: node_selector(conf, "driver"),
        secret_env: secret_env(conf),
        cpu_request: cpu_request(conf, "driver"),
        cpu_limit: cpu(conf, "spark.kubernetes.driver.limit.cores"),
        devices: devices(conf, "driver"),
    }
}

/// The volumes that conf gives the driver: `#{ layer, env, claims }`. `layer` is `()` if there are none.
/// `prefix` starts the names of on-demand claims.
fn storage(conf, prefix) {
    let storage = driver_volumes::of(conf, prefix);
    if is_given(storage.variables) {
        storage.layer = render("kubeflow/submit/conf-volumes.yaml.j2", storage.variables);
    }
    storage
}
