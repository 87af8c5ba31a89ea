//! One folder of tests/releases.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

/// The name of the ConfigMap with the last good bundle.
pub const SAVED_BUNDLE: &str = "firesteel-last-good";

pub const STORED_FILE: &str = "recorded/objects.jsonl";
pub const SAVED_BUNDLE_FILE: &str = "recorded/saved-bundle.json";

pub fn changes_file(step: &str) -> String {
    format!("recorded/after-{step}.txt")
}

pub struct Release(PathBuf);

impl Release {
    pub fn all() -> Vec<Self> {
        let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases")).unwrap();
        let folders = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
        let releases: Vec<_> = folders.map(Self).collect();
        assert!(!releases.is_empty(), "tests/releases holds no release");
        releases
    }

    pub fn is_recorded(&self) -> bool {
        self.0.join("recorded").exists()
    }

    pub fn site(&self) -> PathBuf {
        self.0.join("site")
    }

    /// A bundle with nothing but the release's own Kubeflow `pack.yaml`.
    pub fn copied_pack(&self) -> PathBuf {
        self.0.join("copied-pack")
    }

    /// The `--set` flags of the site. They count in its bundle's digest.
    pub fn flags(&self) -> Vec<String> {
        self.read("flags.txt").lines().map(str::to_owned).collect()
    }

    pub fn manifests(&self) -> Vec<Value> {
        serde_saphyr::from_str(&self.read("manifests.yaml")).unwrap()
    }

    pub fn stored(&self) -> Vec<Value> {
        self.read(STORED_FILE).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn saved_bundle(&self) -> Value {
        serde_json::from_str(&self.read(SAVED_BUNDLE_FILE)).unwrap()
    }

    /// What the release itself changed after this step.
    pub fn changes_after(&self, step: &str) -> String {
        self.read(&changes_file(step))
    }

    pub fn read(&self, file: &str) -> String {
        let path = self.0.join(file);
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    pub fn write(&self, file: &str, text: &str) {
        let path = self.0.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}
