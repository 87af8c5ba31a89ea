//! The manifests that packs ship under `crds/`.

use std::sync::Arc;

use crate::data::schema::Schema;
use crate::data::yaml::{self, Repeats};
use crate::data::{Kind, Tree};
use crate::script::overlay::is_built_in_path;
use crate::script::{Diagnostic, Files, map_in_parallel};

/// Each manifest, with its pack's name.
#[derive(Clone)]
pub struct Crds(Arc<[(String, Tree)]>);

impl Crds {
    pub fn load(files: &Files) -> Result<Crds, Diagnostic> {
        let crd_files = Vec::from_iter(files.iter().filter_map(|(path, text)| Some((pack_of_crds(path)?, path, text))));
        let parsed = map_in_parallel(&crd_files, |(_, path, text)| manifests_in(path, text));
        let mut manifests = Vec::new();
        for ((pack, ..), parsed) in crd_files.into_iter().zip(parsed) {
            manifests.extend(parsed?.into_iter().map(|manifest| (pack.to_owned(), manifest)));
        }
        Ok(Crds(manifests.into()))
    }

    pub fn of_pack<'a>(&'a self, pack: &'a str) -> impl Iterator<Item = &'a Tree> {
        self.0.iter().filter(move |(owner, _)| owner == pack).map(|(_, manifest)| manifest)
    }

    pub fn spec(&self, kind: &Kind) -> Option<&Tree> {
        let defines = |spec: &&Tree| spec["group"].str() == kind.group() && spec["names"]["kind"].str() == kind.name;
        self.0.iter().map(|(_, manifest)| &manifest["spec"]).find(defines)
    }

    /// With the plural and scope of its CRD if there is one, and guessed otherwise.
    pub fn kind(&self, api_version: &str, name: &str) -> Kind {
        let guess = Kind::guess(api_version, name);
        match self.spec(&guess) {
            Some(spec) => {
                Kind { plural: spec["names"]["plural"].plain(), namespaced: spec["scope"].str() != "Cluster", ..guess }
            }
            None => guess,
        }
    }

    pub fn short_names(&self, kind: &Kind) -> impl Iterator<Item = &str> {
        self.spec(kind).into_iter().flat_map(|spec| spec["names"]["shortNames"].items()).map(Tree::str)
    }

    pub fn schema(&self, kind: &Kind) -> Option<Schema> {
        let version = version_in(self.spec(kind)?, &kind.api_version)?;
        version["schema"].get("openAPIV3Schema").map(Schema::of_custom_resource)
    }

    /// Whether a server takes an object in `api_version`, and gives it as `kind` with no other change.
    pub fn converts_unchanged(&self, api_version: &str, kind: &Kind) -> bool {
        self.spec(kind).is_some_and(|spec| {
            let is_served = version_in(spec, api_version).is_some_and(|version| version["served"].is_true());
            is_served && spec["conversion"]["strategy"].str() != "Webhook"
        })
    }
}

fn version_in<'a>(spec: &'a Tree, api_version: &str) -> Option<&'a Tree> {
    spec["versions"].items().iter().find(|version| api_version.rsplit('/').next() == version["name"].as_str())
}

/// The pack in whose `crds/` this file is, unless the site has overridden the file.
fn pack_of_crds(path: &str) -> Option<&str> {
    match path.split('/').collect::<Vec<_>>()[..] {
        ["rules", pack, "crds", _] if !is_built_in_path(path) => Some(pack),
        _ => None,
    }
}

fn manifests_in(path: &str, text: &str) -> Result<Vec<Tree>, Diagnostic> {
    let mut manifests = Vec::new();
    for document in yaml::documents(text, Repeats::Refused).map_err(|error| Diagnostic::of_yaml(path, error))? {
        if document["kind"].str() == "List" {
            manifests.extend_from_slice(document["items"].items());
        } else {
            manifests.push(document);
        }
    }
    if manifests.iter().any(|manifest| manifest["kind"].is_null() || manifest.name().is_empty()) {
        return Err(Diagnostic::in_file(path, "every manifest here needs a kind and a metadata.name"));
    }
    Ok(manifests)
}
