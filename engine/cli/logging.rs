//! The operator's log.

use std::io::IsTerminal;

use anyhow::Context;
use tracing_subscriber::field::MakeExt;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::debug_fn;
use tracing_subscriber::prelude::*;

#[derive(clap::ValueEnum, Clone, Copy)]
pub enum LogFormat {
    Text,
    Json,
}

pub fn start(format: LogFormat) -> anyhow::Result<()> {
    let level = std::env::var("FIRESTEEL_LOG").ok().filter(|level| !level.is_empty());
    let level: tracing::Level = level.as_deref().unwrap_or("info").parse().context("FIRESTEEL_LOG")?;
    // The client logs each failed request, which the engine reports better, and once.
    let targets = Targets::new().with_target("firesteel", level);
    let log = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false);
    let log = match format {
        LogFormat::Text => {
            let fields = debug_fn(|line, field, value| match (field.name(), one_line(&format!("{value:?}"))) {
                ("message", text) => write!(line, "{text}"),
                (name, text) => write!(line, "{name}={text}"),
            });
            let is_coloured = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
            log.fmt_fields(fields.delimited(" ")).with_ansi(is_coloured).boxed()
        }
        LogFormat::Json => log.json().flatten_event(true).boxed(),
    };
    tracing_subscriber::registry().with(log).with(targets).init();
    Ok(())
}

/// Errors and what scripts print quote users' values, which must not start a line of their own or steer a terminal.
fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line
}
