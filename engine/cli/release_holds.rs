//! `firesteel release-holds`

use std::collections::BTreeSet;

use anyhow::Context;

use super::connect::ClusterArgs;
use super::load::BundleArgs;
use super::{Ending, output};
use crate::bundle::{Bundle, Watch};
use crate::data::{Kind, Projection, Tree};
use crate::reconcile::{ApiError, Cluster, Failure, Namespaces, Write};
use crate::runtime::{RealCluster, list};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    bundle: BundleArgs,
    #[command(flatten)]
    cluster: ClusterArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Ending> {
    // Policies have no say in what is held, and a broken one must not block an uninstall.
    let mut site = args.bundle.site()?;
    site.retain(|path, _| !path.starts_with("policies/"));
    let bundle = Bundle::load(site, &args.bundle.overrides)?;
    let (_runtime, cluster) = args.cluster.connect()?;

    let scope = args.cluster.scope();
    let mut namespaces = BTreeSet::from_iter(scope.namespaces.iter().map(|name| Namespaces::One(name.into())));
    if let Some(selector) = scope.selector {
        let selected = find(&cluster, &Watch::namespaces().kind, &Namespaces::All, &selector.to_string(), |_| true)
            .context("cannot list namespaces")?;
        namespaces.extend(selected.iter().map(|namespace| Namespaces::One(namespace.name().into())));
    } else if namespaces.is_empty() {
        namespaces.insert(Namespaces::All);
    }

    let mut ending = Ending::Success;
    for pack in bundle.packs.iter().filter(|pack| !pack.declined) {
        let children = pack.rules.iter().flat_map(|rule| &rule.children);
        let kinds: BTreeSet<_> = children.filter(|child| child.hold).map(|child| &child.watch.kind).collect();
        for (kind, namespace) in
            kinds.into_iter().flat_map(|kind| namespaces.iter().map(move |namespace| (kind, namespace)))
        {
            // No selector: an object may have lost its labels.
            let held = match find(&cluster, kind, namespace, "", Tree::is_held) {
                Err(ApiError::KindMissing(_)) => continue,
                Err(error) if error.code() == Some(403) && !pack.enabled => continue,
                found => found.with_context(|| format!("cannot list {kind}"))?,
            };
            for object in held {
                let title = object.with("kind", &kind.name).title();
                match release(&cluster, kind, object) {
                    Ok(()) => _ = output::result(&format!("released {title}\n"))?,
                    Err(failure) => {
                        output::error(format_args!("cannot release {title}: {failure}"));
                        ending = Ending::Failure;
                    }
                }
            }
        }
    }
    Ok(ending)
}

fn find(
    cluster: &RealCluster,
    kind: &Kind,
    namespaces: &Namespaces,
    selector: &str,
    keep: fn(&Tree) -> bool,
) -> Result<Vec<Tree>, ApiError> {
    let (fields, mut found) = (Projection::of(["metadata"]), Vec::new());
    cluster.runtime.block_on(list(&cluster.api, kind, namespaces, selector, &fields, |object| {
        found.extend(Some(object).filter(keep))
    }))?;
    Ok(found)
}

fn release(cluster: &RealCluster, kind: &Kind, mut object: Tree) -> Result<(), Failure> {
    let mut tries = 0;
    loop {
        tries += 1;
        match cluster.write(kind, Write::Release(&object)) {
            Ok(_) | Err(Failure::Gone) => return Ok(()),
            Err(Failure::Conflict) if tries < 5 => {}
            Err(Failure::Passing(error)) if tries < 5 => std::thread::sleep(error.retry_after().unwrap_or_default()),
            Err(failure) => return Err(failure),
        }
        let Some(live) = cluster.get(kind, object.namespace(), object.name())?.filter(Tree::is_held) else {
            return Ok(());
        };
        object = live;
    }
}
