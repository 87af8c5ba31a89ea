//! A pack's settings: its defaults, then `settings.yaml`, then `--set`. The defaults say what is allowed.

use std::collections::BTreeMap;
use std::fmt;
use std::mem::discriminant;
use std::str::FromStr;

use super::files::SETTINGS;
use crate::data::yaml::{self, Repeats};
use crate::data::{Tree, suggestion};
use crate::script::{Diagnostic, Files, Place};

#[derive(Clone, Debug)]
pub enum Override {
    /// `PACK.KEY=VALUE`.
    Flag { path: String, value: String },
    /// As in `settings.yaml`.
    Tree(Tree),
}

impl FromStr for Override {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Override, Self::Err> {
        let (path, value) =
            text.split_once('=').filter(|(path, _)| path.contains('.')).ok_or("write PACK.KEY=VALUE")?;
        Ok(Override::Flag { path: path.into(), value: value.into() })
    }
}

impl fmt::Display for Override {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Override::Flag { path, value } => write!(f, "--set {path}={value}"),
            Override::Tree(settings) => write!(f, "settings {settings:?}"),
        }
    }
}

/// Every pack's settings, keyed by pack.
pub fn resolve(defaults: &BTreeMap<&str, Tree>, files: &Files, overrides: &[Override]) -> Result<Tree, Diagnostic> {
    let defaults = Tree::from_entries(defaults.iter().map(|(pack, settings)| ((*pack).into(), settings.clone())));
    let mut settings = defaults.clone();
    if let Some(text) = files.get(SETTINGS) {
        let given = yaml::document(text, Repeats::Refused).map_err(|error| Diagnostic::of_yaml(SETTINGS, error))?;
        settings = lay(&defaults, &settings, &given, &[]).map_err(|(path, message)| {
            Diagnostic::new(Place::of_words(SETTINGS, text, &path.split('.').collect::<Vec<_>>()), message)
        })?;
    }
    for setting in overrides {
        let given = match setting {
            Override::Flag { path, value } => nest(&defaults, path, value),
            Override::Tree(given) => given.clone(),
        };
        settings = lay(&defaults, &settings, &given, &[])
            .map_err(|(_, message)| Diagnostic::in_file(&setting.to_string(), message))?;
    }
    Ok(settings)
}

/// A flag's value under its path. Inside a map that accepts anything, the rest of the path is one key, dots and all.
fn nest(default: &Tree, path: &str, value: &str) -> Tree {
    let (key, rest) = path.split_once('.').filter(|_| !default.is_empty()).unwrap_or((path, ""));
    let value = match (&default[key], rest) {
        (Tree::Text(_), "") => value.into(),
        (Tree::List(_), "") if !value.starts_with('[') => {
            value.split(',').filter(|item| !item.is_empty()).map(scalar).collect()
        }
        (_, "") => scalar(value),
        (inner, _) => nest(inner, rest, value),
    };
    Tree::Null.with(key, value)
}

fn scalar(text: &str) -> Tree {
    yaml::document(text, Repeats::Refused).ok().filter(|value| !value.is_null()).unwrap_or_else(|| text.into())
}

/// An error holds the setting's path and the message.
fn lay(default: &Tree, held: &Tree, given: &Tree, path: &[&str]) -> Result<Tree, (String, String)> {
    let fits = discriminant(default) == discriminant(given) || default.as_number().and(given.as_number()).is_some();
    if given.is_null() {
        return Ok(held.clone());
    } else if !fits && !default.is_null() {
        let expected = match default {
            Tree::Bool(_) => "true or false",
            Tree::Text(_) => "text",
            Tree::List(_) => "a list",
            Tree::Map(_) => "a map",
            _ => "a number",
        };
        let name = if path.is_empty() { "settings".into() } else { path.join(".") };
        return Err((path.join("."), format!("{name}: expected {expected}, found {}", given.describe())));
    } else if default.entries().is_empty() {
        return Ok(held.patched(given));
    }
    given.entries().iter().try_fold(held.clone(), |laid, (key, value)| {
        let path = [path, &[key.as_str()]].concat();
        let Some(inner) = default.get(key) else {
            let what = if path.len() == 1 { "pack" } else { "setting" };
            return Err((
                path.join("."),
                format!("there is no {what} {}{}", path.join("."), suggestion(key, default.keys())),
            ));
        };
        Ok(laid.with(key, lay(inner, &held[key.as_str()], value, &path)?))
    })
}

/// Replaces each `$settings.KEY`, `$settings.KEY == TEXT` and `$settings.KEY != TEXT`. An error holds the reference.
pub fn substitute(value: &Tree, settings: &Tree) -> Result<Tree, String> {
    match value {
        Tree::List(items) => items.iter().map(|item| substitute(item, settings)).collect(),
        Tree::Map(entries) => {
            let entries = entries.iter().map(|(key, value)| Ok((key.clone(), substitute(value, settings)?)));
            Ok(Tree::from_entries(entries.collect::<Result<Vec<_>, String>>()?))
        }
        _ => {
            let Some(reference) = value.str().strip_prefix("$settings.") else { return Ok(value.clone()) };
            let find = |path: &str| {
                path.split('.').try_fold(settings, |inner, key| inner.get(key)).ok_or_else(|| value.plain())
            };
            match reference.split_whitespace().collect::<Vec<_>>()[..] {
                [path] => find(path).cloned(),
                [path, operator @ ("==" | "!="), text] => {
                    Ok(((find(path)?.plain() == text) == (operator == "==")).into())
                }
                _ => Err(value.plain()),
            }
        }
    }
}
