//! `firesteel diff`, which exits as `kubectl diff` does.

use crate::harness::widgets::Widgets;
use crate::harness::{Bundle, Cluster, Launcher, Proxy, firesteel, jobs};

#[test]
fn diff_shows_what_a_bundle_would_change_and_writes_nothing() {
    let cluster = Cluster::shared();
    let space = cluster.namespace("diff");
    let widgets = Widgets::in_group("diff.example.com");
    widgets.install_crd(cluster);
    let mut bundle = Bundle::folder(&widgets.files());
    let mut operator = Launcher::serving(&space).bundle(&bundle).start();
    widgets.serve(&space, "lamp");
    jobs::run(&space, "pi");
    operator.stop();
    let proxy = Proxy::start(cluster);
    let diff = |bundle: &Bundle| {
        let mut command = firesteel();
        command.env("KUBECONFIG", proxy.kubeconfig()).args(["diff", "--namespaces", &space.name, "--bundle"]);
        let output = command.arg(bundle.as_ref()).output().unwrap();
        (output.status.code(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    };

    let (code, changes, log) = diff(&bundle);
    assert_eq!((code, changes.as_str()), (Some(0), ""), "{log}");

    bundle.write(&[("settings.yaml", "widgets: {colour: blue}")]);
    let (code, changes, log) = diff(&bundle);
    assert_eq!(code, Some(1), "{log}");
    let has_line = |sign, text| changes.lines().any(|line| line.starts_with(sign) && line.ends_with(text));
    assert!(
        changes.contains("lamp-paint") && has_line('-', "colour: red") && has_line('+', "colour: blue"),
        "{changes}"
    );
    assert!(!changes.contains("pi-driver"), "{changes}");

    bundle.write(&[("policies/broken.rhai", "fn child(ctx, m) {")]);
    let (code, _, log) = diff(&bundle);
    assert!(code > Some(1) && log.contains("policies/broken.rhai"), "{code:?}: {log}");

    assert!(proxy.writes().is_empty(), "{:#?}", proxy.writes());
}
