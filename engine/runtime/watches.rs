//! The running watches. They outlive a bundle: a reload starts only those that are new.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch::Sender;
use tokio::task::AbortHandle;

use super::Api;
use super::watch::Follower;
use crate::bundle::{Bundle, Watch};
use crate::data::intern;
use crate::reconcile::{Availability, Reconciler, Scope, Standing, Store, Stream, Wake};

type Waker = Arc<dyn Fn(Vec<Wake>) + Send + Sync>;

pub struct Watches {
    api: Arc<Api>,
    scope: Scope,
    wake: Waker,
    running: HashMap<Watch, (Arc<Store>, AbortHandle)>,
    /// Signals each change in a store's availability.
    pub changes: Sender<()>,
}

impl Watches {
    pub fn new(api: &Arc<Api>, scope: Scope, wake: impl Fn(Vec<Wake>) + Send + Sync + 'static) -> Watches {
        Watches { api: api.clone(), scope, wake: Arc::new(wake), running: HashMap::new(), changes: Sender::new(()) }
    }

    /// A reconciler for the bundle's enabled packs, with its watches started.
    pub fn start(&mut self, bundle: &Arc<Bundle>) -> Arc<Reconciler> {
        let rules = bundle.enabled_packs().flat_map(|pack| &pack.rules);
        let reconciler =
            Reconciler::new(bundle, rules, self.scope.clone(), |watch| Some(self.running.get(watch)?.0.clone()));
        for (watch, store) in &reconciler.stores {
            if !self.running.contains_key(watch) {
                let task = tokio::spawn(fill(
                    self.api.clone(),
                    store.clone(),
                    self.streams(watch),
                    self.wake.clone(),
                    self.changes.clone(),
                ));
                self.running.insert(watch.clone(), (store.clone(), task.abort_handle()));
            }
        }
        reconciler.into()
    }

    fn streams(&self, watch: &Watch) -> Vec<Stream> {
        let everywhere = self.scope.namespaces.is_empty() || self.scope.selector.is_some() || !watch.kind.namespaced;
        let namespaces = if everywhere { &[String::new()] } else { self.scope.namespaces.as_slice() };
        let streams = |namespace: &String| {
            let namespace = intern(namespace);
            (0..watch.selectors.len()).map(move |selector| Stream { namespace: namespace.clone(), selector })
        };
        namespaces.iter().flat_map(streams).collect()
    }

    /// Stops the watches that `reconciler` does not use.
    pub fn keep_only(&mut self, reconciler: &Reconciler) {
        self.running
            .extract_if(|watch, _| !reconciler.stores.contains_key(watch))
            .for_each(|(_, (_, task))| task.abort());
    }

    /// Waits until each store has been listed, or is known not to be listable.
    pub async fn filled(&self, reconciler: &Reconciler) {
        let is_filled = |_: &()| reconciler.stores.values().all(|store| store.standing().is_known());
        // The sender is ours, so the channel cannot close.
        let _ = self.changes.subscribe().wait_for(is_filled).await;
    }
}

async fn fill(api: Arc<Api>, store: Arc<Store>, streams: Vec<Stream>, wake: Waker, changes: Sender<()>) {
    let states = streams.iter().map(|stream| (stream.namespace.clone(), Availability::Filling));
    let states = Mutex::new(states.collect::<Vec<_>>());
    let report = |at: usize, state: Availability| {
        let mut states = states.lock();
        if states[at].1 != state {
            states[at].1 = state;
            store.set_standing(Standing::of_streams(&states));
            changes.send_replace(());
        }
    };
    let follow = |(at, stream)| {
        Follower { api: &api, store: &store, stream, wake: &*wake }.follow(move |state| report(at, state))
    };
    futures::future::join_all(streams.into_iter().enumerate().map(follow)).await;
}
