//! A pass from end to end, and what should follow it.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;

use super::decide::{Decision, decide};
use super::execute::{Execution, Halt, Writer};
use super::snapshot::Snapshot;
use super::{Availability, Bound, Cluster, Failure, Key, Memory, Reconciler, events, holds};
use crate::data::{Tree, intern};
use crate::script::{Diagnostic, Edit, Event, Inputs, Reads, Refusal, Sample, Source};

/// The longest pause after trouble that passes, and after an answer that is likely to stay the same.
const PASSING: Duration = Duration::from_secs(20);
const LASTING: Duration = Duration::from_secs(300);
/// A timer that is already due when it is set would otherwise spin.
const OVERDUE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Outcome {
    pub verdict: Verdict,
    pub wrote: bool,
    /// When to run again, however little changes. Zero is at once.
    pub again: Option<Duration>,
    /// The rule's timer: `Some(None)` clears it, and `None` means that the rule did not get to say.
    pub wake_at: Option<Option<Timestamp>>,
    pub events: Vec<Tree>,
    /// `None` if the status that they go with was not stored.
    pub samples: Option<Vec<Sample>>,
    pub status_changed: bool,
    pub refusals: Vec<Refusal>,
    pub edits: Vec<Edit>,
}

#[derive(Debug, Default)]
pub enum Verdict {
    #[default]
    Done,
    /// There is no such parent, or it is not ours to serve. Its memory can go.
    Absent,
    /// The rule's own mistake.
    Failed(Diagnostic),
    /// The cache was behind.
    Stale,
    /// For something to go away, or for the cache to fill.
    Waiting(String),
    Interrupted(Failure),
}

impl Reconciler {
    pub fn pass(&self, key: &Key, memory: &mut Memory, cluster: &dyn Cluster, now: Timestamp) -> Outcome {
        memory.unsubscribe(key);
        let absent =
            Outcome { verdict: Verdict::Absent, wake_at: Some(None), samples: Some(Vec::new()), ..Outcome::default() };
        let Some(bound) = self.bound(&key.rule) else { return absent };
        // A removed CRD takes its objects along, and their children's holds must still be dropped.
        if !self.is_ready(bound, &key.namespace)
            && !matches!(bound.parents.availability(&key.namespace), Availability::Missing(_))
        {
            return Outcome { verdict: Verdict::Waiting("its kinds are not all listed".into()), ..Outcome::default() };
        }
        let mut pass = Pass {
            reconciler: self,
            bound,
            key,
            memory,
            writer: Writer { cluster, wrote: false },
            now,
            outcome: Outcome::default(),
        };
        let result = pass.run();
        if let Ok(false) = result {
            pass.outcome = absent;
        }
        pass.conclude(result.err())
    }
}

struct Pass<'a> {
    reconciler: &'a Reconciler,
    bound: &'a Arc<Bound>,
    key: &'a Key,
    memory: &'a mut Memory,
    writer: Writer<'a>,
    now: Timestamp,
    outcome: Outcome,
}

