//! One pass over one object.
//!
//! ```text
//! cache → snapshot → input policies → rule → child policies → guard → ordered writes
//! ```
//!
//! The real cluster and the one in memory share all of it, and differ only behind [`Cluster`].

mod children;
mod cluster;
mod decide;
mod drift;
mod events;
mod execute;
mod guard;
mod holds;
mod memo;
mod memory;
mod metrics;
mod pass;
pub mod safeguard;
mod snapshot;
mod standing;
mod store;

use std::collections::HashMap;
use std::sync::Arc;

pub use cluster::{Cluster, Failure, Write};
pub use memo::Memo;
pub use memory::Memory;
pub use metrics::PackMetrics;
pub use pass::{Outcome, Verdict};
pub use standing::{Availability, Standing};
pub use store::{Store, Stream, Wake};

use crate::bundle::{Bundle, Rule, Watch};
use crate::data::{Selector, Text};

/// One object under one rule. The empty name stands for a namespace's orphans.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub rule: Arc<str>,
    pub namespace: Text,
    pub name: Text,
}

/// The namespaces to serve: those listed, and those selected. With neither, all of them.
#[derive(Clone, Default)]
pub struct Scope {
    pub namespaces: Vec<String>,
    pub selector: Option<Selector>,
}

/// A rule with its stores, in the order in which it declared them.
pub struct Bound {
    pub rule: Arc<Rule>,
    pub parents: Arc<Store>,
    pub children: Vec<Arc<Store>>,
    pub observed: Vec<Arc<Store>>,
    pub lookups: Vec<Arc<Store>>,
}

/// A bundle with the cache that it reads. A pass uses one of these from start to end, so it never mixes two bundles.
pub struct Reconciler {
    pub bundle: Arc<Bundle>,
    pub rules: Vec<Arc<Bound>>,
    /// Those that need filling.
    pub stores: HashMap<Watch, Arc<Store>>,
    namespaces: Option<Arc<Store>>,
    pub scope: Scope,
    /// Whether to note what policies change.
    pub explains: bool,
    /// A replay reads the live lookups, and must not disturb who is waiting on them.
    pub subscribes: bool,
    pub memo: Option<Arc<Memo>>,
}

impl Reconciler {
    /// Serves `rules`, taking a store from `existing` where it has one.
    pub fn new<'a>(
        bundle: &Arc<Bundle>,
        rules: impl Iterator<Item = &'a Arc<Rule>>,
        scope: Scope,
        existing: impl Fn(&Watch) -> Option<Arc<Store>>,
    ) -> Reconciler {
        let mut stores = HashMap::new();
        let mut store = |watch: &Watch, active: bool| {
            let fresh = || Arc::new(Store::new(watch.clone()));
            if active {
                stores.entry(watch.clone()).or_insert_with(|| existing(watch).unwrap_or_else(fresh)).clone()
            } else {
                fresh()
            }
        };
        let namespaces = (scope.selector.is_some() || bundle.scripts.reads_namespace_labels())
            .then(|| store(&Watch::namespaces(), true));
        let bind = |rule: &Arc<Rule>| {
            let parents = store(&rule.parent, true);
            let [children, observed, lookups] = [&rule.children, &rule.observes, &rule.lookups]
                .map(|list| list.iter().map(|declared| store(&declared.watch, declared.active)).collect());
            Arc::new(Bound { rule: rule.clone(), parents, children, observed, lookups })
        };
        let rules = rules.map(bind).collect();
        Reconciler {
            bundle: bundle.clone(),
            rules,
            stores,
            namespaces,
            scope,
            explains: false,
            subscribes: true,
            memo: None,
        }
    }

    pub fn bound(&self, rule: &str) -> Option<&Arc<Bound>> {
        self.rules.iter().find(|bound| *bound.rule.id == *rule)
    }

    /// A rule runs only on a full cache: to it, an object that has not been listed yet would be one that does not exist.
    pub fn is_ready(&self, bound: &Bound, namespace: &str) -> bool {
        self.stores_of(bound).all(|store| store.is_usable(namespace))
    }

    /// Those that a rule reads and that need filling.
    pub fn stores_of<'a>(&'a self, bound: &'a Bound) -> impl Iterator<Item = &'a Arc<Store>> {
        let declared = bound.rule.children.iter().chain(&bound.rule.observes).chain(&bound.rule.lookups);
        let stores = bound.children.iter().chain(&bound.observed).chain(&bound.lookups);
        let active = declared.zip(stores).filter(|(declared, _)| declared.active).map(|(_, store)| store);
        [&bound.parents].into_iter().chain(active).chain(&self.namespaces)
    }
}

impl Bound {
    /// Everything that could have work to do.
    pub fn keys(&self) -> Vec<Key> {
        let mut keys: Vec<_> =
            [&self.parents].into_iter().chain(&self.children).flat_map(|store| store.keys()).collect();
        keys.sort();
        keys.dedup();
        keys
    }
}
