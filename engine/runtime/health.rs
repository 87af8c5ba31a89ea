//! How the watches are doing: for the readiness probe and the log.

use std::collections::HashSet;
use std::convert::Infallible;
use std::time::Duration;

use super::workers::Workers;
use crate::reconcile::{Availability, Reconciler};

/// How often to look: until the caches have synced, and from then on.
const STARTING: Duration = Duration::from_millis(25);
const RUNNING: Duration = Duration::from_secs(1);

/// Why some rule cannot rely on a kind that it needs.
pub fn unready(live: &Reconciler) -> Option<String> {
    live.stores.values().filter(|store| !store.watch.optional).find_map(|store| match live.troubles(store).first() {
        Some(why) => Some(format!("cannot watch {}: {why}", store.watch.kind)),
        None => (!store.is_known()).then(|| "the caches have not synced".into()),
    })
}

/// What has been said already. A failure's wording varies from try to try, so it is known by its kind alone.
#[derive(PartialEq, Eq, Hash)]
enum Complaint {
    Missing(String),
    Denied(String),
    Failing(String),
}

/// Says when the caches have first synced, and says once what is wrong for as long as it stays wrong.
pub async fn log_changes(workers: &Workers) -> Infallible {
    let (mut said, mut has_synced) = (HashSet::new(), false);
    loop {
        if let Some(live) = workers.live() {
            let is_filled = live.is_filled();
            said = complain(&live, &said);
            if is_filled && !std::mem::replace(&mut has_synced, true) {
                tracing::info!("ready");
            }
        }
        tokio::time::sleep(if has_synced { RUNNING } else { STARTING }).await;
    }
}

fn complain(live: &Reconciler, said: &HashSet<Complaint>) -> HashSet<Complaint> {
    let mut current = HashSet::new();
    for store in live.stores.values() {
        let (kind, optional) = (&store.watch.kind, store.watch.optional);
        for (_, availability) in store.watch_state().streams() {
            let (complaint, error) = match availability {
                Availability::Filling | Availability::Reconnecting | Availability::Full => continue,
                Availability::Missing(why) => (Complaint::Missing(why.clone()), why),
                Availability::Denied(why) => (Complaint::Denied(why.clone()), why),
                Availability::Failing(why) | Availability::Behind(why) => (Complaint::Failing(kind.to_string()), why),
            };
            match complaint {
                _ if said.contains(&complaint) || current.contains(&complaint) => {}
                Complaint::Missing(_) => tracing::info!(%kind, optional, "waiting for kind"),
                Complaint::Denied(_) if optional => tracing::warn!(%kind, optional, error, "missing rights"),
                Complaint::Denied(_) => tracing::error!(%kind, error, "missing rights"),
                Complaint::Failing(_) => tracing::warn!(%kind, optional, error, "cannot watch"),
            }
            current.insert(complaint);
        }
    }
    for complaint in said.difference(&current) {
        if let Complaint::Failing(kind) = complaint {
            tracing::info!(kind, "watching again");
        }
    }
    current
}
