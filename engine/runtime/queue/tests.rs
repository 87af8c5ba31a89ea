use super::*;

/// A queue with a clock of the test's own.
struct Bench {
    queue: Queue,
    now: Instant,
}

impl Bench {
    fn new() -> Bench {
        Bench { queue: Queue::default(), now: Instant::now() }
    }

    fn wake(&self, object: &str, gathered: bool) {
        self.queue.wake(vec![Wake { key: key(object), gathered }], self.now);
    }

    fn next(&self) -> Option<Job> {
        let state = &mut *self.queue.state.lock();
        self.queue.fire(state, self.now);
        self.queue.pop(state, self.now)
    }

    /// Runs all that is due, each pass asking for `sequel`.
    fn drain(&self, sequel: impl Fn() -> Sequel) -> Vec<String> {
        let run = || {
            let job = self.next()?;
            let name = format!("{}/{}", job.key.namespace, job.key.name);
            self.queue.finish(job, sequel(), self.now);
            Some(name)
        };
        std::iter::from_fn(run).collect()
    }
}

fn key(object: &str) -> Key {
    let (namespace, name) = object.split_once('/').unwrap();
    Key { rule: "rule".into(), namespace: namespace.into(), name: name.into() }
}

#[test]
fn namespaces_take_turns_and_an_object_is_queued_once() {
    let bench = Bench::new();
    ["a/1", "a/2", "a/1", "a/3", "b/1"].iter().for_each(|object| bench.wake(object, false));
    assert_eq!(bench.drain(Sequel::default), ["a/1", "b/1", "a/2", "a/3"]);
}

#[test]
fn a_sweep_does_not_hold_up_new_work_in_the_same_namespace() {
    let bench = Bench::new();
    bench.queue.sweep(["a/1", "a/2", "a/3"].map(key).into(), bench.now);
    bench.wake("a/new", false);
    assert_eq!(bench.drain(Sequel::default), ["a/1", "a/new", "a/2", "a/3"]);
}

#[test]
fn an_object_woken_during_its_pass_runs_again_afterwards() {
    let bench = Bench::new();
    bench.wake("a/1", false);
    let job = bench.next().unwrap();
    bench.wake("a/1", false);
    assert!(bench.next().is_none());
    bench.queue.finish(job, Sequel { forget: true, ..Sequel::default() }, bench.now);
    assert_eq!(bench.drain(Sequel::default), ["a/1"]);
}

#[test]
fn steady_observed_changes_give_one_pass_a_second() {
    let mut bench = Bench::new();
    let mut passes = 0;
    for _ in 0..=500 {
        let job = bench.next();
        bench.wake("a/1", true);
        if let Some(job) = job {
            passes += 1;
            bench.queue.finish(
                job,
                Sequel { again: Some(Duration::ZERO), status_changed: true, ..Sequel::default() },
                bench.now,
            );
        }
        bench.now += Duration::from_millis(10);
    }
    assert_eq!(passes, 5);
}

#[test]
fn a_timer_survives_a_pass_that_did_not_get_to_set_it() {
    let mut bench = Bench::new();
    bench.wake("a/1", false);
    bench.drain(|| Sequel { alarm: Some(Some(Duration::from_secs(60))), ..Sequel::default() });
    bench.wake("a/1", false);
    bench.drain(Sequel::default);
    bench.now += Duration::from_secs(59);
    assert!(bench.next().is_none());
    bench.now += Duration::from_secs(1);
    assert_eq!(bench.drain(Sequel::default), ["a/1"]);
}

#[test]
fn an_object_that_wakes_itself_without_end_is_throttled() {
    let mut bench = Bench::new();
    let restless = || Sequel { again: Some(Duration::ZERO), ..Sequel::default() };
    bench.wake("a/1", false);
    assert_eq!(bench.drain(restless).len(), BURST as usize + 1);
    bench.wake("a/1", false);
    assert!(bench.next().is_none());
    bench.now += INTERVAL;
    assert_eq!(bench.drain(restless).len(), 1);
}