impl Pass<'_> {
    /// Says whether there was a parent.
    fn run(&mut self) -> Result<bool, Halt> {
        let (bound, key) = (self.bound, self.key);
        let parent = bound.parents.get(&key.namespace, &key.name);
        let mut children: Vec<_> = bound.children.iter().map(|store| store.tied_to(key)).collect();
        holds::release_abandoned(&mut self.writer, bound, key, parent.as_ref(), &children)?;
        // A parent that is orphaning its children wants them left as they are.
        let is_served = |parent: &Tree| !parent.has_finalizer("orphan") && bound.parents.is_usable(&key.namespace);
        let Some(parent) = parent.filter(is_served) else {
            return Ok(false);
        };
        self.memory.attune(&parent, &self.reconciler.bundle.digest);
        if self.writer.wrote {
            return Ok(true);
        }
        children.iter_mut().for_each(|children| children.retain(|child| child.is_owned_by(parent.uid())));
        self.settle_doubts(&parent, &mut children)?;
        self.await_namespace()?;

        let snapshot = Arc::new(Snapshot::new(self.reconciler, bound, key, children));
        let result = if self.is_in_scope(&snapshot) {
            self.evaluate(parent, &snapshot)
        } else {
            (self.outcome.wake_at, self.outcome.samples) = (Some(None), Some(Vec::new()));
            Ok(())
        };
        self.memory.subscriptions = snapshot.take_subscriptions();
        result.map(|()| true)
    }

    fn settle_doubts(&mut self, parent: &Tree, children: &mut [Vec<Tree>]) -> Result<(), Failure> {
        let mut unwatched = Vec::new();
        for (at, name) in &self.memory.doubts {
            let Some(store) = self.bound.children.get(*at) else { continue };
            let live = self.writer.cluster.get(&store.watch.kind, parent.namespace(), name)?;
            let Some(live) = live.filter(|live| live.is_owned_by(parent.uid())) else { continue };
            if !store.learn(&live) {
                unwatched.push((*at, name.clone()));
            }
            children[*at].retain(|child| child.name() != live.name());
            children[*at].push(store.watch.cut(&live));
            children[*at].sort_by(|a, b| a.name().cmp(b.name()));
        }
        self.memory.doubts = unwatched;
        Ok(())
    }

    /// An object can outrun its new namespace through the watches, and a policy would then see no labels.
    fn await_namespace(&self) -> Result<(), Failure> {
        let name = &self.key.namespace;
        if let Some(store) = self
            .reconciler
            .namespaces
            .as_ref()
            .filter(|store| !name.is_empty() && store.get(&intern(""), name).is_none())
            && let Some(live) = self.writer.cluster.get(&store.watch.kind, "", name)?
        {
            store.learn(&live);
        }
        Ok(())
    }

    fn is_in_scope(&self, snapshot: &Snapshot) -> bool {
        let scope = &self.reconciler.scope;
        let listed =
            self.key.namespace.is_empty() || scope.namespaces.iter().any(|namespace| self.key.namespace == *namespace);
        listed || scope.selector.as_ref().is_none_or(|selector| selector.matches(&snapshot.namespace_labels()))
    }

    fn evaluate(&mut self, parent: Tree, snapshot: &Arc<Snapshot>) -> Result<(), Halt> {
        let edits = self.reconciler.explains.then(Arc::<Mutex<_>>::default);
        let inputs = Inputs {
            scripts: self.reconciler.bundle.scripts.clone(),
            object: parent.clone(),
            stored: parent.clone(),
            settings: self.bound.rule.settings.clone(),
            now: self.now,
            errors: self.memory.errors.clone(),
            reads: snapshot.clone(),
            edits: edits.clone(),
        };
        let decision = decide(inputs, snapshot, self.reconciler.memo.as_deref());
        self.outcome.edits = edits.map(|edits| edits.lock().clone()).unwrap_or_default();
        let Decision { plan, refusals, thwarted } = match decision {
            Ok(decision) => decision,
            Err(diagnostic) => return self.fail(&parent, diagnostic),
        };

        let mut execution = Execution {
            writer: &mut self.writer,
            snapshot,
            memory: self.memory,
            parent,
            children: snapshot.children.clone(),
            confirmed: false,
            recorded: false,
            status_changed: false,
            warnings: Vec::new(),
        };
        let result = execution.run(&plan);
        let Execution { parent, recorded, status_changed, warnings, .. } = execution;
        if let Err(Halt::Failed(Failure::Refused { message, .. })) = &result
            && !recorded
        {
            return self.fail(
                &parent,
                Diagnostic::in_file(&self.bound.rule.file, format!("the status was refused: {message}")),
            );
        }
        if recorded {
            let mut events = plan.rest.events;
            for refusal in refusals.iter().filter(|_| thwarted) {
                if !events.iter().any(|event| event.warning && event.message.contains(&refusal.message)) {
                    let reason = if refusal.source == Source::PolicyBug { "PolicyFailed" } else { "Refused" };
                    events.push(events::warning(reason, &refusal.message));
                }
            }
            events.extend(warnings);
            self.announce(&parent, events);
            self.outcome.samples = Some(plan.rest.samples);
            self.outcome.status_changed = status_changed;
            self.outcome.wake_at =
                Some(plan.rest.wake_at.map(|at| if at > self.now { at } else { self.now + OVERDUE }));
        }
        self.outcome.refusals = refusals;
        result
    }

    fn fail(&mut self, parent: &Tree, diagnostic: Diagnostic) -> Result<(), Halt> {
        self.announce(parent, vec![events::warning("RuleFailed", diagnostic.to_string())]);
        self.outcome.verdict = Verdict::Failed(diagnostic);
        Ok(())
    }

    fn announce(&mut self, parent: &Tree, events: Vec<Event>) {
        let fresh = events.iter().filter(|event| !self.memory.events.contains(event));
        self.outcome.events =
            fresh.map(|event| events::manifest(event, parent, &self.bound.rule.component, self.now)).collect();
        // While a refusal is being retried, passes that see it alternate with passes that do not.
        if self.memory.setbacks > 0 && self.memory.events.len() < 32 {
            let known = std::mem::take(&mut self.memory.events);
            self.memory.events = known.into_iter().filter(|event| event.warning && !events.contains(event)).collect();
            self.memory.events.extend(events);
        } else {
            self.memory.events = events;
        }
    }

    fn conclude(self, halt: Option<Halt>) -> Outcome {
        let Pass { memory, writer: Writer { wrote, .. }, mut outcome, .. } = self;
        let at_once = Duration::ZERO;
        outcome.wrote = wrote;
        outcome.again = match halt {
            None if matches!(outcome.verdict, Verdict::Failed(_)) => Some(memory.back_off(LASTING)),
            None if matches!(outcome.verdict, Verdict::Absent) => None,
            // The rule has seen its errors. Without them, it may try again.
            None if !std::mem::take(&mut memory.errors).is_empty() => {
                Some(if wrote { at_once } else { memory.back_off(LASTING) })
            }
            None if wrote => Some(at_once),
            // No watch will tell of a change to a child that the selector misses.
            None if !memory.doubts.is_empty() => Some(Duration::from_secs(5)),
            None => {
                memory.setbacks = 0;
                None
            }
            Some(Halt::Refused(refusal)) => {
                let is_news = !memory.errors.contains(&refusal);
                memory.errors.retain(|error| (&error.kind, &error.name) != (&refusal.kind, &refusal.name));
                memory.errors.push(refusal.clone());
                outcome.refusals.push(refusal);
                Some(if is_news { at_once } else { memory.back_off(LASTING) })
            }
            Some(Halt::Stale) => {
                outcome.verdict = Verdict::Stale;
                let pause = memory.back_off(Duration::from_secs(1));
                Some(if memory.setbacks <= 3 { at_once } else { pause })
            }
            Some(Halt::Wait(reason)) => {
                outcome.verdict = Verdict::Waiting(reason);
                Some(memory.back_off(Duration::from_secs(5)))
            }
            Some(Halt::Failed(failure)) => {
                outcome.verdict = Verdict::Interrupted(failure);
                Some(memory.back_off(PASSING))
            }
        };
        outcome
    }
}
