//! What one pass can read.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::{Bound, Key, Reconciler, Store};
use crate::bundle::Declared;
use crate::data::{Text, Tree, intern, map};
use crate::script::Reads;

/// A store, and the namespace and name that were read from it.
pub type Subscription = (Arc<Store>, (Text, Text));

pub struct Snapshot {
    pub bound: Arc<Bound>,
    pub key: Key,
    /// For each declared kind, what the parent's UID owns, by name.
    pub children: Vec<Vec<Tree>>,
    observed: Vec<OnceLock<Vec<Tree>>>,
    namespaces: Option<Arc<Store>>,
    subscriptions: Option<Mutex<Vec<Subscription>>>,
}

impl Snapshot {
    pub fn new(reconciler: &Reconciler, bound: &Arc<Bound>, key: &Key, children: Vec<Vec<Tree>>) -> Snapshot {
        Snapshot {
            bound: bound.clone(),
            key: key.clone(),
            children,
            observed: vec![OnceLock::new(); bound.observed.len()],
            namespaces: reconciler.namespaces.clone(),
            subscriptions: reconciler.subscribes.then(Mutex::default),
        }
    }

    pub fn observed_at(&self, at: usize) -> &[Tree] {
        self.observed[at].get_or_init(|| self.bound.observed[at].tied_to(&self.key))
    }

    pub fn take_subscriptions(&self) -> Vec<Subscription> {
        self.subscriptions.as_ref().map(|list| std::mem::take(&mut *list.lock())).unwrap_or_default()
    }

    /// Subscribes before the caller reads, so that no change can fall between the two. Gives the namespace to read.
    fn subscribe(&self, store: &Arc<Store>, name: &Text) -> Text {
        let namespace = if store.watch.kind.namespaced { self.key.namespace.clone() } else { intern("") };
        if let Some(subscriptions) = &self.subscriptions {
            store.subscribe((namespace.clone(), name.clone()), &self.key);
            subscriptions.lock().push((store.clone(), (namespace.clone(), name.clone())));
        }
        namespace
    }

    fn lookup(&self, kind: &str) -> Result<&Arc<Store>, String> {
        Ok(&self.bound.lookups[Declared::find(&self.bound.rule.lookups, "lookups", kind)?])
    }
}

impl Reads for Snapshot {
    fn children(&self, kind: &str) -> Result<&[Tree], String> {
        Ok(&self.children[Declared::find(&self.bound.rule.children, "children", kind)?])
    }

    fn observed(&self, name: &str) -> Result<&[Tree], String> {
        Ok(self.observed_at(Declared::find(&self.bound.rule.observes, "observes", name)?))
    }

    fn get(&self, kind: &str, name: &str) -> Result<Tree, String> {
        let (store, name) = (self.lookup(kind)?, name.into());
        Ok(store.get(&self.subscribe(store, &name), &name).into())
    }

    fn list(&self, kind: &str) -> Result<Vec<Tree>, String> {
        let store = self.lookup(kind)?;
        Ok(store.in_namespace(&self.subscribe(store, &intern(""))))
    }

    fn namespace_labels(&self) -> Tree {
        let name = &self.key.namespace;
        let namespace = self.namespaces.as_ref().and_then(|store| store.get(&self.subscribe(store, name), name));
        map! { "kubernetes.io/metadata.name": name }
            .patched(&namespace.unwrap_or_default().meta("labels").with("kubernetes.io/metadata.name", name))
    }
}
