//! Releases the holds of rules that this firesteel once ran and runs no more. Nothing else would ever drop them.
//!
//! What is left to release is saved with the last good bundle, so that a restart carries on. A pack that was disabled
//! all along never gets here, since another firesteel may serve it.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use crate::bundle::Rule;
use crate::data::{Kind, Scope, Tree};
use crate::reconcile::{ApiError, Failure, Reconciler, backoff};
use crate::runtime::last_good::HeldKind;
use crate::runtime::{RealCluster, gate, holds};

const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

pub struct Retired {
    kinds: Vec<HeldKind>,
    /// While one of these is alive, a pass that began under it may still create a held child.
    reconcilers: Vec<Weak<Reconciler>>,
    due: Instant,
    /// How many attempts have been made since a kind was last added.
    attempts: u32,
    /// The last error that was logged, so that it is not logged at every attempt.
    error: Option<String>,
}

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    List(#[from] ApiError),
    #[error("{object}: {failure}")]
    Release { object: String, failure: Failure },
}

impl Retired {
    pub fn new() -> Retired {
        Retired { kinds: Vec::new(), reconcilers: Vec::new(), due: Instant::now(), attempts: 0, error: None }
    }

    /// Takes over what an earlier process left to release.
    pub fn resume(&mut self, kinds: Vec<HeldKind>) {
        self.kinds = kinds;
    }

    /// Notes the holds that `old` may have placed and `new` will not drop.
    pub fn add(&mut self, old: &Arc<Reconciler>, new: &Reconciler) {
        let count = self.kinds.len();
        for controller in &old.controllers {
            if !held_kinds(&controller.rule).all(|kind| is_served(&kind, new)) && !gate::is_idle(old, controller) {
                self.add_rule(&controller.rule);
            }
        }
        if self.kinds.len() > count {
            self.reconcilers.push(Arc::downgrade(old));
            self.due = Instant::now();
            self.attempts = 0;
        }
    }

    pub fn add_rule(&mut self, rule: &Rule) {
        for kind in held_kinds(rule) {
            if !self.kinds.contains(&kind) {
                self.kinds.push(kind);
            }
        }
    }

    /// Must follow each change of bundle: a rule that runs, or runs again, needs its holds.
    pub fn forget_those_served_by(&mut self, live: &Reconciler) {
        self.kinds.retain(|kind| !is_served(kind, live));
    }

    pub fn unreleased(&self) -> Vec<HeldKind> {
        self.kinds.clone()
    }

    /// Makes one attempt, if one is due. Returns whether some kind now has no holds left.
    pub async fn release_if_due(&mut self, cluster: &RealCluster, scope: &Scope) -> bool {
        if self.kinds.is_empty() || Instant::now() < self.due {
            return false;
        }
        self.reconcilers.retain(|reconciler| reconciler.strong_count() > 0);
        let count = self.kinds.len();
        let mut first_error = None;
        for kind in std::mem::take(&mut self.kinds) {
            let result = release_all(cluster, scope, &kind).await;
            if result.is_err() || !self.reconcilers.is_empty() {
                self.kinds.push(kind);
            }
            first_error = first_error.or(result.err().map(|error| error.to_string()));
        }
        if self.kinds.is_empty() {
            tracing::info!("holds released");
        } else if let Some(error) = first_error.as_ref().filter(|_| first_error != self.error) {
            tracing::warn!(error, "cannot release the holds of a rule that is gone");
        }
        self.error = first_error;
        self.attempts += 1;
        self.due = Instant::now() + backoff::exponential(SHORTEST_PAUSE, self.attempts, LONGEST_PAUSE);
        self.kinds.len() < count
    }
}

fn held_kinds(rule: &Rule) -> impl Iterator<Item = HeldKind> {
    let held = rule.children.iter().filter(|child| child.hold && child.active);
    held.map(|child| HeldKind::new(&rule.parent.kind, &child.watch.kind))
}

fn is_served(kind: &HeldKind, reconciler: &Reconciler) -> bool {
    gate::has_rule_for(reconciler, &kind.parent(), &kind.child())
}

/// Goes on after an error, so that one namespace or object holds up no other. Returns the first error.
async fn release_all(cluster: &RealCluster, scope: &Scope, kind: &HeldKind) -> Result<(), Error> {
    let (parent, child) = (kind.parent(), kind.child());
    // A child with no owner has been orphaned, so nobody is waiting for its outcome.
    let is_ours =
        |object: &Tree| object.owners().is_empty() || object.owners().iter().any(|owner| parent.covers(owner));
    let mut result = Ok(());
    for namespaces in holds::served_namespaces(&cluster.api, scope).await? {
        match holds::held(&cluster.api, &child, &namespaces).await {
            Ok(held) => {
                for object in held.into_iter().filter(is_ours) {
                    result = result.and(release(cluster, &child, object).await);
                }
            }
            Err(error) => result = result.and(Err(error.into())),
        }
    }
    result
}

async fn release(cluster: &RealCluster, kind: &Kind, object: Tree) -> Result<(), Error> {
    let (title, cluster, kind) = (object.title(), cluster.clone(), kind.clone());
    let released = tokio::task::spawn_blocking(move || holds::release(&cluster, &kind, object));
    released.await.expect("a write does not panic").map_err(|failure| Error::Release { object: title, failure })
}
