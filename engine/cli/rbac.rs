//! `firesteel rbac`

use std::collections::{BTreeMap, BTreeSet};

use super::Ending;
use super::load::BundleArgs;
use super::output::{self, Format};
use crate::bundle::{Bundle, Watch};
use crate::data::{Kind, Tree, map};

const READ: &[&str] = &["get", "list", "watch"];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    bundle: BundleArgs,
    /// Print a Role, for each namespace in `run --namespaces`; and a ClusterRole only if one is still needed
    #[arg(long, conflicts_with = "namespace_selector")]
    namespaced: bool,
    /// Add what `run --namespace-selector` needs
    #[arg(long, value_name = "SELECTOR", num_args = 0..=1, default_missing_value = "")]
    namespace_selector: Option<String>,
    /// Print the Role for firesteel's own namespace instead: its Lease and its last good bundle
    #[arg(long)]
    own: bool,
    #[arg(long, value_name = "NAME", default_value = "firesteel")]
    leader_election_lock_name: String,
    #[arg(long, value_name = "NAME", default_value = "firesteel-last-good")]
    state_configmap: String,
    #[arg(short, long, value_enum, default_value = "yaml")]
    output: Format,
}

/// Verbs, by whether the resource is namespaced, its group and its name.
type Needs = BTreeMap<(bool, String, String), BTreeSet<&'static str>>;

pub fn run(args: &Args) -> anyhow::Result<Ending> {
    if args.own {
        let own = [
            ("coordination.k8s.io", "leases", &args.leader_election_lock_name),
            ("", "configmaps", &args.state_configmap),
        ];
        // A create has no name yet, so it cannot be limited to one.
        let rules = own.into_iter().flat_map(|(group, resource, name)| {
            [
                rule(group, &[resource], &["create"]),
                rule(group, &[resource], &["get", "update"]).with("resourceNames", Tree::from_iter([name])),
            ]
        });
        return output::manifests(&[role("Role", "firesteel-own", rules.collect())], args.output);
    }
    let bundle = args.bundle.load()?;
    let needs = needs(&bundle, args.namespace_selector.is_some());
    let extra = bundle.packs.iter().filter(|pack| !pack.declined).flat_map(|pack| pack.rbac.clone());
    let mut roles = Vec::new();
    if args.namespaced {
        roles.push(role("Role", "firesteel", rules(&needs, &[true]).into_iter().chain(extra).collect()));
        roles.extend(
            Some(rules(&needs, &[false]))
                .filter(|rules| !rules.is_empty())
                .map(|rules| role("ClusterRole", "firesteel", rules)),
        );
    } else {
        roles.push(role("ClusterRole", "firesteel", rules(&needs, &[true, false]).into_iter().chain(extra).collect()));
    }
    output::manifests(&roles, args.output)
}

fn needs(bundle: &Bundle, selects_namespaces: bool) -> Needs {
    let mut needs = Needs::new();
    let mut need = |kind: &Kind, suffix: &str, verbs: &[&'static str]| {
        needs
            .entry((kind.namespaced, kind.group().into(), format!("{}{suffix}", kind.plural)))
            .or_default()
            .extend(verbs);
    };
    for rule in bundle.packs.iter().filter(|pack| !pack.declined).flat_map(|pack| &pack.rules) {
        rule.watches().for_each(|watch| {
            need(&watch.kind, "", if rule.observes.iter().any(|seen| seen.watch == *watch) { &READ[1..] } else { READ })
        });
        need(&rule.parent.kind, "", &["patch", "delete"]);
        need(&rule.parent.kind, "/status", &["update"]);
        // For `blockOwnerDeletion`, where the server checks who may set it.
        need(&rule.parent.kind, "/finalizers", &["update"]);
        need(&Kind::guess("v1", "Event"), "", &["create"]);
        rule.children
            .iter()
            .filter(|child| child.active)
            .for_each(|child| need(&child.watch.kind, "", &["create", "patch", "delete"]));
        rule.observes
            .iter()
            .filter(|seen| seen.active && seen.deletable)
            .for_each(|seen| need(&seen.watch.kind, "", &["get", "delete"]));
    }
    if selects_namespaces || bundle.scripts.reads_namespace_labels() {
        need(&Watch::namespaces().kind, "", READ);
    }
    needs
}

/// Resources of one group that need the same verbs share a rule.
fn rules(needs: &Needs, scopes: &[bool]) -> Vec<Tree> {
    let mut shared: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for ((_, group, resource), verbs) in needs.iter().filter(|((namespaced, ..), _)| scopes.contains(namespaced)) {
        shared.entry((group, Vec::from_iter(verbs.iter().copied()))).or_default().push(resource);
    }
    shared.iter().map(|((group, verbs), resources)| rule(group, resources, verbs)).collect()
}

fn rule(group: &str, resources: &[&str], verbs: &[&str]) -> Tree {
    let list = |items: &[&str]| items.iter().copied().collect::<Tree>();
    map! { "apiGroups": list(&[group]), "resources": list(resources), "verbs": list(verbs) }
}

fn role(kind: &str, name: &str, rules: Vec<Tree>) -> Tree {
    map! { "apiVersion": "rbac.authorization.k8s.io/v1", "kind": kind, "metadata": map! { "name": name }, "rules": rules }
}
