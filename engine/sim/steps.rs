//! Plays a scenario's steps on a world.

use std::sync::Arc;

use jiff::SignedDuration;

use super::cluster::Denial;
use super::format::{PHASES, verb};
use super::name::Name;
use super::{Note, Step, World, expect};
use crate::data::time::duration;
use crate::data::yaml::{self, Repeats};
use crate::data::{Tree, map};

pub struct Player<'a> {
    pub world: World,
    /// The scenario's file, which others are found from.
    pub file: &'a str,
    /// Whether firesteel reconciles after each step. It does not during `before` and `offline` steps.
    pub is_running: bool,
}

impl Player<'_> {
    pub fn play(&mut self, step: &Tree) -> Result<(), String> {
        let verb = verb(step)?;
        let is_expectation = ["expect", "events", "metrics"].contains(&verb);
        // Under faults only the end state is judged: events may be lost, and counters start again.
        if is_expectation && !self.world.traffic.injections.is_empty() {
            return Ok(());
        }
        let step = &if verb == "offline" { step.clone() } else { self.resolve(step)? };
        let subject = &step[verb];
        match verb {
            "expect" => return expect::objects(&self.world, step),
            "events" => return expect::events(&self.world, subject),
            "metrics" => return expect::metrics(&self.world, subject),
            "show" if self.world.journal.is_none() => return Ok(()),
            "show" => return self.show(step),
            "create" => self.create(subject, &step["with"])?,
            "advance" => self.advance(subject)?,
            "refuse" => {
                let code = step["code"].as_int().and_then(|code| u16::try_from(code).ok()).unwrap_or(403);
                let message = step["message"].as_str().unwrap_or("refused by the scenario").into();
                self.world.cluster.denials.insert(0, Denial { name: Name::parse(subject)?, code, message });
            }
            "allow" => {
                let denials = &mut self.world.cluster.denials;
                if denials.extract_if(.., |denial| denial.name.to_string() == subject.str()).count() == 0 {
                    return Err(format!("no `refuse` step names {}", subject.describe()));
                }
            }
            "set" => {
                let bundle =
                    self.world.reconciler.bundle.with_settings(subject).map_err(|invalid| invalid.to_string())?;
                self.world.reload(&Arc::new(bundle));
            }
            "offline" => {
                let was_running = std::mem::replace(&mut self.is_running, false);
                subject.items().iter().try_for_each(|step| self.play(step))?;
                self.is_running = was_running;
                self.world.restart();
            }
            _ => self.change(verb, step)?,
        }
        if self.is_running { self.world.settle() } else { Ok(()) }
    }

    fn advance(&mut self, by: &Tree) -> Result<(), String> {
        let seconds = match by.as_number() {
            Some(seconds) => seconds,
            None => duration(&by.plain())?,
        };
        let by = SignedDuration::try_from_secs_f64(seconds).ok().filter(|by| !by.is_negative());
        let until = by.and_then(|by| self.world.cluster.now.checked_add(by).ok()).ok_or("the clock cannot go there")?;
        if self.is_running {
            self.world.advance(until)
        } else {
            self.world.set_clock(until);
            Ok(())
        }
    }

    fn show(&mut self, step: &Tree) -> Result<(), String> {
        let name = Name::parse(&step["show"])?;
        let note = |object: &Tree| match step["path"].as_str() {
            Some(path) => {
                Note { subject: format!("{}, {path}", object.title()), text: yaml::print(&expect::field(object, path)) }
            }
            None => Note { subject: object.title(), text: yaml::print(object) },
        };
        let mut notes = Vec::from_iter(expect::named(&self.world, &name).iter().map(note));
        if notes.is_empty() {
            notes.push(Note {
                subject: name.to_string(),
                text: format!("not found; {}", expect::describe_kind(&self.world, &name)),
            });
        }
        if let Some(journal) = &mut self.world.journal {
            journal.step().notes.append(&mut notes);
        }
        Ok(())
    }

    /// Starts a new step in the journal, if one is kept.
    pub fn begin(&mut self, label: String, step: &Tree) {
        let Some(journal) = &mut self.world.journal else { return };
        let summary = verb(step).map(|verb| format!("{verb} {}", step[verb].as_str().unwrap_or_default()));
        journal.steps.push(Step { label, summary: summary.unwrap_or_default().trim_end().into(), ..Step::default() });
    }

    /// An `edit`, `pod` or `delete` step.
    fn change(&mut self, verb: &str, step: &Tree) -> Result<(), String> {
        let name = if verb == "pod" && !step[verb].str().starts_with("Pod") {
            Name::parse(&format!("Pod/{}", step[verb].plain()).into())?
        } else {
            Name::parse(&step[verb])?
        };
        let objects = expect::named(&self.world, &name);
        // A name that matches nothing is a mistake, unless a fault has deleted the pod that it meant.
        if objects.is_empty() && !self.world.garbage_collected.iter().any(|pod| name.matches(pod)) {
            expect::exactly_one(&self.world, &name)?;
        }
        let cluster = &mut self.world.cluster;
        for object in objects {
            match verb {
                "edit" if !step["with"].is_map() => return Err("`edit` needs `with`, a map".into()),
                "edit" => cluster.edit(&object, &step["with"])?,
                "pod" => cluster.edit(&object, &map! { "status": pod_status(&object, step, cluster.now.into())? })?,
                _ => {
                    if step["orphan"].is_true() {
                        cluster.orphan_dependants(&object);
                    }
                    cluster.delete(&object, None);
                }
            }
        }
        Ok(())
    }

    pub fn create(&mut self, source: &Tree, patch: &Tree) -> Result<(), String> {
        let objects = match source["file"].as_str() {
            None => vec![source.clone()],
            Some(relative) => {
                let path = crate::script::beside(self.file, relative);
                let files = &self.world.reconciler.bundle.files;
                let text = files.get(&path).ok_or_else(|| format!("there is no file {path} in the bundle"))?;
                yaml::documents(text, Repeats::LastWins).map_err(|error| format!("{path}: {error}"))?
            }
        };
        for mut object in objects {
            // `with` may stand beside `file`, beside the step's `create`, or both.
            if source.get("file").is_some()
                && let Some(patch) = source.get("with")
            {
                object = object.patched(patch);
            }
            if patch.is_map() {
                object = object.patched(patch);
            }
            self.world.cluster.add(&self.world.reconciler.bundle.in_served_version(&object))?;
        }
        Ok(())
    }

    /// Replaces each `{$from, path}` with that field's present value.
    pub fn resolve(&self, value: &Tree) -> Result<Tree, String> {
        match value {
            Tree::Map(_) if !value["$from"].is_null() => {
                let object = expect::exactly_one(&self.world, &Name::parse(&value["$from"])?)?;
                let found = Some(expect::field(&object, value["path"].str())).filter(|found| !found.is_null());
                found.ok_or_else(|| format!("{} has no {}", object.title(), value["path"].describe()))
            }
            Tree::Map(entries) => {
                let entries = entries.iter().map(|(key, value)| Ok((key.clone(), self.resolve(value)?)));
                Ok(Tree::from_entries(entries.collect::<Result<Vec<_>, String>>()?))
            }
            Tree::List(items) => items.iter().map(|item| self.resolve(item)).collect(),
            scalar => Ok(scalar.clone()),
        }
    }
}

