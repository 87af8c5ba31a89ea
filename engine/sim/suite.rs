//! Finds a bundle's scenarios, and runs many at once.

use std::sync::Arc;

use super::{Faults, Scenario};
use crate::bundle::{Bundle, Invalid, Pack, files};
use crate::script::{Diagnostic, map_on_threads};

#[derive(Default)]
pub struct Suite(pub Vec<Scenario>);

impl Suite {
    /// The scenarios in the site's own files or, with `built_in`, in all files.
    pub fn collect(bundle: &Arc<Bundle>, built_in: bool) -> Result<Suite, Invalid> {
        Suite::in_files(bundle, if built_in { &bundle.files } else { &bundle.site }.keys())
    }

    /// The scenarios that these packs ship, but for the files of which the site has its own copy.
    pub fn shipped_with(bundle: &Arc<Bundle>, packs: &[&Pack]) -> Result<Suite, Invalid> {
        let is_shipped = |path: &&String| {
            !bundle.site.contains_key(*path) && packs.iter().any(|pack| files::pack_of(path) == Some(&pack.name))
        };
        Suite::in_files(bundle, bundle.files.keys().filter(is_shipped))
    }

    fn in_files<'a>(bundle: &Arc<Bundle>, paths: impl Iterator<Item = &'a String>) -> Result<Suite, Invalid> {
        let built_in = files::built_in();
        let mut without_policies = None;
        let mut scenarios = Vec::new();
        for path in paths.filter(|path| files::is_scenario(path)) {
            let pack = bundle.packs.iter().find(|pack| files::pack_of(path) == Some(&pack.name));
            let is_built_in = pack.is_some_and(|pack| built_in.contains_key(&pack.declaration()));
            // A built-in pack's scenarios cannot know a site's policies and settings.
            let subject = if is_built_in {
                match &without_policies {
                    Some(loaded) => loaded,
                    None => without_policies.insert(without_site_policy(bundle)?),
                }
            } else if pack.is_some_and(|pack| pack.declined) {
                continue;
            } else {
                bundle
            };
            let found = Scenario::read_all(subject, path)
                .map_err(|mistake| Invalid { mistakes: vec![mistake], files: bundle.files.clone() })?;
            let is_skipped = |scenario: &Scenario| pack.is_some_and(|pack| pack.skipped.contains(&scenario.name));
            scenarios.extend(found.into_iter().filter(|scenario| !is_skipped(scenario)));
        }
        Ok(Suite(scenarios))
    }

    /// The same scenarios of built-in packs, to be run on another bundle's rules.
    pub fn moved_to(self, bundle: &Arc<Bundle>) -> Result<Suite, Invalid> {
        let without_policies = without_site_policy(bundle)?;
        Ok(Suite(self.0.into_iter().map(|scenario| scenario.moved_to(&without_policies)).collect()))
    }

    /// Tells `report` of each scenario as it ends: how many runs it took, or what went wrong.
    pub fn run(&self, faults: &Faults, threads: usize, report: impl Fn(&Scenario, Result<usize, Diagnostic>) + Sync) {
        self.for_each(threads, |scenario| report(scenario, scenario.run(faults)));
    }

    /// Visits the scenarios in parallel.
    pub fn for_each<'a>(&'a self, threads: usize, visit: impl Fn(&'a Scenario) + Sync) {
        map_on_threads(threads, &self.0, visit);
    }
}

/// The entries of a pack's `skipScenarios` that name none of its scenarios.
pub fn unknown_skips<'a>(bundle: &Arc<Bundle>, pack: &'a Pack) -> Vec<&'a String> {
    if pack.skipped.is_empty() {
        return Vec::new();
    }
    let paths = bundle.files.keys().filter(|path| files::is_scenario(path) && files::pack_of(path) == Some(&pack.name));
    let scenarios: Vec<_> = paths.flat_map(|path| Scenario::read_all(bundle, path).unwrap_or_default()).collect();
    pack.skipped.iter().filter(|name| !scenarios.iter().any(|scenario| scenario.name == **name)).collect()
}

fn without_site_policy(bundle: &Arc<Bundle>) -> Result<Arc<Bundle>, Invalid> {
    let mut site = bundle.site.clone();
    site.retain(|path, _| !path.starts_with("policies/") && path != files::SETTINGS);
    if site.len() == bundle.site.len() && bundle.overrides.is_empty() {
        Ok(bundle.clone())
    } else {
        Bundle::load(site, &[]).map(Arc::new)
    }
}
