//! The threads that run passes.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use parking_lot::RwLock;

use super::RealCluster;
use super::events::Events;
use super::queue::{Queue, Sequel};
use crate::reconcile::{Failure, Key, Outcome, Reconciler, Verdict};
use crate::script::{Diagnostic, STACK_BYTES, Source};

/// Timers run on the monotonic clock. Looking again now and then keeps them true to the wall clock.
const LONGEST_ALARM: Duration = Duration::from_secs(3600);

pub struct Workers {
    pub cluster: RealCluster,
    pub queue: Arc<Queue>,
    pub events: Events,
    pub live: RwLock<Option<Arc<Reconciler>>>,
}

impl Workers {
    pub fn start(self: &Arc<Self>, count: usize) -> std::io::Result<()> {
        let queue = self.queue.clone();
        thread::Builder::new().name("timers".into()).spawn(move || queue.run_timers())?;
        for _ in 0..count {
            let workers = self.clone();
            thread::Builder::new().name("worker".into()).stack_size(STACK_BYTES).spawn(move || workers.work())?;
        }
        Ok(())
    }

    fn work(&self) {
        let telemetry = &self.cluster.api.telemetry;
        while let Some(mut job) = self.queue.take() {
            let started = Instant::now();
            let reconciler = self.live.read().clone().expect("workers start once a bundle is live");
            let key = &job.key;
            let pass = AssertUnwindSafe(|| reconciler.pass(key, &mut job.memory, &self.cluster, Timestamp::now()));
            let mut outcome = catch_unwind(pass).unwrap_or_else(|_| Outcome {
                verdict: Verdict::Failed(Diagnostic::in_file("", "firesteel itself failed; please report this")),
                again: Some(Duration::from_secs(60)),
                ..Outcome::default()
            });

            telemetry.wait_seconds.observe(job.waited.as_secs_f64());
            telemetry.pass_seconds.with_label_values(&[&key.rule]).observe(started.elapsed().as_secs_f64());
            telemetry.passes.with_label_values(&[&key.rule, log(key, &outcome)]).inc();
            telemetry.packs.lock().record(&reconciler, key, &outcome);
            outcome.events.drain(..).for_each(|event| self.events.send(event));

            let delay = |at: Timestamp| {
                Duration::try_from(at.duration_since(Timestamp::now())).unwrap_or_default().min(LONGEST_ALARM)
            };
            let sequel = Sequel {
                again: outcome.again,
                alarm: outcome.wake_at.map(|at| at.map(delay)),
                status_changed: outcome.status_changed,
                forget: matches!(outcome.verdict, Verdict::Absent),
            };
            self.queue.finish(job, sequel, Instant::now());
        }
    }
}

/// Gives the pass's result, for the metrics.
fn log(key: &Key, outcome: &Outcome) -> &'static str {
    let (rule, object) = (&*key.rule, format_args!("{}/{}", key.namespace, key.name));
    for event in &outcome.events {
        tracing::info!(rule, %object, reason = event["reason"].str(), text = event["message"].str(), "event");
    }
    match &outcome.verdict {
        Verdict::Failed(error) => {
            tracing::error!(rule, %object, %error, "pass failed");
            return "error";
        }
        Verdict::Interrupted(Failure::Forbidden(error)) => tracing::error!(rule, %object, %error, "missing rights"),
        Verdict::Interrupted(error) => tracing::warn!(rule, %object, %error, "pass will be retried"),
        Verdict::Waiting(reason) => tracing::debug!(rule, %object, reason, "waiting"),
        Verdict::Stale => tracing::debug!(rule, %object, "the cache was behind"),
        Verdict::Done | Verdict::Absent => {
            let mut result = "ok";
            for refusal in &outcome.refusals {
                if refusal.source == Source::PolicyBug {
                    tracing::error!(rule, %object, error = refusal.message, "pass failed");
                    return "error";
                }
                tracing::info!(rule, %object, reason = refusal.message, "refused");
                result = "refused";
            }
            tracing::debug!(rule, %object, wrote = outcome.wrote, "pass done");
            return result;
        }
    }
    "retry"
}
