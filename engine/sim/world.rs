//! The in-memory cluster with firesteel running on it, one pass at a time.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::sync::Arc;

use jiff::Timestamp;

use super::cluster::{MemoryCluster, id, is_finished_pod};
use super::fault::{Fault, Injection};
use crate::bundle::{Bundle, Tie};
use crate::data::{APPLIED, Kind, Tree};
use crate::reconcile::{
    Cluster, Failure, Key, Memory, Outcome, PackMetrics, Reconciler, Scope, Standing, Store, Stream, Verdict, Wake,
    Write,
};
use crate::script::Diagnostic;

/// For one object, with nothing happening in between.
const MAX_PASSES: usize = 100;

/// One pass.
pub struct Record {
    pub key: Key,
    pub writes: Vec<Written>,
    pub outcome: Outcome,
}

/// One write that a pass tried.
pub struct Written {
    pub verb: &'static str,
    /// The manifest, or the object as the pass saw it.
    pub subject: Tree,
    /// Null where the object did not exist.
    pub before: Tree,
    pub after: Tree,
    pub failure: Option<Failure>,
    pub fault: Option<Injection>,
}

impl Written {
    pub fn is_creation(&self) -> bool {
        self.before.is_null() && !self.after.is_null()
    }
}

pub struct World {
    pub cluster: MemoryCluster,
    pub reconciler: Reconciler,
    pub records: Vec<Record>,
    pub metrics: PackMetrics,
    pub injections: Vec<Injection>,
    /// Pods that a fault has deleted.
    pub collected: Vec<Tree>,
    memories: HashMap<Key, Memory>,
    dirty: VecDeque<Key>,
    timers: BTreeMap<Key, Timestamp>,
    /// Waiting out a back-off. They are tried whenever something has happened, so that results do not hang on its length.
    parked: BTreeSet<Key>,
    /// How much of the cluster's log the watches have told.
    delivered: usize,
    /// The fault that has slowed the watches, if any.
    delay: Option<Fault>,
    writes: usize,
}

impl World {
    /// With every rule of the bundle, enabled or not.
    pub fn new(bundle: &Arc<Bundle>, now: Timestamp) -> World {
        World::around(Reconciler::new(bundle, bundle.rules(), Scope::default(), |_| None), now)
    }

    pub fn around(reconciler: Reconciler, now: Timestamp) -> World {
        let cluster = MemoryCluster::new(&reconciler.bundle.crds, now);
        let (records, metrics, injections, collected, memories, dirty, timers, parked, delivered, delay, writes) =
            Default::default();
        let world = World {
            cluster,
            reconciler,
            records,
            metrics,
            injections,
            collected,
            memories,
            dirty,
            timers,
            parked,
            delivered,
            delay,
            writes,
        };
        world.stores().iter().for_each(|store| store.set_standing(Standing::full()));
        world
    }

    /// Those that this world fills. A replay borrows its lookups from the live cache.
    fn stores(&self) -> Vec<Arc<Store>> {
        let own = |store: &&Arc<Store>| self.reconciler.subscribes || store.watch.tie != Tie::Lookup;
        self.reconciler.stores.values().filter(own).cloned().collect()
    }

    pub fn writes(&self) -> impl Iterator<Item = &Written> {
        self.records.iter().flat_map(|record| &record.writes)
    }

    /// The first mistake that a rule has made.
    pub fn failure(&self) -> Option<&Diagnostic> {
        self.records.iter().find_map(|record| match &record.outcome.verdict {
            Verdict::Failed(diagnostic) => Some(diagnostic),
            _ => None,
        })
    }

    /// Every event so far. Those with the same name are one.
    pub fn events(&self) -> Vec<&Tree> {
        let mut names = BTreeSet::new();
        self.records
            .iter()
            .flat_map(|record| &record.outcome.events)
            .filter(|event| names.insert(event.name()))
            .collect()
    }

    /// Swaps the bundle, with new watches.
    pub fn reload(&mut self, bundle: &Arc<Bundle>) {
        let fresh = Reconciler::new(bundle, bundle.rules(), Scope::default(), |_| None);
        let old = std::mem::replace(&mut self.reconciler, fresh);
        (self.reconciler.explains, self.reconciler.memo) = (old.explains, old.memo);
        self.stores().iter().for_each(|store| store.set_standing(Standing::full()));
        self.relist();
    }

