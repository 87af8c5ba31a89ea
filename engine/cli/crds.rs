//! `firesteel crds`: prints the CRDs that the packs ship.

use super::Exit;
use super::load::BundleArgs;
use super::output::{self, Format};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    bundle: BundleArgs,
    #[arg(short, long, value_enum, default_value = "yaml")]
    output: Format,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let bundle = args.bundle.load()?;
    let crds = bundle.packs_to_install().flat_map(|pack| bundle.crds.of_pack(&pack.name));
    output::manifests(&Vec::from_iter(crds.cloned()), args.output)
}