/// What a kubelet would report.
fn pod_status(pod: &Tree, step: &Tree, now: Tree) -> Result<Tree, String> {
    let phase = step["phase"].str();
    if !PHASES.contains(&phase) {
        return Err("`pod` needs a `phase`: Pending, Running, Succeeded, Failed or Unknown".into());
    }
    let containers = pod["spec"]["containers"].items();
    let chosen = step.get("container").or(containers.first().map(|first| &first["name"]));
    let ended = |code: i64, reason: &Tree| {
        let reason = reason.as_str().unwrap_or(if code == 0 { "Completed" } else { "Error" });
        map! { "terminated": map! { "exitCode": code, "reason": reason, "finishedAt": &now } }
    };
    let status = |name: &Tree| {
        let state = match (step["exitCode"].as_int().filter(|_| Some(name) == chosen), phase) {
            (Some(code), _) => ended(code, &step["reason"]),
            (None, "Succeeded") => ended(0, &Tree::Null),
            (None, "Running") => map! { "running": map! { "startedAt": &now } },
            (None, "Pending") if Some(name) == chosen => map! { "waiting": map! { "reason": step.get("reason")? } },
            _ => return None,
        };
        Some(map! { "name": name, "ready": !state["running"].is_null(), "state": state })
    };
    let mut names: Vec<_> = containers.iter().map(|container| &container["name"]).collect();
    names.extend(chosen.filter(|chosen| !names.contains(chosen)));
    let statuses: Tree = names.into_iter().filter_map(status).collect();
    let is_ready = phase == "Running" && statuses.items().iter().all(|status| status["ready"].is_true());
    let ready = map! { "type": "Ready", "status": if is_ready { "True" } else { "False" } };
    let reason = step.get("reason").filter(|_| phase == "Failed" && step["exitCode"].is_null());
    Ok(map! { "phase": phase, "reason": reason, "conditions": vec![ready], "containerStatuses": statuses })
}
