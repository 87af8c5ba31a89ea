//! `pack.yaml`.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::declarations::{Declarations, KindEntry, MetricEntry};
use super::rule::{Relation, Rule};
use super::{Crds, SitePolicy, Summary, files, settings};
use crate::data::{Text, Tree, map, suggestion};
use crate::script::overlay::built_in_path;
use crate::script::{Diagnostic, Files, Hooks, Scripts};

pub struct Pack {
    pub name: String,
    pub enabled: bool,
    /// The site has said `enabled: false`, as opposed to leaving a pack off by default.
    pub declined: bool,
    /// Its CRDs and rights are installed only while it is enabled.
    pub opt_in: bool,
    pub rules: Vec<Arc<Rule>>,
    pub hooks: Arc<Hooks>,
    /// RBAC rules beyond those that the kinds imply.
    pub rbac: Vec<Tree>,
    /// The names of its scenarios that the site means to contradict.
    pub skipped: Vec<String>,
}

impl Pack {
    /// The path of its `pack.yaml`.
    pub fn declaration(&self) -> String {
        declaration_of(&self.name)
    }
}

fn declaration_of(pack: &str) -> String {
    format!("rules/{pack}/pack.yaml")
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct PackFile {
    /// `firesteel crds` and `firesteel rbac` leave the pack out unless it is enabled.
    #[serde(default)]
    opt_in: bool,
    #[serde(default)]
    rules: Vec<RuleEntry>,
    /// The decisions that policies can edit, in `fn on_NAME(ctx, decision)`.
    #[serde(default)]
    hooks: Hooks,
    /// By the name of a kind that the pack serves.
    #[serde(default)]
    summaries: BTreeMap<String, Summary>,
    /// RBAC rules beyond those that the kinds imply.
    #[serde(default)]
    rbac: Vec<Tree>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct RuleEntry {
    /// The file beside this one that has `fn reconcile(ctx, plan)`.
    script: String,
    /// The kind that the rule serves.
    #[serde(rename = "for")]
    parent: KindEntry,
    /// The source of its events.
    component: Option<String>,
    /// The finalizers that the operator before firesteel put on parents. They are removed when a parent is deleted.
    #[serde(default)]
    former_finalizers: Vec<String>,
    /// The only kinds that it may write.
    #[serde(default)]
    children: Vec<KindEntry>,
    /// Objects that others own, tied to the parent by a label that holds its name.
    #[serde(default)]
    observes: Vec<KindEntry>,
    /// The only kinds that it may read.
    #[serde(default)]
    lookups: Vec<KindEntry>,
    #[serde(default)]
    metrics: Vec<MetricEntry>,
}

/// A setting that every pack has, whether its `pack.yaml` declares it or not.
const SKIP_SCENARIOS: &str = "skipScenarios";

/// Each pack's `pack.yaml`, by the pack's name.
pub fn documents(files: &Files) -> Result<BTreeMap<&str, Tree>, Diagnostic> {
    let (mut documents, built_in) = (BTreeMap::new(), files::built_in());
    for name in files::packs(files).into_iter().filter(|name| !name.contains('/')) {
        let path = declaration_of(name);
        let mut document = files::document(files, &path)?;
        if files.contains_key(&built_in_path(&path)) {
            document = laid_over(&document, &files::document(files, &built_in_path(&path))?);
        } else if !built_in.contains_key(&path) {
            for pack in files::packs(&built_in) {
                let original = files::document(&built_in, &declaration_of(pack))?;
                if is_copy_of(&document, &original) {
                    document = laid_over(&document, &original);
                }
            }
        }
        documents.insert(name, document);
    }
    Ok(documents)
}

/// Whether a pack of another name serves one of a built-in pack's kinds, with some of its settings. Its scripts may
/// then import the built-in ones, which count on all that their own `pack.yaml` declares.
fn is_copy_of(site: &Tree, built_in: &Tree) -> bool {
    let is_built_in = |rule: &Tree| built_in["rules"].items().iter().any(|other| other["for"] == rule["for"]);
    let is_shared = |(key, _): &(Text, Tree)| key != "enabled" && built_in["settings"].get(key).is_some();
    site["rules"].items().iter().any(is_built_in) && site["settings"].entries().iter().any(is_shared)
}

/// A site's `pack.yaml`, with what it lacks of the built-in one.
fn laid_over(site: &Tree, built_in: &Tree) -> Tree {
    if site["rules"].is_empty() {
        return filled_from(&site.without("rules"), built_in);
    }
    let rules: Tree = site["rules"].items().iter().map(|rule| with_built_in_metrics(rule, built_in)).collect();
    let site = &site.with("rules", rules);
    // A whole copy that leaves `enabled` out is enabled, whatever the built-in pack's default.
    let settings = built_in["settings"].without("enabled");
    let is_served = |kind: &str| site["rules"].items().iter().any(|rule| rule["for"]["kind"].str() == kind);
    let summaries =
        Tree::from_entries(built_in["summaries"].entries().iter().filter(|(kind, _)| is_served(kind)).cloned());
    filled_from(site, &map! { "settings": settings, "hooks": &built_in["hooks"], "summaries": summaries })
}

/// The built-in scripts, which a site's may import, can feed metrics that are newer than its copy of the declaration.
fn with_built_in_metrics(rule: &Tree, built_in: &Tree) -> Tree {
    let own = rule["metrics"].items();
    let for_its_kind = built_in["rules"].items().iter().filter(|other| other["for"]["kind"] == rule["for"]["kind"]);
    let is_lacking = |metric: &&Tree| own.iter().all(|known| known["name"] != metric["name"]);
    let lacking: Vec<_> = for_its_kind.flat_map(|other| other["metrics"].items()).filter(is_lacking).collect();
    if lacking.is_empty() { rule.clone() } else { rule.with("metrics", own.iter().chain(lacking).collect::<Tree>()) }
}

fn filled_from(own: &Tree, other: &Tree) -> Tree {
    match (own, other) {
        (Tree::Null, _) => other.clone(),
        (Tree::Map(entries), Tree::Map(others)) => {
            let filled = entries.iter().map(|(key, value)| (key.clone(), filled_from(value, &other[key.as_str()])));
            Tree::from_entries(others.iter().cloned().chain(filled))
        }
        _ => own.clone(),
    }
}

/// The settings that a `pack.yaml` declares, and those that every pack has.
pub fn defaults(document: &Tree) -> Tree {
    let declared = &document["settings"];
    let skipped = declared.get(SKIP_SCENARIOS).cloned().unwrap_or_else(|| Vec::new().into());
    declared.with("enabled", declared["enabled"] != Tree::Bool(false)).with(SKIP_SCENARIOS, skipped)
}

pub struct PackReader<'a> {
    pub name: &'a str,
    pub files: &'a Files,
    pub crds: &'a Crds,
    pub scripts: &'a Scripts,
    pub settings: &'a Tree,
    pub policies: &'a [Arc<SitePolicy>],
}

impl PackReader<'_> {
    pub fn read(&self, document: &Tree, declined: bool) -> Result<Pack, Diagnostic> {
        let path = declaration_of(self.name);
        let declarations = Declarations { path: &path, files: self.files, crds: self.crds, after: None };
        let document =
            settings::substitute(&document.without("settings"), "$settings.", self.settings).map_err(|reference| {
                declarations.mistake(&[&reference], format!("{reference} names no setting of this pack"))
            })?;
        let file: PackFile = declarations.parse(&document)?;
        let served = || file.rules.iter().map(|entry| entry.parent.kind.as_str());
        if let Some(kind) = file.summaries.keys().find(|kind| !served().any(|served| served == *kind)) {
            let message = format!("no rule of this pack is for {kind}{}", suggestion(kind, served()));
            return Err(declarations.mistake(&["summaries", kind], message));
        }
        let hooks = Arc::new(file.hooks);
        let mut rules: Vec<Arc<Rule>> = Vec::new();
        for entry in &file.rules {
            let mut id = format!("{}/{}", self.name, entry.script);
            // One script may serve several kinds.
            if rules.iter().any(|other| *other.id == id) {
                id = format!("{id}#{}", rules.len());
            }
            let mut rule =
                self.rule(entry, id.into(), &hooks, Declarations { after: Some(&entry.script), ..declarations })?;
            rule.summary = file.summaries.get(&entry.parent.kind).cloned().unwrap_or_default();
            self.policies.iter().for_each(|policy| policy.attach_to(&mut rule));
            rules.push(rule.into());
        }
        Ok(Pack {
            name: self.name.into(),
            enabled: self.settings["enabled"].is_true(),
            declined,
            opt_in: file.opt_in,
            rules,
            hooks,
            rbac: file.rbac,
            skipped: self.settings[SKIP_SCENARIOS].items().iter().map(Tree::plain).collect(),
        })
    }

    fn rule(
        &self,
        entry: &RuleEntry,
        id: Arc<str>,
        hooks: &Arc<Hooks>,
        declarations: Declarations,
    ) -> Result<Rule, Diagnostic> {
        let folder = format!("rules/{}/", self.name);
        let file = format!("{folder}{}", entry.script);
        if !self.files.contains_key(&file) {
            let hint = suggestion(&entry.script, self.files.keys().filter_map(|file| file.strip_prefix(&folder)));
            return Err(declarations.mistake(&[], format!("there is no script {file}{hint}")));
        } else if !self.scripts.is_deferred(&file) && !self.scripts.defines(&file, "reconcile") {
            return Err(declarations.mistake(&[], format!("{file} needs `fn reconcile(ctx, plan)`")));
        }
        let parent = declarations.kind("for", &entry.parent, Relation::Parent { rule: id.clone() })?.watch;
        let owned = |_: &KindEntry| Relation::Child { rule: id.clone(), owner: parent.kind.clone() };
        let observed =
            |entry: &KindEntry| Relation::Observed { rule: id.clone(), label: entry.label.clone().unwrap_or_default() };
        let children = declarations.kinds("children", &entry.children, owned)?;
        children.iter().try_for_each(|child| declarations.check_scope(child, &parent.kind))?;
        Ok(Rule {
            children,
            observes: declarations.kinds("observes", &entry.observes, observed)?,
            lookups: declarations.kinds("lookups", &entry.lookups, |_| Relation::Lookup)?,
            metrics: declarations.metrics(&entry.metrics)?,
            component: entry.component.clone().unwrap_or_else(|| "firesteel".into()),
            former_finalizers: entry.former_finalizers.clone(),
            // A rule may hash or print its settings, and skipping a scenario must not change what it does.
            settings: self.settings.without(SKIP_SCENARIOS),
            hooks: hooks.clone(),
            schema: self.crds.schema(&parent.kind),
            policies: Vec::new(),
            summary: Summary::default(),
            id,
            file,
            parent,
        })
    }
}
