//! What a first install needs: the accounts that jobs name, an image, and a cluster that admits the pods.

use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Cluster, output_of};
use crate::programs::{Release, documents, items, output, root};

const ON_OPENSHIFT: &str = "--api-versions=security.openshift.io/v1";
const KUBEFLOWS_ACCOUNT: &str = "spark-operator-spark";

fn try_template(flags: &[&str]) -> Result<Release, String> {
    let template = ["template", "firesteel", "charts/firesteel", "--namespace=ops"];
    output(Command::new("helm").args(template).args(flags)).map(|yaml| Release(documents(&yaml)))
}

fn template(flags: &[&str]) -> Release {
    try_template(flags).unwrap_or_else(|error| panic!("{error}"))
}

/// The names of the accounts that the release makes in the namespace `default`.
fn job_accounts(release: &Release) -> Vec<&str> {
    let accounts = release.all("ServiceAccount").into_iter().map(|account| &account["metadata"]);
    accounts.filter(|metadata| metadata["namespace"] == "default").filter_map(|it| it["name"].as_str()).collect()
}

fn pod_specs(release: &Release) -> Vec<&Value> {
    let workloads = [release.all("Deployment"), release.all("Job")].concat();
    workloads.into_iter().map(|workload| &workload["spec"]["template"]["spec"]).collect()
}

#[test]
#[ignore = "needs Helm"]
fn the_examples_account_is_made_with_a_drivers_rights() {
    let example = documents(include_str!("../../examples/spark-pi.yaml")).remove(0);
    let account = example["spec"]["driver"]["serviceAccount"].as_str().unwrap();
    let release = template(&[]);
    assert_eq!(job_accounts(&release), ["firesteel-spark", account]);
    let subjects = items(&release.get("RoleBinding", "firesteel-spark")["subjects"]);
    assert_eq!(subjects.map(|subject| &subject["name"]).collect::<Vec<_>>(), ["firesteel-spark", account]);
}

#[test]
#[ignore = "needs Helm"]
fn a_site_that_chose_its_accounts_gets_no_other() {
    for (flag, accounts) in [
        ("--set=spark.serviceAccount.name=jobs", &["jobs"][..]),
        ("--set=spark.serviceAccount.name=spark-operator-spark", &[KUBEFLOWS_ACCOUNT]),
        ("--set=fullnameOverride=spark-operator", &[KUBEFLOWS_ACCOUNT]),
        ("--set=spark.serviceAccount.create=false", &[]),
        ("--set=spark.rbac.create=false", &["firesteel-spark"]),
        ("--set=settings.kubeflow.enabled=false,settings.stackable.enabled=true", &["firesteel-spark"]),
        ("--set=settings.kubeflow.enabled=false,settings.apache.enabled=true", &["firesteel-spark", "spark"]),
    ] {
        assert_eq!(job_accounts(&template(&[flag])), accounts, "{flag}");
    }
}

#[test]
#[ignore = "needs an API server and Helm"]
fn an_account_that_kubeflows_chart_owns_is_left_alone() {
    let cluster = Cluster::start();
    let helm = |args: &[&str]| {
        let mut helm = Command::new("helm");
        helm.current_dir(root()).arg("--kubeconfig").arg(cluster.kubeconfig()).arg("--namespace=default");
        output_of(helm.args(args))
    };
    let deploy = || helm(&["upgrade", "--install", "firesteel", "charts/firesteel", "--set=crds.install=false"]);
    let get = |object: &str, path: &str| {
        cluster.kubectl(&["get", "--namespace=default", object, "-o", &format!("jsonpath={{{path}}}")], "")
    };
    let account = format!("serviceaccount/{KUBEFLOWS_ACCOUNT}");
    let bound = || get("rolebinding/firesteel-spark", ".subjects[*].name");

    let owner = json!({"meta.helm.sh/release-name": "spark-operator", "meta.helm.sh/release-namespace": "default"});
    let metadata = json!({"name": KUBEFLOWS_ACCOUNT, "namespace": "default", "annotations": owner});
    let theirs = json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata});
    cluster.kubectl(&["create", "-f", "-"], &theirs.to_string());
    let untouched = get(&account, ".metadata");
    deploy();
    deploy();
    assert_eq!(get(&account, ".metadata"), untouched);
    assert_eq!(bound(), "firesteel-spark");

    // Once Kubeflow's is gone, the next upgrade makes the account, and later ones keep it.
    cluster.kubectl(&["delete", "--namespace=default", &account], "");
    deploy();
    let uid = get(&account, ".metadata.uid");
    deploy();
    assert_eq!(get(&account, ".metadata.uid"), uid);
    assert_eq!(bound(), "firesteel-spark spark-operator-spark");
}

