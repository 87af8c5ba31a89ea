//! `firesteel check`

use super::load::BundleArgs;
use super::{Ending, output};
use crate::sim::Suite;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    bundle: BundleArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Ending> {
    let bundle = args.bundle.load()?;
    let scenarios = Suite::collect(&bundle, args.bundle.folders.is_empty())?.0.len();
    let (packs, policies) = (bundle.packs.len(), bundle.scripts.policies.len());
    output::result(&format!(
        "bundle {} is sound (packs: {packs}, policies: {policies}, scenarios: {scenarios})\n",
        bundle.digest
    ))
}