    /// Forgets all that firesteel keeps in memory.
    pub fn restart(&mut self) {
        (self.memories, self.dirty, self.timers, self.parked, self.metrics) = Default::default();
        self.reload(&self.reconciler.bundle.clone());
    }

    fn wake(&mut self, mut wakes: Vec<Wake>) {
        wakes.sort_by(|a, b| a.key.cmp(&b.key));
        wakes.into_iter().for_each(|wake| self.enqueue(wake.key));
    }

    fn enqueue(&mut self, key: Key) {
        if !self.dirty.contains(&key) {
            self.dirty.push_back(key);
        }
    }

    fn list(store: &Store, objects: &[&Tree], version: u64) -> Vec<Wake> {
        let list = |(at, selector): (usize, &crate::data::Selector)| {
            let objects = objects
                .iter()
                .filter(|object| store.watch.kind.covers(object) && selector.matches(object.meta("labels")));
            store.listed(&stream(at), objects.map(|object| store.item(object)).collect(), version)
        };
        store.watch.selectors.iter().enumerate().flat_map(list).collect()
    }

    fn relist(&mut self) {
        self.delivered = self.cluster.log.len();
        let objects: Vec<_> = self.cluster.objects.values().collect();
        let wakes =
            self.stores().iter().flat_map(|store| World::list(store, &objects, self.delivered as u64)).collect();
        self.wake(wakes);
    }

    fn deliver(&mut self) {
        if self.delivered == self.cluster.log.len() {
            return;
        }
        let mut wakes = Vec::new();
        for store in self.stores() {
            for (object, ended) in
                self.cluster.log[self.delivered..].iter().filter(|(object, _)| store.watch.kind.covers(object))
            {
                for (at, selector) in store.watch.selectors.iter().enumerate() {
                    wakes.extend(store.seen(&stream(at), object, *ended || !selector.matches(object.meta("labels"))));
                }
            }
        }
        self.delivered = self.cluster.log.len();
        self.wake(wakes);
    }

    fn restart_with_stale_parents(&mut self) {
        (self.memories, self.dirty, self.timers, self.parked) = Default::default();
        let bundle = self.reconciler.bundle.clone();
        self.reload(&bundle);
        let mut first = BTreeMap::new();
        for (object, _) in
            self.cluster.log.iter().filter(|(object, _)| {
                self.cluster.objects.get(&id(object)).is_some_and(|live| live.uid() == object.uid())
            })
        {
            first.entry(id(object)).or_insert(object);
        }
        for bound in &self.reconciler.rules {
            World::list(&bound.parents, &[], u64::MAX);
            World::list(&bound.parents, &first.values().copied().collect::<Vec<_>>(), 0);
        }
        (self.delay, self.delivered) = (Some(Fault::Relist), 0);
    }

    /// Runs passes until nothing changes.
    pub fn settle(&mut self) -> Result<(), String> {
        let mut passes: HashMap<Key, usize> = HashMap::new();
        let mut retry = true;
        loop {
            match self.delay {
                Some(_) if !self.dirty.is_empty() || self.delivered == self.cluster.log.len() => {}
                Some(fault) => {
                    if fault == Fault::Relist {
                        self.relist()
                    } else {
                        self.deliver()
                    }
                    retry = true;
                }
                None => self.deliver(),
            }
            if self.dirty.is_empty() && std::mem::take(&mut retry) {
                std::mem::take(&mut self.parked).into_iter().for_each(|key| self.enqueue(key));
            }
            let Some(key) = self.dirty.pop_front() else { return Ok(()) };
            if *passes.entry(key.clone()).and_modify(|count| *count += 1).or_default() > MAX_PASSES {
                let last = self
                    .writes()
                    .last()
                    .map(|write| format!("; the last write was: {} {}", write.verb, write.subject.title()));
                return Err(format!(
                    "{} does not settle on {}/{}{}",
                    key.rule,
                    key.namespace,
                    key.name,
                    last.unwrap_or_default()
                ));
            }
            self.pass(key);
        }
    }

    /// Moves the clock, stopping at each timer on the way if firesteel is `running`.
    pub fn advance(&mut self, until: Timestamp, running: bool) -> Result<(), String> {
        while running && self.cluster.now < until {
            let deadlines = self.cluster.lingering().into_iter().map(|(deadline, _)| deadline);
            let now = deadlines.chain(self.timers.values().copied()).fold(until, Timestamp::min).max(self.cluster.now);
            self.cluster.now = now;
            self.cluster.end_grace_periods();
            let due: Vec<_> = self.timers.extract_if(.., |_, at| *at <= now).collect();
            due.into_iter().for_each(|(key, _)| self.enqueue(key));
            self.settle()?;
        }
        self.cluster.now = until;
        self.cluster.end_grace_periods();
        Ok(())
    }

