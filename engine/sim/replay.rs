//! What a bundle would do to one live object, worked out on a copy of it and all that is tied to it.

use jiff::Timestamp;

use super::{World, Written};
use crate::bundle::Tie;
use crate::data::Tree;
use crate::reconcile::{Key, Reconciler};
use crate::script::{Refusal, Source};

#[derive(Default)]
pub struct Replay {
    /// A mistake in the bundle: a script's error, a policy's bug, an invalid child, or passes without end.
    pub failure: Option<String>,
    /// The deliberate ones.
    pub refusals: Vec<Refusal>,
    pub writes: Vec<Written>,
}

/// With `as_new`, the parent is taken as just created: no status, and no children.
pub fn replay(live: &Reconciler, key: &Key, as_new: bool, now: Timestamp) -> Replay {
    let Some(bound) = live.bound(&key.rule).filter(|bound| live.is_ready(bound, &key.namespace)) else {
        return Replay::default();
    };
    let Some(parent) = bound.parents.get(&key.namespace, &key.name) else { return Replay::default() };
    let borrowed = |watch: &_| live.stores.get(watch).filter(|store| store.watch.tie == Tie::Lookup).cloned();
    let mut reconciler = Reconciler::new(&live.bundle, [&bound.rule].into_iter(), live.scope.clone(), borrowed);
    reconciler.subscribes = false;
    let mut world = World::around(reconciler, now);
    for (watch, store) in world.reconciler.stores.iter().filter(|(watch, _)| watch.tie != Tie::Lookup) {
        store.set_watch_state(live.stores[watch].watch_state());
    }

    if as_new {
        world.cluster.insert(
            &parent.without("status").with_meta("deletionTimestamp", Tree::Null).with_meta("creationTimestamp", now),
        );
    } else {
        world.cluster.insert(&parent);
        // Where one object is both, the child has more of its fields, so it goes in last.
        for object in bound.observed.iter().chain(&bound.children).flat_map(|store| store.tied_to(key)) {
            world.cluster.insert(&object);
        }
    }
    let unsettled = world.settle().err();
    let failure = world.failure().map(ToString::to_string);
    let mut refusals: Vec<_> = world.records.iter().flat_map(|record| record.outcome.refusals.clone()).collect();
    refusals.dedup();
    let bug = refusals.iter().find(|refusal| refusal.source == Source::PolicyBug).map(|bug| bug.message.clone());
    refusals.retain(|refusal| matches!(refusal.source, Source::Rule | Source::Policy));
    Replay {
        failure: failure.or(bug).or(world.cluster.invalid.first().cloned()).or(unsettled),
        refusals,
        writes: world
            .records
            .into_iter()
            .flat_map(|record| record.writes)
            .filter(|write| write.failure.is_none())
            .collect(),
    }
}
