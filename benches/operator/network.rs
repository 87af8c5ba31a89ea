//! What many watches cost, and how soon dead connections are noticed.

use std::time::{Duration, Instant};

use crate::Options;
use crate::harness::{Greeting, Protocol, Proxy, Relay, jobs};
use crate::report::{Report, Target};
use crate::stage::Stage;

pub fn namespaces(options: &Options, report: &mut Report) {
    let (stage, count) = (Stage::new(options), options.scaled(500));
    let spaces: Vec<_> = (0..count).map(|_| stage.cluster.namespace("tenant")).collect();
    let names: Vec<_> = spaces.iter().map(|space| space.name.as_str()).collect();

    let start = Instant::now();
    let mut operator = stage.firesteel().args(["--leader-election", "--namespaces", &names.join(",")]).spawn();
    let mut files = 0;
    while operator.logged("ready").is_empty() {
        assert_eq!(operator.exit_status(), None, "firesteel stopped");
        files = files.max(operator.open_files());
        std::thread::sleep(Duration::from_millis(100));
    }
    let seconds = start.elapsed().as_secs_f64();
    for space in spaces.iter().step_by(50) {
        jobs::complete(space, &jobs::run(space, "pi"));
    }

    report.note(format!("With {count} listed namespaces and leader election, ready in"), seconds, "s");
    report.check("… most open files", files.max(operator.open_files()) as f64, "", Target::AtMost(256.0));
    report.check("… peak memory", operator.peak_memory(), "MiB", Target::AtMost(128.0));
}

pub fn frozen(options: &Options, report: &mut Report) {
    let stage = Stage::new(options);
    let gateway = Proxy::speaking(&stage.cluster, Protocol::Http1);
    for (protocol, upstream, job) in [("HTTP/2", stage.cluster.url(), "two"), ("HTTP/1", gateway.url(), "one")] {
        let relay = Relay::start(upstream, Greeting::None);
        let _operator = stage.firesteel().kubeconfig(&relay.kubeconfig(&stage.cluster)).start();
        relay.freeze();
        let start = Instant::now();
        jobs::submit(&stage.space, job);
        let name = format!("From the silent death of every {protocol} connection to a new job's launch");
        report.check(name, start.elapsed().as_secs_f64(), "s", Target::AtMost(45.0));
    }
}