    fn pass(&mut self, key: Key) {
        let now = self.cluster.now;
        let link = Link {
            cluster: &mut self.cluster,
            injections: &self.injections,
            count: &mut self.writes,
            writes: Vec::new(),
            dead: false,
        };
        let link = RefCell::new(link);
        let outcome = self.reconciler.pass(&key, self.memories.entry(key.clone()).or_default(), &link, now);
        let writes = link.into_inner().writes;

        self.metrics.record(&self.reconciler, &key, &outcome);
        match outcome.wake_at {
            Some(Some(at)) => drop(self.timers.insert(key.clone(), at)),
            Some(None) => drop(self.timers.remove(&key)),
            None => {}
        }
        self.parked.remove(&key);
        match (outcome.again, &outcome.verdict) {
            (None, _) => {}
            (Some(pause), verdict)
                if pause.is_zero() || matches!(verdict, Verdict::Stale | Verdict::Interrupted(Failure::Passing(_))) =>
            {
                self.enqueue(key.clone());
            }
            (Some(_), _) => drop(self.parked.insert(key.clone())),
        }
        for injection in writes.iter().filter_map(|write| write.fault) {
            self.suffer(injection.fault);
        }
        self.records.push(Record { key, writes, outcome });
    }

    fn suffer(&mut self, fault: Fault) {
        match fault {
            Fault::CrashBefore | Fault::CrashAfter => self.restart(),
            Fault::LostReply | Fault::PassingError => {}
            Fault::Lag | Fault::Relist => self.delay = Some(fault),
            Fault::StaleParents => self.restart_with_stale_parents(),
            Fault::Reload => self.reload(&self.reconciler.bundle.clone()),
            Fault::Collect => {
                // An applied pod is meant to come back, and an observed one has no hold to keep it.
                let is_parent =
                    |owner: &Tree| self.reconciler.rules.iter().any(|bound| bound.rule.parent.kind.covers(owner));
                let ran_once = |pod: &&Tree| {
                    is_finished_pod(pod)
                        && pod.owners().iter().any(is_parent)
                        && pod.meta("annotations")[APPLIED].is_null()
                };
                for pod in self.cluster.objects.values().filter(ran_once).cloned().collect::<Vec<_>>() {
                    self.cluster.delete(&pod, None);
                    self.collected.push(pod);
                }
                self.restart();
            }
        }
    }
}

fn stream(selector: usize) -> Stream {
    Stream { namespace: crate::data::intern(""), selector }
}

/// The way from one pass to the cluster, where faults strike.
struct Link<'a> {
    cluster: &'a mut MemoryCluster,
    injections: &'a [Injection],
    count: &'a mut usize,
    writes: Vec<Written>,
    dead: bool,
}

impl Cluster for RefCell<Link<'_>> {
    fn get(&self, kind: &Kind, namespace: &str, name: &str) -> Result<Option<Tree>, Failure> {
        Ok(self.borrow().cluster.get(kind, namespace, name))
    }

    fn write(&self, _: &Kind, write: Write) -> Result<Option<Tree>, Failure> {
        let link = &mut *self.borrow_mut();
        let broken = Failure::Passing("an injected fault".into());
        if link.dead {
            return Err(broken);
        }
        *link.count += 1;
        let injection = link.injections.iter().find(|injection| injection.at == *link.count).copied();
        let strikes = |faults: &[Fault]| injection.is_some_and(|injection| faults.contains(&injection.fault));
        link.dead = strikes(&[Fault::CrashBefore, Fault::CrashAfter, Fault::StaleParents, Fault::Collect]);

        let stored = |cluster: &MemoryCluster| Tree::from(cluster.objects.get(&id(write.object())));
        let before = stored(link.cluster);
        let result = if strikes(&[Fault::CrashBefore, Fault::PassingError, Fault::Collect]) {
            Err(broken.clone())
        } else {
            link.cluster.write(write)
        };
        let failure = result.as_ref().err().cloned();
        link.writes.push(Written {
            verb: write.verb(),
            subject: write.object().clone(),
            before,
            after: stored(link.cluster),
            failure,
            fault: injection,
        });
        if link.dead || strikes(&[Fault::LostReply]) { Err(broken) } else { result }
    }
}
