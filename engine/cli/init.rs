//! `firesteel init`

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, bail};

use super::{Ending, output};
use crate::bundle::files;
use crate::script::Files;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Copy out this built-in pack for editing, in place of the starter files
    #[arg(long, value_name = "PACK")]
    eject: Option<String>,
}

pub fn run(args: &Args) -> anyhow::Result<Ending> {
    let files = args.eject.as_deref().map_or_else(|| Ok(files::starter()), pack)?;
    if let Some(taken) = files.keys().map(|path| args.folder.join(path)).find(|path| path.exists()) {
        bail!("{} exists already, so nothing was written", taken.display());
    }
    for (path, text) in &files {
        let path = args.folder.join(path);
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, &**text));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    let folder = args.folder.display();
    output::note(format_args!("Wrote {} files to {folder}. Try: firesteel test --bundle {folder}", files.len()));
    Ok(Ending::Success)
}

fn pack(name: &str) -> anyhow::Result<Files> {
    let mut files = files::built_in();
    let packs = files::packs(&files);
    if !packs.contains(&name) {
        bail!("there is no built-in pack {name}; choose from {}", packs.join(", "));
    }
    files.retain(|path, _| path.split('/').nth(1) == Some(name));
    Ok(files)
}
