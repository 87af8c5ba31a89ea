//! Leader election on a Lease, in step with client-go's, so that one Lease can be shared with another operator.
//!
//! Every update is conditional on the version read. Expiry is judged on this machine's monotonic clock, from when the
//! Lease was last seen to change, so clocks need not agree.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use tokio::time::{sleep, timeout_at};

use super::{Api, ApiError};
use crate::data::{Kind, Tree, map};

#[derive(Clone)]
pub struct Election {
    pub name: String,
    pub namespace: String,
    pub duration: Duration,
    pub renew_deadline: Duration,
    pub retry: Duration,
}

pub struct Lease<'a> {
    api: &'a Api,
    election: &'a Election,
    identity: String,
    /// The spec as last read, and since when it has been so.
    seen: (Tree, Instant),
    renewed: Instant,
}

impl<'a> Lease<'a> {
    pub fn new(api: &'a Api, election: &'a Election) -> Lease<'a> {
        let host = std::env::var("HOSTNAME").unwrap_or_else(|_| "firesteel".into());
        let unique = Tree::from(format!("{host} {} {}", std::process::id(), Timestamp::now())).uuid();
        let now = Instant::now();
        api.allow_writes_until(now);
        Lease { api, election, identity: format!("{host}_{unique}"), seen: (Tree::Null, now), renewed: now }
    }

    pub async fn acquire(&mut self) {
        let mut complaint = String::new();
        loop {
            let pause = match self.claim().await {
                Ok(None) => return tracing::info!(identity = self.identity, "leading"),
                Ok(Some(remaining)) => remaining.min(self.election.retry),
                Err(error) => {
                    if error.code != 409 && std::mem::replace(&mut complaint, error.message.clone()) != error.message {
                        tracing::warn!(%error, "{}", if error.code == 403 { "missing rights" } else { "cannot reach the lease" });
                    }
                    self.election.retry
                }
            };
            sleep(pause).await;
        }
    }

    /// Renews until the Lease is lost.
    pub async fn keep(&mut self) {
        loop {
            let (deadline, retry) = (self.renewed + self.election.renew_deadline, self.election.retry);
            let renewal = async {
                sleep(retry).await;
                if Instant::now() < deadline { Some(self.claim().await) } else { None }
            };
            match timeout_at(deadline.into(), renewal).await {
                Ok(Some(Ok(None))) => {}
                Ok(Some(Err(error))) => tracing::warn!(%error, "cannot renew the lease"),
                _ => return self.api.allow_writes_until(Instant::now()),
            }
        }
    }

    /// Lets a standby take over at once.
    pub async fn release(&self) -> Result<(), ApiError> {
        self.api.allow_writes_until(Instant::now());
        if let Some(lease) = self.read().await?.filter(|lease| lease["spec"]["holderIdentity"].str() == self.identity) {
            self.api
                .put(&lease.with("spec", lease["spec"].with("holderIdentity", "").with("leaseDurationSeconds", 1)))
                .await?;
        }
        Ok(())
    }

    async fn read(&self) -> Result<Option<Tree>, ApiError> {
        self.api
            .get(&Kind::guess("coordination.k8s.io/v1", "Lease"), &self.election.namespace, &self.election.name)
            .await
    }

    /// Takes or renews the Lease, or gives how much longer another holder has it.
    async fn claim(&mut self) -> Result<Option<Duration>, ApiError> {
        let started = Instant::now();
        let metadata = map! { "name": &self.election.name, "namespace": &self.election.namespace };
        let stored = self.read().await?;
        // A Lease that vanishes may still have a holder at work, whose time runs on as last seen.
        if let Some(lease) = stored.as_ref().filter(|lease| lease["spec"] != self.seen.0) {
            if lease["spec"]["holderIdentity"] != self.seen.0["holderIdentity"]
                && lease["spec"]["holderIdentity"].str() != self.identity
            {
                tracing::info!(holder = lease["spec"]["holderIdentity"].str(), "standing by");
            }
            self.seen = (lease["spec"].clone(), Instant::now());
        }
        let (spec, since) = &self.seen;
        let holder = spec["holderIdentity"].str();
        let term = Duration::from_secs(spec["leaseDurationSeconds"].as_int().unwrap_or(0).max(0) as u64);
        if !holder.is_empty() && holder != self.identity && since.elapsed() < term {
            return Ok(Some(term.saturating_sub(since.elapsed())));
        }

        let now = format!("{:.6}", Timestamp::now());
        let mut spec =
            spec.with("renewTime", &now).with("leaseDurationSeconds", self.election.duration.as_secs_f64().ceil());
        if holder != self.identity {
            let transitions = spec["leaseTransitions"].as_int().map_or(0, |count| count + 1);
            spec = spec
                .with("holderIdentity", &self.identity)
                .with("acquireTime", now)
                .with("leaseTransitions", transitions);
        }
        let lease = stored
            .unwrap_or_else(|| map! { "apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": metadata });
        self.seen = (self.api.put(&lease.with("spec", spec)).await?["spec"].clone(), started);
        self.renewed = started;
        self.api.allow_writes_until(started + self.election.renew_deadline);
        Ok(None)
    }
}
