//! Manifests from files, folders and standard input.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};

use crate::data::Tree;
use crate::data::yaml::{self, Repeats};

/// Each object, with the name of its file.
pub fn read(paths: &[PathBuf]) -> anyhow::Result<Vec<(String, Tree)>> {
    let mut objects = Vec::new();
    for path in files(paths)? {
        let name = if path == Path::new("-") { "standard input".into() } else { path.display().to_string() };
        let text = text(&path).with_context(|| format!("cannot read {name}"))?;
        let documents = yaml::documents(&text, Repeats::LastWins);
        let documents =
            documents.map_err(|error| anyhow!("{name}:{}:{}: {}", error.line, error.column, error.message))?;
        for (at, document) in documents.iter().enumerate() {
            flatten(document, &mut |object| objects.push((name.clone(), object)))
                .with_context(|| format!("{name}: document {}", at + 1))?;
        }
    }
    Ok(objects)
}

/// A folder stands for the manifests directly in it, as with kubectl.
pub fn files(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let entries = path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut inside: Vec<PathBuf> = entries.with_context(|| format!("cannot read {}", path.display()))?;
        inside.retain(|file| {
            file.is_file() && file.extension().is_some_and(|end| end == "yaml" || end == "yml" || end == "json")
        });
        inside.sort();
        files.extend(inside);
    }
    Ok(files)
}

fn text(path: &Path) -> anyhow::Result<String> {
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(std::io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(yaml::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    yaml::decode(&bytes).map_err(anyhow::Error::msg)
}

fn flatten(document: &Tree, keep: &mut dyn FnMut(Tree)) -> anyhow::Result<()> {
    if !document.is_map() {
        bail!("expected a Kubernetes object, found {}", document.describe());
    }
    if let Some(missing) = ["apiVersion", "kind"].into_iter().find(|key| document[*key].str().is_empty()) {
        bail!("{missing} is missing; every Kubernetes object needs one");
    }
    match document["kind"].str().strip_suffix("List").filter(|_| document.get("items").is_some()) {
        None => keep(document.clone()),
        Some("") => document["items"].items().iter().try_for_each(|item| flatten(item, keep))?,
        // The items of a typed list may leave their type out.
        Some(kind) => {
            let typed =
                |item: &Tree| Tree::Null.with("apiVersion", &document["apiVersion"]).with("kind", kind).patched(item);
            document["items"].items().iter().try_for_each(|item| flatten(&typed(item), keep))?;
        }
    }
    Ok(())
}
