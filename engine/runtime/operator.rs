//! The life of `firesteel run`: serve the probes, become leader, reconcile, stop cleanly.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use http::StatusCode;
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::{sleep, timeout};

use super::events::Events;
use super::last_good::LastGood;
use super::lease::Lease;
use super::supervisor::Supervisor;
use super::workers::Workers;
use super::{CrdPolicy, Election, RealCluster, server};
use crate::bundle::{Bundle, Override};
use crate::reconcile::{Availability, Scope};

/// For the passes and events under way at a stop. Cutting them short would be safe, only untidy.
const GRACE: Duration = Duration::from_secs(2);

pub struct Options {
    pub folders: Vec<PathBuf>,
    pub overrides: Vec<Override>,
    /// With no folders, the only bundle that there will be.
    pub built_in: Option<Arc<Bundle>>,
    pub scope: Scope,
    pub election: Option<Election>,
    pub last_good: Option<LastGood>,
    pub crds: CrdPolicy,
    pub workers: usize,
    pub probe_address: String,
    pub metrics_address: String,
    pub metrics_path: String,
}

pub enum Stopped {
    OnRequest,
    LeaseLost,
    CannotStart(String),
}

pub async fn run(cluster: RealCluster, options: &Options) -> std::io::Result<Stopped> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let api = cluster.api.clone();
    let workers = Arc::new(Workers { cluster, queue: Arc::default(), events: Events::new(&api), live: None.into() });
    let elects = Arc::new(AtomicBool::new(false));
    serve(options, &workers, &elects).await?;

    let mut supervisor = Supervisor::new(options, &workers);
    let mut lease = options.election.as_ref().map(|election| Lease::new(&api, election));
    let life = async {
        if let Some(lease) = &mut lease {
            if let Err(error) = supervisor.preflight().await {
                return Stopped::CannotStart(error);
            }
            elects.store(true, Ordering::Relaxed);
            lease.acquire().await;
        }
        let lost = async {
            match &mut lease {
                Some(lease) => lease.keep().await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            () = lost => Stopped::LeaseLost,
            error = lead(&mut supervisor, &workers, options.workers) => Stopped::CannotStart(error),
        }
    };
    let stopped = tokio::select! {
        stopped = life => stopped,
        _ = terminate.recv() => Stopped::OnRequest,
        _ = interrupt.recv() => Stopped::OnRequest,
    };

    workers.queue.close();
    if matches!(stopped, Stopped::LeaseLost) {
        return Ok(stopped);
    }
    let idle = async {
        while workers.queue.is_busy() || workers.events.is_busy() {
            sleep(Duration::from_millis(10)).await;
        }
    };
    let _ = timeout(GRACE, idle).await;
    if let Some(lease) = lease.filter(|_| api.may_write())
        && !matches!(timeout(GRACE, lease.release()).await, Ok(Ok(())))
    {
        tracing::warn!("cannot release the lease; it will expire");
    }
    Ok(stopped)
}

/// Ends only with the reason why it cannot start.
async fn lead(supervisor: &mut Supervisor<'_>, workers: &Arc<Workers>, count: usize) -> String {
    workers.cluster.api.telemetry.leader.set(1);
    if let Err(error) = supervisor.start().await.and_then(|()| workers.start(count).map_err(|error| error.to_string()))
    {
        return error;
    }
    tracing::info!("ready");
    match supervisor.supervise().await {}
}

/// `elects` is set once this process is fit to lead. As a standby it counts as ready, or a rollout would never go on.
async fn serve(options: &Options, workers: &Arc<Workers>, elects: &Arc<AtomicBool>) -> std::io::Result<()> {
    let not_found = || (StatusCode::NOT_FOUND, "not found\n".to_owned());
    let (probed, elects) = (workers.clone(), elects.clone());
    let unready = move || match &*probed.live.read() {
        None => (!elects.load(Ordering::Relaxed)).then(|| "the caches have not synced".to_owned()),
        Some(live) => live.stores.values().find_map(|store| match store.availability("") {
            Availability::Denied(why) if !store.watch.optional => Some(why),
            _ => None,
        }),
    };
    let probes = move |path: &str| match (path, unready()) {
        ("/healthz", _) | ("/readyz", None) => (StatusCode::OK, "ok\n".to_owned()),
        ("/readyz", Some(why)) => (StatusCode::SERVICE_UNAVAILABLE, why + "\n"),
        _ => not_found(),
    };
    server::serve("probes", &options.probe_address, probes).await?;

    let (workers, endpoint) = (workers.clone(), options.metrics_path.clone());
    let metrics = move |path: &str| {
        let live = workers.live.read().clone();
        if path == endpoint {
            (StatusCode::OK, workers.cluster.api.telemetry.scrape(live.as_deref(), workers.queue.depth()))
        } else {
            not_found()
        }
    };
    server::serve("metrics", &options.metrics_address, metrics).await
}
