//! Scenario tests: finding them in a bundle, and running them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use jiff::Timestamp;

use super::fault::Injection;
use super::steps::Player;
use super::{World, fault_search};
use crate::bundle::{Bundle, Invalid, files};
use crate::data::yaml::{self, Repeats};
use crate::data::{Tree, suggestion};
use crate::reconcile::Memo;
use crate::script::{Diagnostic, Place, STACK_BYTES};

const KEYS: [&str; 7] = ["name", "now", "settings", "before", "given", "steps", "invalidChildren"];

pub struct Scenario {
    pub name: String,
    pub place: Place,
    document: Tree,
    bundle: Arc<Bundle>,
}

#[derive(Clone)]
pub enum Faults {
    None,
    All,
    /// One run, to look into a failure.
    These(Vec<Injection>),
}

pub struct Suite(pub Vec<Scenario>);

impl Suite {
    /// The scenarios in the site's own files or, with `built_in`, in all files.
    pub fn collect(bundle: &Arc<Bundle>, built_in: bool) -> Result<Suite, Invalid> {
        let invalid = |mistake| Invalid { mistakes: vec![mistake], files: bundle.files.clone() };
        let shipped = files::built_in();
        let mut plain = None;
        let mut scenarios = Vec::new();
        for (path, text) in if built_in { &bundle.files } else { &bundle.site } {
            let bundle = match path.split('/').collect::<Vec<_>>()[..] {
                _ if !path.ends_with(".yaml") && !path.ends_with(".yml") => continue,
                // A shipped pack's scenarios cannot know a site's policies and settings.
                ["rules", pack, "tests", _] if shipped.contains_key(&format!("rules/{pack}/pack.yaml")) => match &plain
                {
                    Some(plain) => plain,
                    None => plain.insert(without_site_policy(bundle)?),
                },
                ["rules", _, "tests", _] | ["tests", _] => bundle,
                _ => continue,
            };
            for document in
                yaml::documents(text, Repeats::Refused).map_err(|error| invalid(Diagnostic::of_yaml(path, error)))?
            {
                let name = document["name"].str().to_owned();
                let place = Place::of_words(path, text, &["name", &name]);
                if let Some(mistake) = mistake(&document) {
                    return Err(invalid(Diagnostic::new(place, mistake)));
                }
                scenarios.push(Scenario { name, place, document, bundle: bundle.clone() });
            }
        }
        Ok(Suite(scenarios))
    }

    /// Runs them on `threads` threads, and tells `report` of each as it ends: how many runs it took, or what went wrong.
    pub fn run(&self, faults: &Faults, threads: usize, report: impl Fn(&Scenario, Result<usize, Diagnostic>) + Sync) {
        let next = AtomicUsize::new(0);
        let work = || {
            while let Some(scenario) = self.0.get(next.fetch_add(1, Ordering::Relaxed)) {
                report(scenario, scenario.run(faults));
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..threads {
                std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).expect("a thread starts");
            }
        });
    }
}

fn without_site_policy(bundle: &Arc<Bundle>) -> Result<Arc<Bundle>, Invalid> {
    let mut site = bundle.site.clone();
    site.retain(|path, _| !path.starts_with("policies/") && path != files::SETTINGS);
    if site.len() == bundle.site.len() && bundle.overrides.is_empty() {
        Ok(bundle.clone())
    } else {
        Bundle::load(site, &[]).map(Arc::new)
    }
}

fn mistake(document: &Tree) -> Option<String> {
    if let Some(key) = document.keys().find(|key| !KEYS.contains(key)) {
        let hint =
            if document["kind"].is_null() { suggestion(key, KEYS) } else { "; objects go in a subfolder".into() };
        return Some(format!("a scenario has no key `{key}`{hint}"));
    }
    (document["name"].str().is_empty() || document["steps"].items().is_empty())
        .then(|| "a scenario needs a `name` and `steps`".into())
}

