//! A site's bundle on disk, changed as a kubelet changes a ConfigMap volume or as an editor saves a file.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use super::process::Scratch;

pub struct Bundle {
    folder: Scratch,
    files: BTreeMap<String, String>,
    /// The number of swaps so far; `None` for a plain folder.
    swaps: Option<usize>,
}

impl Bundle {
    /// A ConfigMap volume: flat names that link into `..data`, itself a link that is swapped at once.
    pub fn volume(files: &[(&str, &str)]) -> Self {
        Self::new(files, Some(0))
    }

    /// An ordinary folder.
    pub fn folder(files: &[(&str, &str)]) -> Self {
        Self::new(files, None)
    }

    fn new(files: &[(&str, &str)], swaps: Option<usize>) -> Self {
        let mut bundle = Self { folder: Scratch::new(), files: BTreeMap::new(), swaps };
        bundle.write(files);
        bundle
    }

    /// Adds or replaces these files, each a path and its text.
    pub fn write(&mut self, files: &[(&str, &str)]) {
        self.files.extend(files.iter().map(|(path, text)| (path.to_string(), text.to_string())));
        match self.swaps {
            Some(swaps) => self.swap(swaps + 1),
            None => files.iter().for_each(|(path, text)| self.save(path, text)),
        }
    }

    pub fn remove(&mut self, path: &str) {
        self.files.remove(path).expect("the bundle has that file");
        match self.swaps {
            Some(swaps) => {
                self.swap(swaps + 1);
                fs::remove_file(self.folder.join(flat(path))).unwrap();
            }
            None => fs::remove_file(self.folder.join(path)).unwrap(),
        }
    }

    /// Removes every file at once and, from an ordinary folder, its subfolders too.
    pub fn empty(&mut self) {
        self.files.clear();
        if let Some(swaps) = self.swaps {
            self.swap(swaps + 1);
        }
        for entry in fs::read_dir(self.folder.path()).unwrap().map(Result::unwrap) {
            match entry.path() {
                _ if entry.file_name().to_string_lossy().starts_with("..") => {}
                path if path.is_dir() => fs::remove_dir_all(path).unwrap(),
                path => fs::remove_file(path).unwrap(),
            }
        }
    }

    /// Writes beside the file, then renames over it.
    fn save(&self, path: &str, text: &str) {
        let target = self.folder.join(path);
        fs::create_dir_all(target.parent().unwrap()).unwrap();
        let draft = target.with_file_name(".draft.swp");
        fs::write(&draft, text).unwrap();
        fs::rename(draft, target).unwrap();
    }

    /// The steps of the kubelet's atomic writer.
    fn swap(&mut self, number: usize) {
        let version = format!("..version-{number}");
        fs::create_dir(self.folder.join(&version)).unwrap();
        for (path, text) in &self.files {
            fs::write(self.folder.join(&version).join(flat(path)), text).unwrap();
        }
        symlink(&version, self.folder.join("..data_tmp")).unwrap();
        fs::rename(self.folder.join("..data_tmp"), self.folder.join("..data")).unwrap();
        for name in self.files.keys().map(|path| flat(path)).filter(|name| !self.folder.join(name).is_symlink()) {
            symlink(Path::new("..data").join(&name), self.folder.join(&name)).unwrap();
        }
        if number > 1 {
            fs::remove_dir_all(self.folder.join(format!("..version-{}", number - 1))).unwrap();
        }
        self.swaps = Some(number);
    }
}

impl AsRef<Path> for Bundle {
    fn as_ref(&self) -> &Path {
        self.folder.path()
    }
}

fn flat(path: &str) -> String {
    path.replace('/', "__")
}
