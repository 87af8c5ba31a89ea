//! The Stackable pack on the `plain` platform.

use serde_json::Value;

use crate::site::Site;

/// The ClusterRoles that the pack's RoleBindings name are not CRDs, so `--install-crds` leaves them out.
fn plain_site(name: &str) -> Site {
    let site = Site::start(name, &["--set", "stackable.enabled=true", "--set", "stackable.platform=plain"]);
    site.apply(include_str!("../../rules/stackable/crds/clusterroles.yaml"));
    site
}

fn succeeds(site: &Site, name: &str) {
    site.reach(&format!("sparkapplications.spark.stackable.tech/{name}"), "/status/phase", "Succeeded", &["Failed"]);
}

#[test]
#[ignore = "needs FIRESTEEL_E2E_KUBECONFIG"]
fn a_pyspark_application_succeeds_and_the_history_server_lists_it() {
    let site = plain_site("stackable");
    site.apply(&include_str!("manifests/stackable-history.yaml").replace("NAMESPACE", &site.namespace));
    site.until("an executor", || site.list("pods", "spark-role=executor").pop());
    succeeds(&site, "pi");
    site.until("the driver and executors to go", || site.list("pods", "spark-role").is_empty().then_some(()));

    // From inside the pod, but by the Service's name.
    const FETCH: &str = "import urllib.request as web; \
        print(web.urlopen('http://history-node:18080/api/v1/applications?status=completed').read().decode())";
    let listed = site.until("the history server to list the application", || {
        let answer = site.try_kubectl(&["exec", "history-node-main-0", "--", "python3", "-c", FETCH], "").ok()?;
        serde_json::from_str::<Vec<Value>>(&answer).unwrap().pop()
    });
    assert_eq!(listed["name"], "PythonPi");
}

#[test]
#[ignore = "needs FIRESTEEL_E2E_KUBECONFIG"]
fn an_application_in_the_shape_of_2022_succeeds() {
    let site = plain_site("stackable-2022");
    site.apply(include_str!("manifests/stackable-2022.yaml"));
    succeeds(&site, "pi");
    let log = site.kubectl(&["logs", "-l", "spark-role=driver", "--tail=-1"]);
    assert!(log.contains("Pi is roughly 3.1"), "{log}");
}

#[test]
#[ignore = "needs FIRESTEEL_E2E_KUBECONFIG"]
fn a_client_queries_the_connect_server_until_it_is_stopped() {
    const SERVER: &str = "sparkconnectservers/sql";
    let site = plain_site("stackable-connect");
    site.apply(include_str!("manifests/stackable-connect.yaml"));
    site.reach(SERVER, "/status/conditions/0/status", "True", &[]);

    assert_eq!(site.query("sql-server", "select sum(id) from range(1000)"), "499500");
    let command = site.kubectl(&["exec", "sql-server-0", "--", "cat", "/proc/1/cmdline"]);
    assert!(command.contains("\0spark.hadoop.fs.s3a.access.key=read by the $pod\0"), "{command}");
    assert!(!site.kubectl(&["logs", "sql-server-0", "--all-containers"]).contains("read by the"));

    site.kubectl(&["patch", SERVER, "--type=merge", "-p", r#"{"spec": {"clusterOperation": {"stopped": true}}}"#]);
    site.until("the server and its executors to go", || site.list("pods", "").is_empty().then_some(()));
}
