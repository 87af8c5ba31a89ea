//! `firesteel render`: reconciles some manifests on the cluster in memory, and prints the children that the rules make.

mod as_new;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::bail;
use jiff::Timestamp;

use self::as_new::as_new;
use super::input::{self, Input};
use super::load::BundleArgs;
use super::output::{self, Format};
use super::{Exit, explain, journal};
use crate::bundle::Bundle;
use crate::data::{Kind, Tree};
use crate::reconcile::{Verb, Verdict};
use crate::sim::{Added, Id, World};

#[derive(clap::Args)]
pub struct Args {
    /// Manifests: files, folders, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    bundle: BundleArgs,
    #[arg(short, long, value_enum, default_value = "yaml")]
    output: Format,
    /// The time that the rules see, such as 2026-01-01T00:00:00Z
    #[arg(long, value_name = "TIME")]
    now: Option<Timestamp>,
    /// Drop the inputs' status and children first, to show a launch from the start
    #[arg(long)]
    as_new: bool,
    /// Print the inputs too, with their status
    #[arg(long)]
    with_status: bool,
    /// Describe each pass, and what each policy changed, on standard error
    #[arg(long)]
    explain: bool,
    /// Render again whenever a manifest or the bundle changes
    #[arg(long)]
    watch: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    if args.watch { render_at_each_change(args) } else { render(args) }
}

fn render_at_each_change(args: &Args) -> anyhow::Result<Exit> {
    if args.files.iter().any(|file| file == Path::new("-")) {
        bail!("--watch needs files; it cannot follow standard input");
    }
    let mut last = None;
    loop {
        let inputs: Vec<_> =
            input::files(&args.files).unwrap_or_default().iter().map(|file| std::fs::read(file).ok()).collect();
        let state = Some((args.bundle.site().map_err(|error| error.to_string()), inputs));
        if state != last {
            if last.is_some() && matches!(args.output, Format::Yaml) {
                output::result("---\n")?;
            }
            last = state;
            if let Err(error) = render(args) {
                output::fatal(&error);
            }
            output::note("Watching for changes. Press Ctrl-C to stop.");
        }
        std::thread::sleep(Duration::from_millis(200));
    }
}

fn render(args: &Args) -> anyhow::Result<Exit> {
    let mut inputs = input::read(&args.files)?;
    let bundle = Arc::new(Bundle::load_on_demand(args.bundle.site()?, &args.bundle.overrides)?);
    for input in &mut inputs {
        input.object = bundle.in_served_version(&input.object);
    }
    let rules = || bundle.undeclined_packs().flat_map(|pack| &pack.rules);
    let is_served = |object: &Tree| {
        rules()
            .any(|rule| rule.parent.kind.covers(object) && rule.parent.kind.api_version == object["apiVersion"].str())
    };
    if !inputs.iter().any(|input| is_served(&input.object)) {
        bail!("{}", nothing_matches(&bundle, &inputs));
    }
    if args.as_new {
        inputs = as_new(&inputs, &rules().collect::<Vec<_>>());
    }
    let mut world = World::new(&bundle, args.now.unwrap_or_else(Timestamp::now));
    journal::start(&mut world);

    // Owners first, so that a reference with no uid can be given one.
    inputs.sort_by_key(|input| !input.object.owners().is_empty());
    let mut errors = Vec::new();
    let mut given = Vec::new();
    for Input { source, object } in &inputs {
        if !is_served(object) && rules().any(|rule| rule.parent.kind.covers(object)) {
            errors.push(format!(
                "{source}: {}: no rule serves the version {}",
                object.title(),
                object["apiVersion"].str()
            ));
            continue;
        }
        match world.cluster.add(object) {
            Ok(Added { stored, warnings }) => {
                warnings
                    .iter()
                    .for_each(|field| output::warning(format_args!("{source}: {}: {field}", stored.title())));
                given.push(stored);
            }
            Err(message) => errors.push(format!("{source}: {message}")),
        }
    }
    errors.extend(world.settle().err());
    if args.explain {
        explain::passes(&world.records);
    }
    journal::print(&world);
    errors.iter().for_each(output::error);
    let has_errors = print_problems(&world, &bundle);
    output::manifests(&results(&world, &given, args.with_status), args.output)?;
    if !args.watch {
        // The process is about to end, and freeing the compiled scripts would take a twentieth of its time.
        std::mem::forget(bundle);
    }
    Ok(if has_errors || !errors.is_empty() { Exit::Failure } else { Exit::Success })
}

fn nothing_matches(bundle: &Bundle, inputs: &[Input]) -> String {
    let list =
        |kinds: BTreeSet<String>| if kinds.is_empty() { "no objects".into() } else { Vec::from_iter(kinds).join(", ") };
    let found = list(inputs.iter().map(|input| Kind::of(&input.object).to_string()).collect());
    let served =
        list(bundle.undeclined_packs().flat_map(|pack| &pack.rules).map(|rule| rule.parent.kind.to_string()).collect());
    let declined = bundle.packs.iter().filter(|pack| pack.declined);
    let declined: String = declined.map(|pack| format!("\n  disabled: {0}, by {0}.enabled=false", pack.name)).collect();
    format!("no rule matches anything in the input\n  found: {found}\n  rules serve: {served}{declined}")
}

/// Prints warnings, deferrals, refusals and failures, each once. Returns whether there was a refusal or a failure.
fn print_problems(world: &World, bundle: &Bundle) -> bool {
    let mut printed = BTreeSet::new();
    let mut has_errors = false;
    for record in &world.records {
        let subject = explain::subject(&world.reconciler, &record.key);
        if let Verdict::Failed(diagnostic) = &record.outcome.verdict
            && printed.insert((&record.key, diagnostic.to_string()))
        {
            output::note(format_args!("{}  while reconciling {subject}", output::report(diagnostic, &bundle.files)));
            has_errors = true;
        }
        for refusal in
            record.outcome.refusals.iter().filter(|refusal| printed.insert((&record.key, refusal.message.clone())))
        {
            output::error(format_args!("{subject}: {}", refusal.message));
            has_errors = true;
        }
    }
    let is_worth_printing = |event: &&Tree| event["type"].str() == "Warning" || event["reason"].str() == "Deferred";
    for record in &world.records {
        for event in record.outcome.events.iter().filter(is_worth_printing) {
            let message = event["message"].str();
            if !printed.iter().any(|(key, known)| **key == record.key && message.contains(known.as_str())) {
                output::warning(format_args!("{}: {message}", explain::subject(&world.reconciler, &record.key)));
                printed.insert((&record.key, message.into()));
            }
        }
    }
    has_errors
}

/// The objects that the rules made and did not delete, as they were sent and in that order.
fn results(world: &World, given: &[Tree], with_status: bool) -> Vec<Tree> {
    let cluster = &world.cluster;
    let mut printed = BTreeSet::new();
    let mut results = Vec::new();
    let written =
        world.writes().filter(|write| [Verb::Create, Verb::Apply].contains(&write.verb) && write.failure.is_none());
    for object in given.iter().filter(|_| with_status).chain(written.map(|write| &write.after)) {
        let id = Id::of(object);
        let Some(stored) = cluster.objects.get(&id).filter(|_| printed.insert(id.clone())) else { continue };
        let is_parent =
            world.reconciler.controllers.iter().any(|controller| controller.rule.parent.kind.covers(stored));
        results.push(match cluster.sent.get(&id) {
            Some(sent) if !(with_status && is_parent) => sent.clone(),
            _ => stored.with_meta("resourceVersion", Tree::Null),
        });
    }
    results
}
