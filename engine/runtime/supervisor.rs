//! Decides which bundle is live: at the start, and whenever the files change.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::time::{sleep, timeout};

use super::hints::Hints;
use super::workers::Workers;
use super::{Api, CrdPolicy, Options, Watches, crds, gate};
use crate::bundle::{self, Bundle, files};
use crate::reconcile::{ApiError, Reconciler};
use crate::script::{Files, STACK_BYTES};

/// An editor's save takes several steps. The files must read the same twice, this far apart.
const QUIET: Duration = Duration::from_millis(40);
/// The object or the right that stood in a bundle's way may have changed since.
const SECOND_CHANCE: Duration = Duration::from_secs(60);
const LISTING: Duration = Duration::from_secs(60);

/// The files, or why they cannot be read.
type Mounted = Result<Files, String>;

pub struct Supervisor<'a> {
    options: &'a Options,
    api: &'a Arc<Api>,
    workers: &'a Arc<Workers>,
    watches: Watches,
    /// One that was compiled and tested ahead of the start.
    prepared: Option<Arc<Bundle>>,
    /// What was last tried, and when.
    tried: (Mounted, Instant),
    /// When to try to save the live bundle.
    unsaved: Option<Instant>,
}

/// Runs scripts away from the async threads, on a stack that is large enough.
async fn aside<T: Send + 'static>(work: impl FnOnce() -> Result<T, String> + Send + 'static) -> Result<T, String> {
    let (sender, receiver) = tokio::sync::oneshot::channel();
    let thread = std::thread::Builder::new().name("gate".into()).stack_size(STACK_BYTES);
    thread.spawn(move || drop(sender.send(work()))).map_err(|error| error.to_string())?;
    receiver.await.map_err(|_| "firesteel itself failed; please report this")?
}

async fn patiently<T>(request: impl AsyncFn() -> Result<T, ApiError>) -> Result<T, ApiError> {
    loop {
        match request().await {
            Err(error) if error.is_passing() => tracing::warn!(%error, "waiting for the API server"),
            result => return result,
        }
        sleep(Duration::from_secs(1)).await;
    }
}