#[test]
#[ignore = "needs Helm"]
fn the_notes_warn_of_an_image_that_names_no_registry() {
    for (flag, warns) in [
        ("--set=image.tag=dev", true),
        ("--set=image.registry=registry.example.com", false),
        ("--set=image.repository=registry.example.com/firesteel", false),
    ] {
        let install = ["install", "firesteel", "charts/firesteel", "--dry-run=client", flag];
        let printed = output(Command::new("helm").args(install)).unwrap();
        assert_eq!(printed.contains("not one that you have pushed"), warns, "{flag}");
    }
}

#[test]
#[ignore = "needs Helm"]
fn a_cluster_older_than_the_crds_need_is_refused() {
    let error = try_template(&["--kube-version=1.29.9"]).err().expect("1.29 is refused");
    assert!(error.contains("kubeVersion"), "{error}");
    template(&["--kube-version=1.30.0-eks-1"]);
}

#[test]
#[ignore = "needs Helm"]
fn pods_name_a_user_only_for_a_sidecar_outside_openshift() {
    let sidecar = "--set=controller.sidecars[0].name=proxy";
    for (flags, user) in [
        (&[][..], Value::Null),
        (&[sidecar, ON_OPENSHIFT], Value::Null),
        (&[sidecar], json!(65532)),
        (&[sidecar, "--set=controller.podSecurityContext.runAsUser=7"], json!(7)),
    ] {
        let release = template(flags);
        let pods = pod_specs(&release);
        assert_eq!(pods.len(), 3);
        for pod in pods {
            assert_eq!(pod["securityContext"]["runAsUser"], user, "{flags:?}");
            assert_eq!(pod["securityContext"]["runAsNonRoot"], true, "{flags:?}");
        }
    }
}

#[test]
#[ignore = "needs Helm"]
fn a_pod_that_names_a_user_does_not_get_roots_group() {
    let user = "--set=controller.podSecurityContext.runAsUser=7";
    for (flags, group) in [
        (&[][..], Value::Null),
        (&[user], json!(65532)),
        (&[user, "--set=controller.podSecurityContext.runAsGroup=0"], json!(0)),
        (&["--set=controller.sidecars[0].name=proxy"], json!(65532)),
    ] {
        let release = template(flags);
        let groups: Vec<_> = pod_specs(&release).into_iter().map(|pod| &pod["securityContext"]["runAsGroup"]).collect();
        assert_eq!(groups, [&group; 3], "{flags:?}");
    }
}

#[test]
#[ignore = "needs Helm"]
fn stackables_pods_may_use_nonroot_v2_on_openshift() {
    let granted_to = |flags: &[&str]| -> Vec<Value> {
        let release = template(&[&["--set=settings.stackable.enabled=true"], flags].concat());
        let grants = |rule: &Value| rule["resourceNames"] == json!(["nonroot-v2"]) && rule["verbs"] == json!(["use"]);
        let roles = release.0.iter().filter(|role| items(&role["rules"]).any(grants));
        roles.map(|role| role["metadata"]["name"].clone()).collect()
    };
    let roles = ["spark-k8s-clusterrole", "spark-connect-clusterrole", "spark-history-clusterrole"];
    assert_eq!(granted_to(&[ON_OPENSHIFT]), roles);
    assert!(granted_to(&[]).is_empty());
}
