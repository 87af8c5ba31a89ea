//! The figures of a run, as a Markdown table and as JSON.

use std::fs;

use serde::Serialize;
use serde_json::{Value, json};

use crate::Options;
use crate::harness::{firesteel, output_of};

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
}

#[derive(Serialize)]
struct Figure {
    measure: String,
    name: String,
    value: f64,
    unit: &'static str,
    target: Option<Target>,
    met: Option<bool>,
}

pub struct Report {
    setting: Value,
    measure: String,
    figures: Vec<Figure>,
}

impl Report {
    pub fn new(options: &Options) -> Self {
        let field = |file: &str, key: &str| {
            let text = fs::read_to_string(file).ok()?;
            Some(text.lines().find(|line| line.starts_with(key))?.split_once(':')?.1.trim().to_owned())
        };
        let operator = options.operator.clone().unwrap_or_else(|| output_of(firesteel().arg("--version")));
        let setting = json!({
            "operator": operator.trim(), "scale": options.scale, "rounds": options.rounds, "clients": options.clients,
            "processor": field("/proc/cpuinfo", "model name"), "cores": crate::load::cores(),
            "memory": field("/proc/meminfo", "MemTotal"),
        });
        Self { setting, measure: String::new(), figures: Vec::new() }
    }

    /// The figures that follow belong to this measure.
    pub fn begin(&mut self, measure: String) {
        eprintln!("{measure}");
        self.measure = measure;
    }

    pub fn note(&mut self, name: impl Into<String>, value: f64, unit: &'static str) {
        self.add(name.into(), value, unit, None);
    }

    pub fn check(&mut self, name: impl Into<String>, value: f64, unit: &'static str, target: Target) {
        self.add(name.into(), value, unit, Some(target));
    }

    fn add(&mut self, name: String, value: f64, unit: &'static str, target: Option<Target>) {
        let met = target.map(|target| match target {
            Target::AtLeast(bound) => value >= bound,
            Target::AtMost(bound) => value <= bound,
        });
        eprintln!("  {name}: {}", quantity(value, unit));
        self.figures.push(Figure { measure: self.measure.clone(), name, value, unit, target, met });
    }

    pub fn met_every_target(&self) -> bool {
        self.figures.iter().all(|figure| figure.met != Some(false))
    }

    pub fn json(&self) -> Value {
        json!({"setting": self.setting, "figures": self.figures})
    }

    pub fn table(&self) -> String {
        let mut rows = vec![["Measure", "Figure", "Result", "Target", "Met"].map(String::from)];
        rows.extend(self.figures.iter().map(|figure| {
            let target = match figure.target {
                Some(Target::AtLeast(bound)) => format!("≥ {}", quantity(bound, figure.unit)),
                Some(Target::AtMost(bound)) => format!("≤ {}", quantity(bound, figure.unit)),
                None => String::new(),
            };
            let met = figure.met.map_or("", |met| if met { "yes" } else { "**no**" });
            [figure.measure.clone(), figure.name.clone(), quantity(figure.value, figure.unit), target, met.into()]
        }));
        let widths: [usize; 5] =
            std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
        rows.insert(1, widths.map(|width| "-".repeat(width)));
        let line = |row: &[String; 5]| {
            let cells: Vec<_> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
            format!("| {} |\n", cells.join(" | "))
        };
        rows.iter().map(line).collect()
    }
}

/// With about three significant digits.
pub fn quantity(value: f64, unit: &str) -> String {
    let decimals = match value.abs() {
        size if size >= 100.0 || size.fract() == 0.0 => 0,
        size if size >= 10.0 => 1,
        _ => 2,
    };
    format!("{value:.decimals$} {unit}").trim_end().to_owned()
}
