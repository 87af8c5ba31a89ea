//! Files → one immutable, compiled bundle with a digest.

mod configuration;
mod crds;
mod declarations;
pub mod files;
pub mod json_schema;
mod lint;
mod overridden;
mod pack;
mod policy;
mod review;
mod rule;
mod settings;
mod summary;

use std::sync::Arc;

pub use crds::Crds;
pub use pack::Pack;
pub use policy::SitePolicy;
pub use rule::{Declared, Metric, MetricType, Relation, Rule, Watch, declaring_file, undeclared};
pub use settings::Override;
pub use summary::{StateField, Summary};

use self::configuration::Configuration;
use crate::data::{Tree, map, yaml};
use crate::script::{Diagnostic, Files, Scripts};

pub struct Bundle {
    /// Of the site's files and overrides, apart from `approved`.
    pub digest: String,
    /// What the site lays over the built-in files.
    pub site: Files,
    pub overrides: Vec<Override>,
    /// The site's and the built-in ones. One that the site overrides is kept too, under its `built_in_path`.
    pub files: Files,
    pub packs: Vec<Pack>,
    /// In the order in which they apply.
    pub policies: Vec<Arc<SitePolicy>>,
    /// All of them, in the form of `settings.yaml`.
    pub settings: Tree,
    pub crds: Crds,
    pub scripts: Arc<Scripts>,
}

/// Why files are not a bundle.
#[derive(Debug)]
pub struct Invalid {
    pub mistakes: Vec<Diagnostic>,
    pub files: Files,
}

impl std::fmt::Display for Invalid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.mistakes.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("; "))
    }
}

impl std::error::Error for Invalid {}

pub fn digest(site: &Files, overrides: &[Override]) -> String {
    let files =
        site.iter().filter(|(path, _)| *path != files::APPROVED).map(|(path, text)| (path.into(), (**text).into()));
    map! { "files": Tree::from_entries(files), "overrides": overrides.iter().map(Override::to_string).collect::<Tree>() }.digest()
}

pub fn approves(site: &Files, digest: &str) -> bool {
    site.get(files::APPROVED).is_some_and(|text| text.split_whitespace().any(|word| word == digest))
}

impl Bundle {
    pub fn load(site: Files, overrides: &[Override]) -> Result<Bundle, Invalid> {
        Bundle::load_trusting(site, overrides, |_| false)
    }

    /// Leaves out the policies, and their settings too, which would otherwise be refused as unknown.
    pub fn load_without_policies(mut site: Files, overrides: &[Override]) -> Result<Bundle, Invalid> {
        site.retain(|path, _| !path.starts_with("policies/"));
        if let Some(Ok(settings)) = site.contains_key(files::SETTINGS).then(|| files::document(&site, files::SETTINGS))
            && settings.get(policy::SETTINGS_KEY).is_some()
        {
            site.insert(files::SETTINGS.into(), yaml::print(&settings.without(policy::SETTINGS_KEY)).into());
        }
        let is_of_pack = |setting: &&Override| match setting {
            Override::Flag { path, .. } => path.split('.').next() != Some(policy::SETTINGS_KEY),
            Override::Tree(_) => true,
        };
        Bundle::load(site, &Vec::from_iter(overrides.iter().filter(is_of_pack).cloned()))
    }

    /// For a dry run, which spends most of its time compiling. The site's files are checked as ever, but a built-in
    /// script or template is compiled only when it is first used.
    pub fn load_on_demand(site: Files, overrides: &[Override]) -> Result<Bundle, Invalid> {
        // A site's file under `rules/` can break the built-in scripts that import it.
        if site.keys().any(|path| path.starts_with("rules/")) {
            return Bundle::load(site, overrides);
        }
        Bundle::load_trusting(site.clone(), overrides, |path| !site.contains_key(path))
    }

    fn load_trusting(
        site: Files,
        overrides: &[Override],
        is_trusted: impl Fn(&str) -> bool,
    ) -> Result<Bundle, Invalid> {
        let files = files::laid_over(files::built_in(), &site);
        let compiled = std::thread::scope(|scope| {
            let crds = scope.spawn(|| Crds::load(&files));
            let scripts = Scripts::compile(&files, is_trusted)?;
            Ok((crds.join().expect("reading YAML does not panic").map_err(|mistake| vec![mistake])?, scripts))
        });
        match compiled {
            Ok((crds, scripts)) => Bundle::configured(site, overrides.to_vec(), files, crds, scripts.into()),
            Err(mistakes) => Err(Invalid { mistakes, files }),
        }
    }

    fn configured(
        site: Files,
        overrides: Vec<Override>,
        files: Files,
        crds: Crds,
        scripts: Arc<Scripts>,
    ) -> Result<Bundle, Invalid> {
        match Configuration::load(&files, &overrides, &crds, &scripts) {
            Ok(Configuration { packs, policies, settings }) => {
                let digest = digest(&site, &overrides);
                Ok(Bundle { digest, site, overrides, files, packs, policies, settings, crds, scripts })
            }
            Err(mistakes) => Err(Invalid { mistakes, files }),
        }
    }

    /// The same scripts under further settings, given as in `settings.yaml`.
    pub fn with_settings(&self, settings: &Tree) -> Result<Bundle, Invalid> {
        let overrides = [self.overrides.clone(), vec![Override::Tree(settings.clone())]].concat();
        Bundle::configured(self.site.clone(), overrides, self.files.clone(), self.crds.clone(), self.scripts.clone())
    }

    /// The same scripts with every setting at its default.
    pub fn without_settings(&self) -> Result<Bundle, Invalid> {
        let (mut site, mut files) = (self.site.clone(), self.files.clone());
        site.remove(files::SETTINGS);
        files.remove(files::SETTINGS);
        Bundle::configured(site, Vec::new(), files, self.crds.clone(), self.scripts.clone())
    }

    /// Whether a script or a policy's `namespaceSelector` does.
    pub fn reads_namespace_labels(&self) -> bool {
        self.scripts.reads_namespace_labels() || self.policies.iter().any(|policy| policy.scope.selector.is_some())
    }

    pub fn rules(&self) -> impl Iterator<Item = &Arc<Rule>> {
        self.packs.iter().flat_map(|pack| &pack.rules)
    }

    /// Those that are enabled, and those that are only off by default: a dry run or a test may well be about these.
    pub fn undeclined_packs(&self) -> impl Iterator<Item = &Pack> {
        self.packs.iter().filter(|pack| !pack.declined)
    }

    /// Those whose CRDs and rights a cluster is given.
    pub fn packs_to_install(&self) -> impl Iterator<Item = &Pack> {
        self.undeclined_packs().filter(|pack| pack.enabled || !pack.opt_in)
    }

    /// The object in the version that its rule asks the API server for, if its CRD says that the two are alike.
    pub fn in_served_version(&self, object: &Tree) -> Tree {
        let kinds = Vec::from_iter(self.rules().map(|rule| &rule.parent.kind).filter(|kind| kind.covers(object)));
        let given = object["apiVersion"].str();
        let is_served = kinds.iter().any(|kind| kind.api_version == given);
        match kinds.into_iter().find(|kind| !is_served && self.crds.converts_unchanged(given, kind)) {
            Some(kind) => object.with("apiVersion", kind.api_version.as_str()),
            None => object.clone(),
        }
    }

    pub fn enabled_packs(&self) -> impl Iterator<Item = &Pack> {
        self.packs.iter().filter(|pack| pack.enabled)
    }

    /// Whether the site accepts the harm that the gate finds in this bundle.
    pub fn is_approved(&self) -> bool {
        approves(&self.site, &self.digest)
    }
}
