//! One pass over one parent: read the cache, run the rule and policies, carry the plan out, and say when to run again.

mod reporting;
mod requeue;
mod waiting;

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

use super::decide::{Decision, decide};
use super::execute::{Execution, Halt};
use super::snapshot::Snapshot;
use super::writer::Writer;
use super::{Cluster, Controller, Failure, Key, Memory, Outcome, Reconciler, Timer, Verdict, events, holds, takeover};
use crate::data::{Tree, intern};
use crate::script::{Diagnostic, Inputs, Reads};

/// The delay for a timer that is already due when it is set. Without one, the rule would spin.
const OVERDUE_TIMER_DELAY: Duration = Duration::from_secs(1);

impl Reconciler {
    pub fn pass(&self, key: &Key, memory: &mut Memory, cluster: &dyn Cluster, now: Timestamp) -> Outcome {
        memory.unsubscribe(key);
        let Some(controller) = self.controller(&key.rule) else { return Outcome::absent() };
        // `turns` are the policies' queues. After a reload they are counted anew, and `recount` names the current count.
        let turns = self.turns().filter(|_| controller.takes_turns());
        let (recount, wakes) = turns.map(|turns| turns.review(self)).unwrap_or_default();
        let outcome = Outcome { wakes, ..Outcome::default() };
        if !self.can_pass(controller, &key.namespace) {
            return Outcome { verdict: Verdict::Waiting("its kinds are not all listed".into()), ..outcome };
        }
        let writer = Writer::new(cluster);
        let mut pass =
            Pass { reconciler: self, controller, key, memory, writer, now, outcome, place: None, launch_halt: None };
        if let Some(turns) = turns {
            pass.take_place(turns, recount);
        }
        let halt = pass.run().err();
        pass.conclude(halt)
    }
}

struct Pass<'a> {
    reconciler: &'a Reconciler,
    controller: &'a Arc<Controller>,
    key: &'a Key,
    memory: &'a mut Memory,
    writer: Writer<'a>,
    now: Timestamp,
    outcome: Outcome,
    place: Option<waiting::QueuePlace<'a>>,
    /// Why a policy's children could not be written, or a queue cannot answer yet. The rest of the plan was carried
    /// out, and another pass is needed. `defer` and a full queue do not set this, since they have wake-ups of their own.
    launch_halt: Option<Halt>,
}

