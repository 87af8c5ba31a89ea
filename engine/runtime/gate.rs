//! What a compiled bundle must pass before it goes live: its own tests, and a replay beside the old one.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;

use crate::bundle::Bundle;
use crate::data::Tree;
use crate::reconcile::{Availability, Bound, Key, Reconciler};
use crate::sim::{Faults, Replay, Suite, replay};

/// Up to this many objects, all are replayed.
const BOUND: usize = 200;
/// Past the bound, this many differently shaped specs still get in.
const SHAPES: usize = 400;
const SECOND_LOOKS: usize = 3;
/// How many deletes and relaunches a rejection lists.
const NAMED_HARMS: usize = 3;

pub fn test(bundle: &Arc<Bundle>) -> Result<(), String> {
    let suite = Suite::collect(bundle, false).map_err(|invalid| invalid.to_string())?;
    let failure = Mutex::new(None);
    suite.run(&Faults::None, 1, |scenario, result| {
        if let Err(error) = result {
            failure.lock().get_or_insert(format!("the test \"{}\" failed: {error}", scenario.name));
        }
    });
    failure.into_inner().map_or(Ok(()), Err)
}

pub fn compare(old: &Reconciler, new: &Reconciler) -> Result<(), String> {
    for namespace in [""].into_iter().chain(new.scope.namespaces.iter().map(String::as_str)) {
        no_rule_stops(old, new, namespace)?;
    }
    let now = Timestamp::now();
    let (mut harms, mut refusals) = (Vec::new(), Vec::new());
    for (key, parent) in sample(new) {
        for as_new in [false, true] {
            let after = replay(new, &key, as_new, now);
            let refusal = after.refusals.first().filter(|_| as_new);
            refusals.extend(refusal.map(|refusal| format!("{}: {}", parent.title(), refusal.message)));
            let mut found = objection(old, &key, &parent, as_new, now, &after);
            // The cache moves on between two replays, so the old bundle may just have done what only the new one
            // seemed to do. A real difference is still there a moment later.
            for _ in 0..SECOND_LOOKS {
                if found.is_some() && harms.len() < NAMED_HARMS {
                    std::thread::sleep(Duration::from_millis(20));
                    let again = objection(old, &key, &parent, as_new, now, &replay(new, &key, as_new, now));
                    found.take_if(|found| Some(&*found) != again.as_ref());
                }
            }
            match found {
                Some(Objection::Failure(failure)) => return Err(failure),
                Some(Objection::Harm(harm)) => harms.push(harm),
                None => {}
            }
        }
    }
    if let Some(first) = refusals.first() {
        tracing::warn!(
            digest = new.bundle.digest,
            count = refusals.len(),
            first,
            "the bundle would refuse these objects if they were new"
        );
    }
    if harms.is_empty() || new.bundle.is_approved() {
        return Ok(());
    }
    let more =
        if harms.len() > NAMED_HARMS { format!(", and {} more", harms.len() - NAMED_HARMS) } else { String::new() };
    harms.truncate(NAMED_HARMS);
    Err(format!(
        "it would {}{more}; to accept that, put {} in the bundle's file `approved`",
        harms.join(", "),
        new.bundle.digest
    ))
}

/// For want of a kind or a right that only the new bundle needs.
fn no_rule_stops(old: &Reconciler, new: &Reconciler, namespace: &str) -> Result<(), String> {
    let runs = |bound: &&Arc<Bound>| old.bound(&bound.rule.id).is_some_and(|bound| old.is_ready(bound, namespace));
    for bound in new.rules.iter().filter(runs) {
        for store in new.stores_of(bound).filter(|store| !store.is_usable(namespace)) {
            if let Availability::Missing(why) | Availability::Denied(why) = store.availability(namespace) {
                return Err(format!("{} would stop: {why}", bound.rule.id));
            }
        }
    }
    Ok(())
}

#[derive(PartialEq)]
enum Objection {
    Failure(String),
    /// One that the site can approve.
    Harm(String),
}

/// What is wrong with the new bundle's replay, `after`, that is not wrong with the old one's.
fn objection(
    old: &Reconciler,
    key: &Key,
    parent: &Tree,
    as_new: bool,
    now: Timestamp,
    after: &Replay,
) -> Option<Objection> {
    let disturbs = !as_new && after.writes.iter().any(|write| write.verb == "delete" || write.is_creation());
    if after.failure.is_none() && !disturbs {
        return None;
    }
    let before = replay(old, key, as_new, now);
    if let (Some(failure), None) = (&after.failure, &before.failure) {
        let how = if as_new { ", taken as new" } else { "" };
        return Some(Objection::Failure(format!("{failure} (on {}{how})", parent.title())));
    }
    // What was failing or refused has been waiting for this very change.
    let was_served = old.bound(&key.rule).is_some() && before.failure.is_none() && before.refusals.is_empty();
    harm(parent, &before, after, was_served).filter(|_| disturbs).map(Objection::Harm)
}

/// A delete or a relaunch that only the new bundle makes.
fn harm(parent: &Tree, before: &Replay, after: &Replay, was_served: bool) -> Option<String> {
    let deletes = |replay: &Replay, uid: &str| {
        replay.writes.iter().any(|write| write.verb == "delete" && write.subject.uid() == uid)
    };
    let launches = |replay: &Replay| {
        replay.writes.iter().find(|write| write.is_creation() && write.after.is_held()).map(|write| write.after.title())
    };
    let doomed = after.writes.iter().find(|write| write.verb == "delete" && !deletes(before, write.subject.uid()));
    let relaunched =
        launches(after).filter(|_| was_served && launches(before).is_none() && !parent["status"].is_empty());
    doomed
        .map(|write| format!("delete {}", write.subject.title()))
        .or(relaunched.map(|child| format!("relaunch {} as {child}", parent.title())))
}

/// Every parent or, past the bound, enough to cover each rule's states and namespaces, and many shapes of spec.
fn sample(reconciler: &Reconciler) -> Vec<(Key, Tree)> {
    let (mut chosen, mut others) = (Vec::new(), Vec::new());
    let (mut states, mut namespaces, mut shapes) = (HashSet::new(), HashSet::new(), HashSet::new());
    for bound in &reconciler.rules {
        for key in bound.parents.keys() {
            let Some(parent) = bound.parents.get(&key.namespace, &key.name) else { continue };
            let (mut state, mut shape) = (key.rule.to_string(), key.rule.to_string());
            outline(&parent["status"], &mut |field, value| {
                if ["state", "phase", "type", "status"].contains(&field) {
                    state += value.str();
                }
            });
            outline(&parent.without("status"), &mut |field, _| shape += field);
            let is_novel = states.insert(state) | namespaces.insert((key.rule.clone(), key.namespace.clone()));
            if is_novel | (shapes.len() < SHAPES && shapes.insert(shape)) { &mut chosen } else { &mut others }
                .push((key, parent));
        }
    }
    let room = BOUND.saturating_sub(chosen.len());
    let stride = (others.len() / room.max(1)).max(1);
    chosen.extend(others.into_iter().step_by(stride).take(room));
    chosen
}

fn outline(value: &Tree, visit: &mut impl FnMut(&str, &Tree)) {
    for (field, inner) in value.entries() {
        visit(field, inner);
        outline(inner, visit);
    }
    value.items().iter().for_each(|item| outline(item, visit));
}
