//! A cluster of its own, on which a release is recorded or its recording is restored.

use std::path::PathBuf;

use serde_json::json;

use super::etcd;
use super::objects::{self, Objects};
use super::release::Release;
use crate::harness::{Api, Cluster, Kind, Launcher, Namespace, Proxy, firesteel, output_of, wait_until};

/// Some names derive from the namespace, so it is always the same.
pub const NAMESPACE: &str = "jobs";

pub struct Stage {
    pub proxy: Proxy,
    /// The namespace that the operator serves.
    pub jobs: Api,
    /// The namespace in which it saves its bundle.
    pub home: Namespace,
    pub cluster: Cluster,
}

impl Stage {
    /// It has the CRDs of the binary under test, never upstream's: a new default in those would change stored specs.
    pub fn empty(release: &Release) -> Self {
        let cluster = Cluster::start();
        let crds = output_of(firesteel().args(["crds", "--bundle"]).arg(release.site()));
        cluster.kubectl(&["create", "--validate=false", "-f", "-"], &crds);
        cluster.wait_for_crds();
        cluster.create(Kind::NAMESPACE, &json!({"metadata": {"name": NAMESPACE}}));
        let (jobs, home) = (cluster.within(NAMESPACE), cluster.namespace("operator"));
        Self { proxy: Proxy::start(&cluster), jobs, home, cluster }
    }

    /// As the release left it.
    pub fn restored(release: &Release) -> Self {
        let stage = Self::empty(release);
        let stored = release.stored();
        etcd::put(&stage.cluster, &stored);
        wait_until("the API server to list what was restored", || stage.objects().len() == stored.len());
        stage.home.create(Kind::CONFIG_MAP, &release.saved_bundle());
        stage
    }

    pub fn launcher(&self, release: &Release, bundles: &[PathBuf]) -> Launcher {
        let launcher = Launcher::housed_in(&self.home).kubeconfig(self.proxy.kubeconfig());
        bundles.iter().fold(launcher, Launcher::bundle).args(["--namespaces", NAMESPACE]).args(release.flags())
    }

    pub fn objects(&self) -> Objects {
        objects::list(&self.jobs)
    }
}
