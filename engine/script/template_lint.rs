//! Mistakes in a template that MiniJinja would meet only when rendering, or never.

use std::sync::LazyLock;

use minijinja::{Environment, ErrorKind};
use regex::Regex;

use super::{Diagnostic, Files, Place};
use crate::data::suggestion;

pub const NOT_WHOLE: &str =
    "an expression must be a whole YAML key or value; join text inside it, as in {{ name ~ \"-svc\" }}";

/// Stand-ins for an expression, and for a tag such as `else`, past which the neighbouring text is another branch's.
const VALUE: char = '\u{1}';
const BRANCH: char = '\u{2}';

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

static TAG: LazyLock<Regex> = LazyLock::new(|| {
    let inside = r#"(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^"'])*?"#;
    let raw = r"\{%[-+ ]*raw[-+ ]*%\}.*?\{%[-+ ]*endraw[-+ ]*%\}";
    pattern(&format!(r"(?s){raw}|\{{#.*?#\}}|\{{%{inside}%\}}|\{{\{{{inside}\}}\}}"))
});

pub fn check(environment: &Environment, files: &Files, file: &str) -> Vec<Diagnostic> {
    let source = &*files[file];
    let mut mistakes = Vec::new();
    let mut report =
        |offset, message: String| mistakes.push(Diagnostic::new(Place::at_offset(file, source, offset), message));

    // The YAML that is left when tags are taken out, and where each expression stood.
    let (mut outline, mut expressions, mut done) = (String::new(), Vec::new(), 0);
    for tag in TAG.find_iter(source) {
        outline.push_str(&source[done..tag.start()]);
        done = tag.end();
        let text = tag.as_str();
        let word = text[2..].trim_start_matches(['-', '+', ' ']).split([' ', '%', '-']).next().unwrap_or_default();
        if text.starts_with("{{") {
            outline.push(VALUE);
            expressions.push(tag.start());
        } else if text.starts_with("{#") || word == "raw" {
            continue;
        } else if ["else", "elif"].contains(&word) {
            outline.push(BRANCH);
        } else if ["include", "import", "from", "extends"].contains(&word)
            && let Some(name) = text.split(['"', '\'']).nth(1)
            && !text.contains(['~', '['])
            && !text.contains("ignore missing")
            && !files.contains_key(&format!("templates/{name}"))
        {
            let known = files.keys().filter_map(|file| file.strip_prefix("templates/"));
            report(tag.start(), format!("there is no template templates/{name}{}", suggestion(name, known)));
        }
        for filter in unknown_filters(environment, text) {
            report(tag.start(), format!("there is no filter {filter}"));
        }
    }
    outline.push_str(&source[done..]);
    for (offset, whole) in expressions.into_iter().zip(wholeness(&outline)) {
        if !whole {
            report(offset, NOT_WHOLE.into());
        }
    }
    mistakes
}

fn unknown_filters<'a>(environment: &Environment, tag: &'a str) -> Vec<&'a str> {
    static FILTER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\| *([a-zA-Z_0-9]+)"#));
    let unknown = |name: &&str| {
        environment.empty_state().apply_filter(name, &[]).is_err_and(|error| error.kind() == ErrorKind::UnknownFilter)
    };
    if !tag.contains('|') {
        return Vec::new();
    }
    FILTER.captures_iter(tag).filter_map(|found| Some(found.get(1)?.as_str())).filter(unknown).collect()
}

/// For each expression in the outline, whether it is a whole key or value. Rendering checks again.
fn wholeness(outline: &str) -> Vec<bool> {
    let mut verdicts = Vec::new();
    let (mut flow_depth, mut quote, mut block_indent) = (0usize, None, None);
    for line in outline.lines() {
        let indent = line.len() - line.trim_start().len();
        if line.trim_matches([' ', BRANCH]).is_empty() || block_indent.is_some_and(|block| indent > block) {
            verdicts.extend(line.matches(VALUE).map(|_| false));
            continue;
        }
        // Whether a key or a value may start here.
        let mut at_start = quote.is_none();
        let mut key_indent = indent;
        block_indent = None;
        for (at, c) in line.char_indices() {
            let rest = &line[at + c.len_utf8()..];
            let spaced = rest.is_empty() || rest.starts_with(' ');
            match c {
                VALUE => {
                    let rest = rest.trim_start();
                    let ends =
                        rest.is_empty() || rest == ":" || rest.starts_with(": ") || rest.starts_with(['#', BRANCH]);
                    verdicts.push(at_start && (ends || (flow_depth > 0 && rest.starts_with([',', ']', '}']))));
                    at_start = false;
                }
                _ if quote == Some(c) && !(c == '"' && line[..at].ends_with('\\')) => quote = None,
                _ if quote.is_some() => {}
                '#' if at == 0 || line[..at].ends_with(' ') => {
                    verdicts.extend(rest.matches(VALUE).map(|_| true));
                    break;
                }
                '"' | '\'' if at_start => (quote, at_start) = (Some(c), false),
                '|' | '>' if at_start => (block_indent, at_start) = (Some(key_indent), false),
                '[' | '{' if at_start => flow_depth += 1,
                ']' | '}' if flow_depth > 0 => (flow_depth, at_start) = (flow_depth - 1, false),
                ',' if flow_depth > 0 => at_start = true,
                ':' if spaced => at_start = true,
                '-' | '?' if spaced && at_start => key_indent = if rest.contains(": ") { at + 2 } else { at },
                BRANCH => at_start = true,
                ' ' => {}
                _ => at_start = false,
            }
        }
    }
    verdicts
}
