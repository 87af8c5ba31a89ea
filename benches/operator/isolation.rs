//! What one huge job, one greedy namespace or a crowded cluster costs.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::Options;
use crate::harness::{Kind, Process, jobs};
use crate::load::{Arrivals, SENDERS, Stopwatch, create_jobs, in_parallel, quantile};
use crate::report::{Report, Target};
use crate::stage::{Stage, wait_until_settled};

pub fn executors(options: &Options, report: &mut Report) {
    // Executors with higher ids are not tracked by default.
    let (stage, count) = (Stage::new(options), options.scaled(1000).min(1000));
    let operator = stage.start_operator();
    let driver = jobs::run(&stage.space, "wide");
    let tracked = Arrivals::of_jobs(&stage.space, "jobs", move |job| jobs::running_executors(job) == count);

    let (before, start) = (stage.requests(), Instant::now());
    in_parallel(count, SENDERS / 4, |number| jobs::start_executor(&stage.space, &driver, number + 1));
    tracked.missing_of(1);
    let (seconds, statuses) = (start.elapsed().as_secs_f64(), (stage.requests() - before).statuses);

    let tracked = jobs::running_executors(&stage.space.wait_for(jobs::APPLICATION, "wide"));
    report.check(
        format!("Tracked, of {count} executors of one job"),
        tracked as f64,
        "",
        Target::AtLeast(count as f64),
    );
    report.check("Status writes meanwhile", statuses / seconds, "a second", Target::AtMost(1.2));
    report.check("Peak memory", operator.peak_memory(), "MiB", Target::AtMost(64.0));
}

pub fn unrelated(options: &Options, report: &mut Report) {
    const JOBS: usize = 100;
    let (stage, count) = (Stage::new(options), options.scaled(20_000));
    let submitted = Arrivals::of_jobs(&stage.space, "submitted", |job| jobs::state_of(job) == "SUBMITTED");
    let launcher = stage.spawn_operator();
    create_jobs(&stage.space, JOBS);
    submitted.wait_for(JOBS);
    wait_until_settled(&launcher);
    drop(launcher);
    let settled_memory = |operator: &Process| {
        wait_until_settled(operator);
        operator.memory()
    };

    let operator = stage.spawn_operator();
    let without = settled_memory(&operator);
    in_parallel(count, SENDERS, |number| {
        let metadata = json!({"name": format!("other-{number}"), "labels": {"app": "other"}});
        let spec = json!({"containers": [{"name": "main", "image": "example.com/other"}]});
        match number % 2 {
            0 => stage.space.create(Kind::POD, &json!({"metadata": metadata, "spec": spec})),
            _ => {
                stage.space.create(Kind::CONFIG_MAP, &json!({"metadata": metadata, "data": {"text": "x".repeat(1024)}}))
            }
        };
    });
    let watching = settled_memory(&operator);
    drop(operator);
    let with = watching.max(settled_memory(&stage.spawn_operator()));

    report.note(format!("Memory with {JOBS} applications"), without, "MiB");
    report.note(format!("… and {count} unrelated pods and ConfigMaps"), with, "MiB");
    report.check("… growth", with / without, "×", Target::AtMost(1.1));
}

pub fn flood(options: &Options, report: &mut Report) {
    let (stage, count) = (Stage::new(options), options.scaled(2000));
    let _operator = stage.start_operator();
    let flooded = Arrivals::of_jobs(&stage.space, "submitted", |job| jobs::state_of(job) == "SUBMITTED");
    let (neighbour, space) = (Stopwatch::new(&stage.cluster.namespace("neighbour")), &stage.space);

    let backlog = neighbour.trickle_during(Duration::from_millis(500), || {
        create_jobs(space, count);
        let backlog = count - flooded.count();
        flooded.wait_for(count);
        backlog
    });

    let waits = neighbour.waits();
    report.note(format!("Left waiting once one namespace has sent {count}"), backlog as f64, "");
    report.note("Another namespace's wait for a driver: median", quantile(&waits, 0.5), "s");
    report.check("… longest", quantile(&waits, 1.0), "s", Target::AtMost(2.0));
}