impl Pass<'_> {
    fn run(&mut self) -> Result<(), Halt> {
        let (controller, key) = (self.controller, self.key);
        self.refresh_unwatched_held_children()?;
        let parent = controller.parents.get(&key.namespace, &key.name);
        let mut children = controller.children_by_owner_name(key);
        holds::release_abandoned(&mut self.writer, controller, key, parent.as_ref(), &children)?;
        // `kubectl delete --cascade=orphan` asks for the children to be left as they are.
        let is_served = |parent: &Tree| !parent.has_finalizer("orphan") && controller.parents.is_usable(&key.namespace);
        let Some(parent) = parent.filter(is_served) else {
            self.outcome = Outcome { wakes: std::mem::take(&mut self.outcome.wakes), ..Outcome::absent() };
            return Ok(());
        };
        self.memory.forget_outdated(&parent, &self.reconciler.bundle.digest);
        if self.writer.wrote {
            // A hold was released above, so `children` is out of date. The next pass follows at once.
            return Ok(());
        }
        self.read_unconfirmed(&parent, &mut children)?;
        self.read_namespace_if_uncached()?;

        let snapshot = self.snapshot(&parent, children);
        self.count_if_running(&parent, &snapshot);
        let result = if !self.is_in_scope(&snapshot) {
            self.outcome.timer = Timer::Cleared;
            self.outcome.samples = Some(Vec::new());
            Ok(())
        } else if takeover::awaits_former_operator(&parent, &controller.rule) {
            takeover::remove_former_finalizers(&mut self.writer, controller, &parent)
        } else if let Some(why) = parent.unreadable() {
            let message = format!("firesteel leaves this object as it is until it can be read: {why}");
            self.set_events(&parent, vec![events::warning("Unreadable", message)]);
            self.outcome.verdict = Verdict::Unreadable(why.into());
            Ok(())
        } else {
            self.evaluate(parent, &snapshot)
        };
        self.memory.subscriptions = snapshot.take_subscriptions();
        result
    }

    fn snapshot(&self, parent: &Tree, children: Vec<Vec<Tree>>) -> Arc<Snapshot> {
        Arc::new(Snapshot::new(self.reconciler, self.controller, self.key, parent, children))
    }

    fn is_in_scope(&self, snapshot: &Snapshot) -> bool {
        self.reconciler.serves_namespace(&self.key.namespace, || snapshot.namespace_labels())
    }

    /// While a watch is broken, held children are read live. A deadline could otherwise end a job that is running well,
    /// because the cache last saw it pending.
    fn refresh_unwatched_held_children(&mut self) -> Result<(), Failure> {
        for (declared, store) in self.controller.rule.children.iter().zip(&self.controller.children) {
            if declared.hold && store.availability(&self.key.namespace).may_be_outdated() {
                for child in store.related_to(self.key) {
                    self.writer.refresh(store, &child)?;
                }
            }
        }
        Ok(())
    }

    /// Reads live the children that the cache may not show, and adds those that exist to `children`.
    fn read_unconfirmed(&mut self, parent: &Tree, children: &mut [Vec<Tree>]) -> Result<(), Failure> {
        let mut still_unconfirmed = Vec::new();
        for (kind_index, name) in &self.memory.unconfirmed {
            let Some(store) = self.controller.children.get(*kind_index) else { continue };
            let live = match self.writer.read(store, parent.namespace(), name) {
                // Trouble with a policy's child must not keep a running job from being tracked.
                Err(_) if self.controller.rule.children[*kind_index].policy.is_some() => {
                    still_unconfirmed.push((*kind_index, name.clone()));
                    continue;
                }
                live => live?,
            };
            let Some(live) = live.filter(|live| live.is_owned_by(parent.uid())) else { continue };
            self.writer.learn(store, &live);
            if !store.keeps(&live) {
                still_unconfirmed.push((*kind_index, name.clone()));
            }
            children[*kind_index].retain(|child| child.name() != live.name());
            children[*kind_index].push(store.watch.cut(&live));
            children[*kind_index].sort_by(|a, b| a.name().cmp(b.name()));
        }
        self.memory.unconfirmed = still_unconfirmed;
        Ok(())
    }

    /// The watch on objects can be ahead of the watch on namespaces. A policy would then see a new namespace with no
    /// labels, so one that is not in the cache is read live.
    fn read_namespace_if_uncached(&mut self) -> Result<(), Failure> {
        let name = &self.key.namespace;
        if let Some(store) = &self.reconciler.namespaces
            && !name.is_empty()
            && store.get(&intern(""), name).is_none()
            && let Some(live) = self.writer.read(store, "", name)?
        {
            self.writer.learn(store, &live);
        }
        Ok(())
    }

    fn inputs(&self, parent: &Tree, snapshot: &Arc<Snapshot>) -> Inputs {
        self.reconciler.inputs(parent, snapshot, self.memory.errors.clone(), self.now)
    }

    fn evaluate(&mut self, parent: Tree, snapshot: &Arc<Snapshot>) -> Result<(), Halt> {
        self.note_that_rule_runs();
        let decision = decide(self.inputs(&parent, snapshot), snapshot, self.reconciler.plan_cache.as_deref());
        // If a script asked for something that the cache could not give, neither its plan nor its error counts.
        if let Some(gap) = snapshot.gap() {
            return Err(Halt::Unavailable(gap.into()));
        }
        let mut decision = match decision {
            Ok(decision) => decision,
            Err(diagnostic) => return self.report_rule_failure(&parent, diagnostic),
        };
        decision.mark_provenance(&self.reconciler.bundle.digest);
        if let Some(admission) = &decision.admission {
            self.launch_halt = self.wait_if_told(&parent, admission, &mut decision.plan, &mut decision.audit);
        }
        self.carry_out(parent, snapshot, decision)
    }

    fn carry_out(&mut self, parent: Tree, snapshot: &Snapshot, decision: Decision) -> Result<(), Halt> {
        let Decision { mut plan, refusals, was_blocked, audit, .. } = decision;
        let mut execution = Execution {
            writer: &mut self.writer,
            snapshot,
            memory: self.memory,
            now: self.now,
            parent,
            children: snapshot.children.clone(),
            confirmed: false,
            recorded: false,
            status_changed: false,
            launch_halt: None,
        };
        let result = execution.run(&plan);
        let Execution { parent, recorded, status_changed, launch_halt, .. } = execution;
        if launch_halt.is_some() {
            self.launch_halt = launch_halt;
            if !plan.launches.is_empty() {
                // Nothing was launched, so the events that go with a launch are not sent.
                plan.rest.events.clear();
            }
        }
        if let Err(Halt::Failed(Failure::Refused { message, .. })) = &result
            && !recorded
        {
            return self.report_rule_failure(
                &parent,
                Diagnostic::in_file(&self.controller.rule.file, format!("the status was refused: {message}")),
            );
        }
        if recorded {
            let mut events = plan.rest.events;
            if was_blocked {
                reporting::add_refusals(&mut events, &refusals);
            }
            events.append(&mut self.report_actions(&audit));
            events.append(&mut self.writer.warnings);
            self.set_events(&parent, events);
            self.outcome.samples = Some(plan.rest.samples);
            self.outcome.status_changed = status_changed;
            self.outcome.timer = match plan.rest.wake_at {
                Some(at) if at > self.now => Timer::At(at),
                Some(_) => Timer::At(self.now + OVERDUE_TIMER_DELAY),
                None => Timer::Cleared,
            };
        }
        self.outcome.refusals = refusals;
        self.outcome.edits = audit.edits;
        result
    }

    /// This is no [`Halt`]: the verdict by itself makes the next pass back off.
    fn report_rule_failure(&mut self, parent: &Tree, diagnostic: Diagnostic) -> Result<(), Halt> {
        self.set_events(parent, vec![events::warning("RuleFailed", diagnostic.to_string())]);
        self.outcome.verdict = Verdict::Failed(diagnostic);
        Ok(())
    }
}
