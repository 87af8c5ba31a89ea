//! Sending work at a rate, and timing its results as a watch reports them.

use std::collections::HashMap;
use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::Value;

use crate::harness::jobs::{self, APPLICATION, DRIVERS};
use crate::harness::{Api, Kind, PATIENCE, Watch, name_of};

/// Threads for sending work that is not itself being measured.
pub const SENDERS: usize = 16;

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// The name of the nth application.
pub fn job(number: usize) -> String {
    format!("job-{number:05}")
}

/// Calls `work` with each number below `count`, as fast as `threads` threads can.
pub fn in_parallel(count: usize, threads: usize, work: impl Fn(usize) + Sync) {
    let next = AtomicUsize::new(0);
    let numbers =
        || std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&number| number < count);
    thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(|| numbers().for_each(&work)))));
}

/// Calls `work` `per_second` times a second, on a schedule that a slow call does not shift.
pub fn at_rate(count: usize, per_second: f64, work: impl Fn(usize) + Sync) {
    let start = Instant::now();
    in_parallel(count, 4 * SENDERS, |number| {
        thread::sleep(Duration::from_secs_f64(number as f64 / per_second).saturating_sub(start.elapsed()));
        work(number);
    });
}

pub fn create_jobs(api: &Api, count: usize) {
    in_parallel(count, SENDERS, |number| drop(api.create(APPLICATION, &jobs::application(&job(number)))));
}

/// The value below which this share of the values lies.
pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((share * sorted.len() as f64).ceil() as usize).saturating_sub(1)]
}

/// When each object first met a condition.
pub struct Arrivals {
    what: &'static str,
    times: Arc<Mutex<HashMap<String, Instant>>>,
    _watch: Watch,
}

impl Arrivals {
    /// Applications, by name.
    pub fn of_jobs(api: &Api, what: &'static str, condition: impl Fn(&Value) -> bool + Send + 'static) -> Self {
        Self::start(api, APPLICATION, "", what, move |job| condition(job).then(|| name_of(job).to_owned()))
    }

    /// Driver pods, by their application's name.
    pub fn of_drivers(api: &Api) -> Self {
        Self::start(api, Kind::POD, DRIVERS, "drivers", |pod| Some(jobs::application_of(pod).to_owned()))
    }

    fn start(
        api: &Api,
        kind: Kind,
        selector: &str,
        what: &'static str,
        arrived: impl Fn(&Value) -> Option<String> + Send + 'static,
    ) -> Self {
        let times = Arc::new(Mutex::new(HashMap::new()));
        let sink = times.clone();
        let watch = Watch::start(api, kind, selector, move |_, object| {
            if let Some(name) = arrived(&object) {
                sink.lock().entry(name).or_insert_with(Instant::now);
            }
        });
        Self { what, times, _watch: watch }
    }

    pub fn count(&self) -> usize {
        self.times.lock().len()
    }

    /// Shows progress until `count` have arrived, or none has for a long time. Returns how many are missing.
    pub fn missing_of(&self, count: usize) -> usize {
        let terminal = std::io::stderr().is_terminal();
        let period = Duration::from_secs(if terminal { 1 } else { 20 });
        let (mut seen, mut moved, mut shown) = (0, Instant::now(), Instant::now());
        while seen < count && moved.elapsed() < PATIENCE {
            thread::sleep(Duration::from_millis(20));
            if self.count() > seen {
                (seen, moved) = (self.count(), Instant::now());
            }
            if shown.elapsed() >= period {
                eprint!("    {seen} of {count} {}{}", self.what, if terminal { "\x1b[K\r" } else { "\n" });
                shown = Instant::now();
            }
        }
        if terminal {
            eprint!("\x1b[K");
        }
        count.saturating_sub(seen)
    }

    #[track_caller]
    pub fn wait_for(&self, count: usize) {
        assert_eq!(self.missing_of(count), 0, "gave up waiting for {count} {}", self.what);
    }

    /// The seconds from `start` to each arrival, in order.
    pub fn since(&self, start: Instant) -> Vec<f64> {
        let mut seconds: Vec<_> = self.times.lock().values().map(|time| (*time - start).as_secs_f64()).collect();
        seconds.sort_by(f64::total_cmp);
        seconds
    }
}

/// Times applications from just before their creation until their driver pods exist.
pub struct Stopwatch {
    api: Api,
    drivers: Arrivals,
    started: Mutex<Vec<(String, Instant)>>,
}

impl Stopwatch {
    /// For a namespace with no drivers yet.
    pub fn new(api: &Api) -> Self {
        Self { api: api.clone(), drivers: Arrivals::of_drivers(api), started: Mutex::default() }
    }

    pub fn create(&self, name: &str) -> Value {
        self.started.lock().push((name.to_owned(), Instant::now()));
        self.api.create(APPLICATION, &jobs::application(name))
    }

    /// Creates an application every `period`, from now until `meanwhile` returns.
    pub fn trickle_during<T: Send>(&self, period: Duration, meanwhile: impl FnOnce() -> T + Send) -> T {
        thread::scope(|scope| {
            let other = scope.spawn(meanwhile);
            for number in 0.. {
                self.create(&job(number));
                thread::sleep(period);
                if other.is_finished() {
                    break;
                }
            }
            other.join().expect("the measure goes to its end")
        })
    }

    /// Waits for the drivers, and gives each application's wait in seconds, in the order of creation.
    pub fn waits(self) -> Vec<f64> {
        let started = self.started.into_inner();
        self.drivers.wait_for(started.len());
        let arrived = self.drivers.times.lock();
        started.iter().map(|(name, start)| (arrived[name] - *start).as_secs_f64()).collect()
    }
}
