//! What a site's files do to the built-in ones, and which of them do nothing: for `firesteel check`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Bundle, Pack, Rule, SitePolicy, files};
use crate::data::{Kind, closest, suggestion};
use crate::script::entries::{declaration_of, needs_declaration, undeclared};
use crate::script::overlay::{self, built_in_path};

impl Bundle {
    /// A line for each built-in file that the site's differs from.
    pub fn overrides_of_built_ins(&self) -> Vec<String> {
        let describe = |path: &String| {
            let built_in = self.files.get(&built_in_path(path))?;
            let overlay = path.ends_with(".rhai").then(|| overlay::lay_over(&self.site[path], built_in)).flatten();
            Some(match overlay.filter(|overlay| overlay.inherits) {
                Some(overlay) if overlay.replaced.is_empty() => format!("{path}: none of its functions"),
                Some(overlay) => format!("{path}: {}", overlay.replaced.join(", ")),
                None => path.clone(),
            })
        };
        self.site.keys().filter_map(describe).collect()
    }

    /// What loads, and yet has no effect.
    pub fn warnings(&self) -> Vec<String> {
        [self.unused_files(), self.unused_functions(), self.unasked_functions(), self.unasked_hooks()].concat()
    }

    fn entry_files(&self) -> impl Iterator<Item = &String> {
        self.rules().map(|rule| &rule.file).chain(self.policies.iter().map(|site| &site.policy.file))
    }

    fn unused_files(&self) -> Vec<String> {
        let (built_in, scripts) = (files::built_in(), self.scripts.sources.with_imports(self.entry_files().cloned()));
        let is_named = |name: &str| self.files.values().any(|text| text.contains(name));
        let is_used = |path: &str| match path.split('/').collect::<Vec<_>>()[..] {
            _ if path.ends_with(".rhai") => scripts.contains(path),
            // A script may put a template's name together.
            ["templates", ref folders @ .., name] => {
                let folder: String = folders.iter().map(|folder| format!("{folder}/")).collect();
                [format!("{folder}{name}"), format!("`{folder}${{"), format!("\"{folder}\"")]
                    .iter()
                    .any(|name| is_named(name))
            }
            ["policies", _] if self.policies.iter().any(|site| declaration_of(&site.policy.name) == path) => true,
            ["rules", _, "pack.yaml"] | ["rules", _, "crds" | "samples" | "tests", ..] | ["tests", ..] | [_] => true,
            // A scenario may load it.
            [.., folder, name] => is_named(&format!("{folder}/{name}")),
            [] => true,
        };
        let warning = |path: &String| {
            let hint = closest(path, built_in.keys().map(String::as_str))
                .filter(|meant| strsim::osa_distance(path, meant) <= 3);
            let same_name = || built_in.keys().find(|other| other.rsplit('/').next() == path.rsplit('/').next());
            let hint = hint.or_else(|| same_name().map(String::as_str)).map(|meant| format!("; did you mean {meant}?"));
            format!("{path} overrides nothing, and nothing uses it{}", hint.unwrap_or_default())
        };
        self.site.keys().filter(|path| !built_in.contains_key(*path) && !is_used(path)).map(warning).collect()
    }

    /// In a file that overrides a built-in one, a misspelt name makes a new function that nothing calls.
    fn unused_functions(&self) -> Vec<String> {
        let entries =
            |file: &String| Vec::from_iter(self.scripts.entries_in(file).map(|name| (file.clone(), name.clone())));
        let reach = self.scripts.sources.reach(self.entry_files().flat_map(entries));
        let mut warnings = Vec::new();
        for path in self.site.keys().filter(|path| path.ends_with(".rhai")) {
            let Some(built_in) = self.files.get(&built_in_path(path)) else { continue };
            let functions = self.scripts.sources.functions_in(path);
            let (known, own): (BTreeSet<_>, BTreeSet<_>) =
                functions.into_iter().partition(|name| built_in.contains(&format!("fn {name}(")));
            for name in own.into_iter().filter(|name| !reach.functions.contains(&(path.clone(), (*name).into()))) {
                let hint = suggestion(name, known.iter().copied());
                warnings.push(format!("{path}: {name} overrides nothing, and nothing calls it{hint}"));
            }
        }
        warnings
    }

    /// `admit`, `after` or a hook in a policy that has no `NAME.yaml`, unless the policy calls it itself.
    fn unasked_functions(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for policy in self.policies.iter().map(|site| &site.policy) {
            let file = &policy.file;
            let reach =
                self.scripts.sources.reach(self.scripts.entries_in(file).map(|name| (file.clone(), name.clone())));
            let is_idle =
                |name: &&str| needs_declaration(name) && !reach.functions.contains(&(file.clone(), (*name).into()));
            let idle = self.scripts.sources.functions_in(file).into_iter().filter(is_idle);
            if !self.files.contains_key(&declaration_of(&policy.name)) {
                warnings.extend(idle.map(|name| format!("{file}: {}", undeclared(&policy.name, name))));
            }
        }
        warnings
    }

    fn unasked_hooks(&self) -> Vec<String> {
        let asked_by =
            |rule: &Rule| self.scripts.sources.reach([(rule.file.clone(), "reconcile".into())].into_iter()).hooks;
        let mut warnings = Vec::new();
        // Several packs may offer a hook of one name.
        let mut kinds_by_hook: BTreeMap<&str, Vec<&Kind>> = BTreeMap::new();
        for pack in self.packs.iter().filter(|pack| !pack.hooks.is_empty()) {
            let asked: Vec<_> = pack.rules.iter().map(|rule| (&rule.parent.kind, asked_by(rule))).collect();
            for hook in pack.hooks.keys() {
                let kinds =
                    Vec::from_iter(asked.iter().filter(|(_, hooks)| hooks.contains(hook)).map(|(kind, _)| *kind));
                if kinds.is_empty() {
                    warnings.push(self.never_asked(pack, hook));
                } else {
                    kinds_by_hook.entry(hook).or_default().extend(kinds);
                }
            }
        }
        for (hook, kinds) in kinds_by_hook {
            let answers = |site: &&Arc<SitePolicy>| self.scripts.defines(&site.policy.file, &format!("on_{hook}"));
            for site in self.policies.iter().filter(answers).filter(|site| !kinds.iter().any(|kind| site.is_for(kind)))
            {
                let kinds = Vec::from_iter(kinds.iter().map(ToString::to_string)).join(" and ");
                warnings.push(format!(
                    "{}: on_{hook} is asked about {kinds}, which its `for` leaves out",
                    site.policy.file
                ));
            }
        }
        warnings
    }

    fn never_asked(&self, pack: &Pack, hook: &str) -> String {
        let sources = self.sources_of(pack);
        let overridden = sources.keys().filter(|path| sources.contains_key(&built_in_path(path)));
        let overridden = Vec::from_iter(overridden.filter(|path| path.ends_with(".rhai")).map(String::as_str));
        let cause = if overridden.is_empty() { String::new() } else { format!("; see {}", overridden.join(", ")) };
        format!("no rule of {} asks the hook on_{hook}, so no policy can answer it{cause}", pack.name)
    }
}
