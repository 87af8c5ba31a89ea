//! A rule, and what it has declared that it reads and writes.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{SitePolicy, Summary};
use crate::data::schema::Schema;
use crate::data::{Kind, POLICY, Projection, Selector, Text, Tree, suggestion};
use crate::script::entries::declaration_of;
use crate::script::{Hooks, Sample};

/// Its lists of children, lookups and metrics end with those of its policies.
pub struct Rule {
    /// `PACK/script.rhai`.
    pub id: Arc<str>,
    pub file: String,
    /// The source of its events.
    pub component: String,
    /// Those that another operator left on parents, and that nothing else would remove.
    pub former_finalizers: Vec<String>,
    pub settings: Tree,
    pub hooks: Arc<Hooks>,
    pub parent: Watch,
    /// The parent's, if the bundle has its CRD.
    pub schema: Option<Schema>,
    /// Those that are for its kind, and not off.
    pub policies: Vec<Arc<SitePolicy>>,
    pub children: Vec<Declared>,
    pub observes: Vec<Declared>,
    pub lookups: Vec<Declared>,
    pub metrics: Vec<Metric>,
    pub summary: Summary,
}

#[derive(Clone)]
pub struct Declared {
    /// What scripts call it.
    pub name: String,
    pub watch: Watch,
    /// False if `when` has switched it off.
    pub active: bool,
    pub hold: bool,
    pub deletable: bool,
    /// The policy that declared it. `None` if the rule did.
    pub policy: Option<Arc<str>>,
}

/// A set of objects to keep in the cache. Equal watches share one store, also from one bundle to the next.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Watch {
    pub kind: Kind,
    /// For a lookup in one namespace, whichever the parent is in.
    pub namespace: Option<Text>,
    /// Never empty. An object may match any of them.
    pub selectors: Vec<Selector>,
    pub projection: Projection,
    pub optional: bool,
    /// The field managers of the operator that made such children before firesteel did.
    pub former_managers: Vec<String>,
    pub relation: Relation,
}

/// How a watched object leads to the parent that cares about it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Parent {
        rule: Arc<str>,
    },
    Child {
        rule: Arc<str>,
        owner: Kind,
    },
    Observed {
        rule: Arc<str>,
        label: String,
    },
    /// A change wakes the parents whose passes have read the object.
    Lookup,
}

#[derive(Clone)]
pub struct Metric {
    /// What scripts call it.
    pub name: String,
    /// With its prefix.
    pub exposed: String,
    pub type_: MetricType,
    pub help: String,
    /// `None` accepts any.
    pub labels: Option<Vec<String>>,
    pub buckets: Vec<f64>,
    /// The policy that declared it. `None` if the rule did.
    pub policy: Option<Arc<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MetricType {
    Counter,
    Gauge,
    Summary,
    Histogram,
}

impl Rule {
    /// Whether an object would be one of this rule's parents.
    pub fn serves(&self, object: &Tree) -> bool {
        self.parent.kind.covers(object) && self.parent.selector_of(object).is_some()
    }

    pub fn metric_of(&self, sample: &Sample) -> Option<&Metric> {
        self.metrics.iter().find(|metric| metric.name == sample.name && metric.policy == sample.policy)
    }

    pub fn watches(&self) -> impl Iterator<Item = &Watch> {
        let declared = self.children.iter().chain(&self.observes).chain(&self.lookups);
        [&self.parent].into_iter().chain(declared.filter(|declared| declared.active).map(|declared| &declared.watch))
    }
}

impl Declared {
    /// The position of `name` among what is listed under `section`. A policy's own kinds come before the rule's.
    pub fn find(list: &[Declared], section: &str, policy: Option<&str>, name: &str) -> Result<usize, String> {
        let of = |owner: Option<&str>| list.iter().position(|declared| declared.is_of(owner) && declared.name == name);
        of(policy).or_else(|| of(None)).ok_or_else(|| {
            let own = list.iter().filter(|declared| declared.is_of(policy));
            let hint = suggestion(name, own.map(|declared| declared.name.as_str()));
            format!("{}{hint}", undeclared(name, section, policy))
        })
    }

    pub fn is_of(&self, policy: Option<&str>) -> bool {
        self.policy.as_deref() == policy
    }

    /// Whether this child belongs to the rule or the policy that declared the kind.
    pub fn claims(&self, child: &Tree) -> bool {
        // A held child is always the rule's. A job's author can label it as a policy's, and must not hide it that way.
        self.is_of(child.meta("labels")[POLICY].as_str().filter(|_| !child.is_held()))
    }
}

/// The file in which a policy, or else the rule, declares things.
pub fn declaring_file(policy: Option<&str>) -> String {
    policy.map_or_else(|| "pack.yaml".into(), declaration_of)
}

pub fn undeclared(name: &str, section: &str, policy: Option<&str>) -> String {
    let owner = if policy.is_some() { "policy" } else { "rule" };
    format!("{name} is not among this {owner}'s {section} in {}", declaring_file(policy))
}

impl Watch {
    pub fn namespaces() -> Watch {
        Watch {
            kind: Kind::guess("v1", "Namespace"),
            namespace: None,
            selectors: vec![Selector::default()],
            projection: Projection::of(["metadata.name", "metadata.uid", "metadata.labels"]),
            optional: false,
            former_managers: Vec::new(),
            relation: Relation::Lookup,
        }
    }

    /// The first selector that an object matches.
    pub fn selector_of(&self, object: &Tree) -> Option<usize> {
        self.selectors.iter().position(|selector| selector.matches(object.meta("labels")))
    }

    /// Whether an entry of `metadata.managedFields` is one to take over. A status is never applied, so its entry is not.
    pub fn is_former_manager(&self, entry: &Tree) -> bool {
        entry["subresource"].is_null() && self.former_managers.iter().any(|name| name == entry["manager"].str())
    }

    /// The part of an object that the cache keeps.
    pub fn cut(&self, object: &Tree) -> Tree {
        let mut object = if object.unreadable().is_some() { object.clone() } else { self.projection.apply(object) };
        // A write of a parent's status must repeat all of its metadata, or it would take fields from their managers.
        if !matches!(self.relation, Relation::Parent { .. }) {
            // Without the version, a change to a field that nobody declared changes nothing, and wakes nobody.
            object = object.without_last_applied().with_meta("resourceVersion", Tree::Null);
        }
        // The items of a list come without these.
        if object["kind"].is_null() {
            let text = crate::data::intern;
            object = object.with("apiVersion", text(&self.kind.api_version)).with("kind", text(&self.kind.name));
        }
        let former = object.meta("managedFields").items().iter().filter(|entry| self.is_former_manager(entry));
        let former: Vec<_> = former.cloned().collect();
        object.redacted().with_meta("managedFields", (!former.is_empty()).then(|| Tree::from(former)))
    }
}
