//! Which built-in packs a site has changed, by laying its own files over theirs.

use std::collections::BTreeSet;

use super::{Bundle, Pack, files};
use crate::script::Files;

impl Bundle {
    /// The built-in packs of which the site overrides some files, but which it has not ejected whole.
    /// A module or template that packs share counts for the enabled ones that use it.
    pub fn overridden_packs(&self) -> Vec<&Pack> {
        if !self.site.keys().any(|path| files::pack_of(path).is_some()) {
            return Vec::new();
        }
        let built_in = files::built_in();
        let is_overridden = |pack: &&Pack| {
            let concerns_pack = |path: &String| pack.enabled || files::pack_of(path) == Some(&pack.name);
            self.sources_of(pack).keys().any(|path| self.site.contains_key(path) && concerns_pack(path))
        };
        let shipped = self.packs.iter().filter(|pack| built_in.contains_key(&pack.declaration()));
        shipped.filter(is_overridden).filter(|pack| !self.is_ejected(pack)).collect()
    }

    /// What a pack's scenarios depend on: its own files, apart from scenarios and samples; the modules that it imports;
    /// and the templates that go with those modules.
    pub fn sources_of(&self, pack: &Pack) -> Files {
        let scripts = self.scripts_of(pack);
        let is_own = |path: &str| {
            files::pack_of(path) == Some(&pack.name) && !files::is_scenario(path) && !files::is_sample(path)
        };
        let folders = BTreeSet::from_iter(scripts.iter().map(|script| files::pack_of(script)));
        let is_used_template = |path: &str| path.starts_with("templates/") && folders.contains(&files::pack_of(path));
        let mut sources = self.files.clone();
        sources.retain(|path, _| is_own(path) || scripts.contains(path) || is_used_template(path));
        sources
    }

    /// Judged by the scripts that the pack runs, since the built-in one may have gained files after it was copied.
    fn is_ejected(&self, pack: &Pack) -> bool {
        let is_own = |path: &&String| files::pack_of(path) == Some(&pack.name);
        self.site.contains_key(&pack.declaration())
            && self.site.keys().filter(is_own).any(|path| files::is_scenario(path))
            && self.scripts_of(pack).iter().filter(is_own).all(|path| self.site.contains_key(path))
    }

    /// The pack's rules, and every module that they import, directly or not.
    fn scripts_of(&self, pack: &Pack) -> BTreeSet<String> {
        self.scripts.sources.with_imports(pack.rules.iter().map(|rule| rule.file.clone()))
    }
}
