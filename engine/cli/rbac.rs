//! `firesteel rbac`: prints the least rights that the packs and policies need, worked out from the kinds that they
//! declare.

use std::collections::{BTreeMap, BTreeSet};

use super::Exit;
use super::load::BundleArgs;
use super::output::{self, Format};
use super::run::ConfigMapArgs;
use crate::bundle::{Bundle, Declared, Watch};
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
    /// Print the Role for firesteel's own namespace instead: its Lease, its last good bundle and its status
    #[arg(long)]
    own: bool,
    #[arg(long, value_name = "NAME", default_value = "firesteel")]
    leader_election_lock_name: String,
    #[command(flatten)]
    config_maps: ConfigMapArgs,
    #[arg(short, long, value_enum, default_value = "yaml")]
    output: Format,
}

/// The verbs that each resource needs.
type Needs = BTreeMap<Target, BTreeSet<&'static str>>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Target {
    extent: Extent,
    group: String,
    /// Such as `pods` or `pods/status`.
    resource: String,
}

/// Where a right is needed.

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Extent {
    Cluster,
    ServedNamespaces,
    /// For a lookup in a fixed namespace.
    Namespace(String),
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let roles = if args.own { vec![own_role(args)] } else { bundle_roles(args, &*args.bundle.load()?) };
    output::manifests(&roles, args.output)
}

fn own_role(args: &Args) -> Tree {
    let lease = &args.leader_election_lock_name;
    let config_maps = [args.config_maps.state(), args.config_maps.status(lease)];
    // RBAC cannot limit `create` to a name.
    let rules = vec![
        rule("coordination.k8s.io", &["leases"], &["create"]),
        rule("coordination.k8s.io", &["leases"], &["get", "update"]).with("resourceNames", Tree::from_iter([lease])),
        rule("", &["configmaps"], &["create"]),
        rule("", &["configmaps"], &["get", "update"]).with("resourceNames", Tree::from_iter(config_maps)),
        rule("", &["events"], &["create"]),
    ];
    role("Role", "firesteel-own", rules)
}

fn bundle_roles(args: &Args, bundle: &Bundle) -> Vec<Tree> {
    let needs = needs(bundle, args.namespace_selector.is_some());
    let declared_by_packs: Vec<Tree> = bundle.packs_to_install().flat_map(|pack| pack.rbac.clone()).collect();
    let mut roles = Vec::new();
    if args.namespaced {
        let namespaced = rules(&needs, &[Extent::ServedNamespaces]);
        roles.push(role("Role", "firesteel", [namespaced, declared_by_packs].concat()));
        let cluster_wide = rules(&needs, &[Extent::Cluster]);
        if !cluster_wide.is_empty() {
            roles.push(role("ClusterRole", "firesteel", cluster_wide));
        }
    } else {
        let all = rules(&needs, &[Extent::ServedNamespaces, Extent::Cluster]);
        roles.push(role("ClusterRole", "firesteel", [all, declared_by_packs].concat()));
    }
    for extent in BTreeSet::from_iter(needs.keys().map(|target| &target.extent)) {
        if let Extent::Namespace(namespace) = extent {
            let lookups = rules(&needs, std::slice::from_ref(extent));
            roles.push(role("Role", "firesteel-lookups", lookups).with_meta("namespace", namespace));
        }
    }
    roles
}

fn needs(bundle: &Bundle, selects_namespaces: bool) -> Needs {
    let mut needs = Needs::new();
    let mut need = |watch: &Watch, suffix: &str, verbs: &[&'static str]| {
        let extent = match &watch.namespace {
            Some(namespace) => Extent::Namespace(namespace.to_string()),
            None if watch.kind.namespaced => Extent::ServedNamespaces,
            None => Extent::Cluster,
        };
        let resource = format!("{}{suffix}", watch.kind.plural);
        needs.entry(Target { extent, group: watch.kind.group().into(), resource }).or_default().extend(verbs);
    };
    let rules = || bundle.packs_to_install().flat_map(|pack| &pack.rules);
    let is_active = |declared: &&Declared| declared.active;
    for rule in rules() {
        need(&rule.parent, "", &["get", "list", "watch", "patch", "delete"]);
        need(&rule.parent, "/status", &["update"]);
        // For `blockOwnerDeletion`, where the server checks who may set it.
        need(&rule.parent, "/finalizers", &["update"]);
        need(&Watch { kind: Kind::guess("v1", "Event"), ..Watch::namespaces() }, "", &["create"]);
        for observed in rule.observes.iter().filter(is_active) {
            need(&observed.watch, "", &["list", "watch"]);
            if observed.deletable {
                need(&observed.watch, "", &["get", "delete"]);
            }
        }
    }
    // A policy that is off counts too, so that it can be turned on with no change of rights.
    let of_policies = bundle.policies.iter().map(|policy| (&policy.children, &policy.lookups));
    for (children, lookups) in rules().map(|rule| (&rule.children, &rule.lookups)).chain(of_policies) {
        for declared in children.iter().chain(lookups).filter(is_active) {
            need(&declared.watch, "", READ);
        }
        for child in children.iter().filter(is_active) {
            need(&child.watch, "", &["create", "patch", "delete"]);
        }
    }
    if selects_namespaces || bundle.reads_namespace_labels() {
        need(&Watch::namespaces(), "", READ);
    }
    needs
}

/// Resources of one group that need the same verbs share a rule.
fn rules(needs: &Needs, extents: &[Extent]) -> Vec<Tree> {
    let mut shared: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for (Target { group, resource, .. }, verbs) in needs.iter().filter(|(target, _)| extents.contains(&target.extent)) {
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