impl<'a> Supervisor<'a> {
    pub fn new(options: &'a Options, workers: &'a Arc<Workers>) -> Supervisor<'a> {
        let (api, listening) = (&workers.cluster.api, workers.clone());
        let watches = Watches::new(api, options.scope.clone(), move |notice| listening.tell(notice));
        let tried = (Ok(Files::new()), Instant::now());
        Supervisor { options, api, workers, watches, prepared: options.built_in.clone(), tried, unsaved: None }
    }

    fn read(&self) -> Mounted {
        files::read(&self.options.folders).map_err(|mistake| mistake.to_string())
    }

    async fn compile(&mut self, mounted: Mounted, tested: bool) -> Result<Arc<Bundle>, String> {
        if let Some(prepared) = self.prepared.take_if(|prepared| mounted.as_ref() == Ok(&prepared.site)) {
            return Ok(prepared);
        }
        let overrides = self.options.overrides.clone();
        aside(move || {
            let bundle = Arc::new(Bundle::load(mounted?, &overrides).map_err(|invalid| invalid.to_string())?);
            if tested { gate::test(&bundle).map(|()| bundle) } else { Ok(bundle) }
        })
        .await
    }

    async fn last_good(&self) -> Option<Files> {
        let last_good = self.options.last_good.as_ref()?;
        let loaded = patiently(async || last_good.load(self.api).await).await;
        loaded.inspect_err(|error| tracing::warn!(%error, "cannot read the last good bundle")).ok()?
    }

    /// For a standby: fails as [`Supervisor::start`] would, but now and not when it is needed.
    pub async fn preflight(&mut self) -> Result<(), String> {
        match self.compile(self.read(), true).await {
            Err(error) if self.last_good().await.is_none() => return Err(error),
            compiled => self.prepared = compiled.ok(),
        }
        Ok(())
    }

    /// Makes the mounted bundle live or, failing that, the last good one.
    pub async fn start(&mut self) -> Result<(), String> {
        let mounted = self.read();
        self.tried = (mounted.clone(), Instant::now());
        let saved = self.last_good().await;
        let is_known = saved.as_ref() == mounted.as_ref().ok();
        let fallback = match saved.filter(|_| !is_known) {
            Some(saved) => self
                .compile(Ok(saved), false)
                .await
                .inspect_err(|error| tracing::warn!(error, "the last good bundle no longer loads"))
                .ok(),
            None => None,
        };
        let bundle = match &fallback {
            Some(fallback) => fallback.clone(),
            None => self.compile(mounted.clone(), !is_known).await?,
        };
        self.install_crds(&bundle, self.options.crds).await?;
        let reconciler = self.watches.start(&bundle);
        let mut chosen = reconciler.clone();
        if fallback.is_some() {
            self.watches.filled(&reconciler).await;
            match self.admit(mounted, reconciler).await {
                Ok(admitted) => chosen = admitted,
                Err(error) => self.reject(&error),
            }
        }
        self.prepared = None;
        self.swap(chosen).await;
        Ok(())
    }

    async fn install_crds(&self, bundle: &Bundle, policy: CrdPolicy) -> Result<(), String> {
        patiently(async || crds::install(self.api, bundle, policy).await)
            .await
            .map_err(|error| format!("cannot install the CRDs: {error}"))
    }

    /// The gate.
    async fn admit(&mut self, mounted: Mounted, old: Arc<Reconciler>) -> Result<Arc<Reconciler>, String> {
        let bundle = self.compile(mounted, true).await?;
        let new = self.watches.start(&bundle);
        timeout(LISTING, self.watches.filled(&new))
            .await
            .map_err(|_| "its kinds could not be listed within a minute")?;
        let candidate = new.clone();
        let crds_differ = bundle.enabled_packs().any(|pack| {
            !old.bundle.enabled_packs().any(|known| known.name == pack.name)
                || !old.bundle.crds.of_pack(&pack.name).eq(bundle.crds.of_pack(&pack.name))
        });
        aside(move || gate::compare(&old, &candidate)).await?;
        if crds_differ {
            self.install_crds(&bundle, self.options.crds).await?;
        }
        Ok(new)
    }

    fn reject(&self, error: &str) {
        let digest =
            self.tried.0.as_ref().map(|site| bundle::digest(site, &self.options.overrides)).unwrap_or_default();
        tracing::error!(digest, error, "bundle rejected");
        self.api.telemetry.reloads.with_label_values(&["rejected"]).inc();
        self.api.telemetry.rejected.set(1);
    }

    async fn swap(&mut self, new: Arc<Reconciler>) {
        self.workers.go_live(&new);
        self.watches.keep_only(&new);
        self.unsaved = Some(Instant::now());
        self.save(&new).await;
        tracing::info!(digest = new.bundle.digest, "bundle live");
    }

    async fn save(&mut self, live: &Reconciler) {
        if let (Some(last_good), Some(_)) =
            (&self.options.last_good, self.unsaved.take_if(|due| *due <= Instant::now()))
            && let Err(error) = last_good.save(self.api, &live.bundle).await
        {
            tracing::warn!(%error, "cannot save the last good bundle");
            self.unsaved =
                Some(Instant::now() + if error.is_passing() { Duration::from_secs(2) } else { SECOND_CHANCE });
        }
    }

    pub async fn supervise(&mut self) -> std::convert::Infallible {
        let hints = Hints::new(&self.options.folders);
        loop {
            let live = self.workers.live().expect("a bundle has gone live");
            self.save(&live).await;
            self.reload(live).await;
            hints.next().await;
        }
    }

    async fn reload(&mut self, live: Arc<Reconciler>) {
        let telemetry = &self.api.telemetry;
        let mounted = self.read();
        let is_news = mounted != self.tried.0;
        if !is_news && (telemetry.rejected.get() == 0 || self.tried.1.elapsed() < SECOND_CHANCE) {
            return;
        }
        sleep(QUIET).await;
        if self.read() != mounted {
            return;
        }
        self.tried = (mounted.clone(), Instant::now());
        match self.admit(mounted, live.clone()).await {
            Ok(admitted) => {
                telemetry.reloads.with_label_values(&["live"]).inc();
                telemetry.rejected.set(0);
                self.swap(admitted).await;
            }
            Err(error) => {
                self.watches.keep_only(&live);
                if is_news {
                    self.reject(&error);
                }
            }
        }
    }
}