impl Scenario {
    pub fn run(&self, faults: &Faults) -> Result<usize, Diagnostic> {
        let bundle = match self.document.get("settings") {
            Some(settings) => {
                self.bundle.with_settings(settings).map_err(|invalid| self.failed(invalid.to_string()))?.into()
            }
            None => self.bundle.clone(),
        };
        let (clean, result) = self.play(&bundle, &[], None);
        result?;
        let memo = Arc::<Memo>::default();
        let play = |injections: &[Injection]| self.play(&bundle, injections, Some(memo.clone()));
        let runs = match faults {
            Faults::None => Ok(0),
            Faults::All => fault_search::search(self, clean, play),
            Faults::These(injections) => fault_search::single(self, &clean, injections, play),
        };
        runs.map(|runs| runs + 1).map_err(|message| self.failed(message))
    }

    fn failed(&self, message: String) -> Diagnostic {
        Diagnostic::new(self.place.clone(), message)
    }

    fn play(
        &self,
        bundle: &Arc<Bundle>,
        injections: &[Injection],
        memo: Option<Arc<Memo>>,
    ) -> (World, Result<(), Diagnostic>) {
        let now = self.document["now"].as_str().unwrap_or("2026-01-01T00:00:00Z").parse::<Timestamp>();
        let mut world = World::new(bundle, *now.as_ref().unwrap_or(&Timestamp::UNIX_EPOCH));
        (world.traffic.injections, world.reconciler.memo) = (injections.to_vec(), memo);
        let mut player = Player { world, file: &self.place.file, running: false };
        let result =
            now.map_err(|error| self.failed(format!("now: {error}"))).and_then(|_| self.play_steps(&mut player));
        (player.world, result)
    }

    fn play_steps(&self, player: &mut Player) -> Result<(), Diagnostic> {
        let document = &self.document;
        let given = document["before"].items().iter().try_for_each(|step| player.play(step)).and_then(|()| {
            document["given"]
                .items()
                .iter()
                .try_for_each(|object| player.create(&player.resolve(object)?, &Tree::Null))?;
            player.world.settle()
        });
        self.judge(&player.world, given.map_err(|message| self.failed(format!("given: {message}"))))?;
        player.running = true;
        for (at, step) in document["steps"].items().iter().enumerate() {
            let result = player
                .play(step)
                .map_err(|message| Diagnostic::new(self.place_of_step(at), format!("step {}: {message}", at + 1)));
            self.judge(&player.world, result)?;
        }
        Ok(())
    }

    /// A rule's own mistake explains more than the expectation that it upset.
    fn judge(&self, world: &World, result: Result<(), Diagnostic>) -> Result<(), Diagnostic> {
        let invalid = world.cluster.invalid.first().filter(|_| !self.document["invalidChildren"].is_true());
        if let Some(mistake) = world.failure().cloned().or(invalid.map(|message| self.failed(message.clone()))) {
            return Err(mistake);
        }
        result.map_err(|mut failure| {
            let last = world.records.iter().flat_map(|record| &record.outcome.refusals).last();
            failure.message.extend(last.map(|refusal| format!("\nthe last refusal was: {}", refusal.message)));
            failure
        })
    }

    /// The line of the nth item under `steps`, if they are written one below the other.
    fn place_of_step(&self, at: usize) -> Place {
        let lines = self.bundle.files[&self.place.file].lines().enumerate().skip(self.place.line);
        let lines =
            lines.take_while(|(_, line)| !line.starts_with("---")).skip_while(|(_, line)| !line.starts_with("steps:"));
        let dashes: Vec<_> = lines
            .filter_map(|(number, line)| {
                Some((number, line.find("- ").filter(|dash| line[..*dash].trim().is_empty())?))
            })
            .collect();
        let step = dashes.iter().filter(|(_, dash)| *dash == dashes[0].1).nth(at);
        step.map_or_else(|| self.place.clone(), |(number, dash)| Place::new(&self.place.file, number + 1, dash + 3))
    }
}
