//! `firesteel test`

use anyhow::bail;
use parking_lot::Mutex;

use super::Ending;
use super::load::BundleArgs;
use super::output::{self, GREEN, RED};
use crate::sim::{Faults, Injection, Suite};

#[derive(clap::Args)]
pub struct Args {
    /// Run only the scenarios with this text in their name or their file's
    filter: Option<String>,
    #[command(flatten)]
    bundle: BundleArgs,
    /// Repeat each scenario with every fault at every write, then with seeded pairs
    #[arg(long)]
    faults: bool,
    /// Repeat each scenario once, with these faults
    #[arg(long, value_name = "FAULT@WRITE", value_delimiter = ',')]
    fault: Vec<Injection>,
}

pub fn run(args: &Args) -> anyhow::Result<Ending> {
    let bundle = args.bundle.load()?;
    let mut suite = Suite::collect(&bundle, args.bundle.folders.is_empty())?;
    if let Some(filter) = &args.filter {
        suite.0.retain(|scenario| scenario.name.contains(filter) || scenario.place.file.contains(filter));
        if suite.0.is_empty() {
            bail!("no scenario has \"{filter}\" in its name or its file's");
        }
    } else if suite.0.is_empty() {
        output::warning("this bundle has no scenarios; they go in tests/*.yaml");
    }
    let faults = match (&args.fault[..], args.faults) {
        ([], false) => Faults::None,
        ([], true) => Faults::All,
        (injections, _) => Faults::These(injections.to_vec()),
    };

    let tally = Mutex::new((0, Vec::new()));
    suite.run(&faults, std::thread::available_parallelism().map_or(1, usize::from), |scenario, result| {
        let (runs, failures) = &mut *tally.lock();
        let mark = if result.is_ok() { format!("{GREEN}ok{GREEN:#}    ") } else { format!("{RED}FAILED{RED:#}") };
        let _ = output::styled_result(&format!("{mark} {}: {}\n", scenario.place.file, scenario.name));
        match result {
            Ok(count) => *runs += count,
            Err(failure) => failures.push(format!(
                "\n{RED}FAILED{RED:#} {}\n{}",
                scenario.name,
                output::report(&failure, &bundle.files)
            )),
        }
    });
    let (runs, failures) = tally.into_inner();
    let runs = if matches!(faults, Faults::None) { String::new() } else { format!(" ({runs} runs)") };
    output::styled_result(&format!(
        "{}\n{} passed{runs}, {} failed\n",
        failures.concat(),
        suite.0.len() - failures.len(),
        failures.len()
    ))?;
    Ok(if failures.is_empty() { Ending::Success } else { Ending::Failure })
}
