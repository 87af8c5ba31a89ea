//! The five-field cron dialect of Kubernetes' CronJob, over the `cron` crate.
//!
//! The crate numbers weekdays from 1, needs both day fields to match, and can go backwards at a clock change. So it gets
//! only explicit lists, and only wall-clock times at one fixed offset.

use std::collections::BTreeSet;
use std::str::FromStr;

use jiff::Timestamp;

use super::time::{duration, zone};

const MONTHS: &[&str] = &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS: &[&str] = &["sun", "mon", "tue", "wed", "thu", "fri", "sat"];

/// The first firing strictly after `after`, if there is one within five calendar years.
pub fn next(schedule: &str, zone_name: &str, after: Timestamp) -> Result<Option<Timestamp>, String> {
    let mut time_zone = zone(zone_name).ok_or_else(|| format!("unknown time zone {zone_name}"))?;
    let mut schedule = schedule;
    if let Some(rest) = schedule.strip_prefix("CRON_TZ=").or(schedule.strip_prefix("TZ=")) {
        let (name, rest) = rest.split_once(' ').unwrap_or((rest, ""));
        time_zone = zone(name).ok_or_else(|| format!("provided bad location {name}: unknown time zone {name}"))?;
        schedule = rest;
    }
    let schedule = schedule.trim();
    if let Some(period) = schedule.strip_prefix("@every ") {
        let seconds = duration(period).map_err(|error| format!("failed to parse duration {schedule}: {error}"))?;
        return Ok(Timestamp::from_second(after.as_second() + (seconds as i64).max(1)).ok());
    }
    let alternatives = parse(schedule)?;
    let last_year = after.to_zoned(time_zone.clone()).year() + 5;

    let mut earliest = after.as_second() + 1;
    while let Ok(from) = Timestamp::from_second(earliest) {
        let offset = i64::from(time_zone.to_offset(from).seconds());
        let Some(wall) = chrono::DateTime::from_timestamp(earliest - 1 + offset, 0) else { break };
        let Some(firing) = alternatives.iter().filter_map(|schedule| schedule.after(&wall).next()).min() else { break };
        let firing = firing.timestamp() - offset;
        match time_zone.following(from).next().map(|change| change.timestamp().as_second()) {
            Some(change) if change <= firing => earliest = change,
            _ => {
                return Ok(Timestamp::from_second(firing).ok().filter(|at| at.to_zoned(time_zone).year() <= last_year));
            }
        }
    }
    Ok(None)
}

fn parse(schedule: &str) -> Result<Vec<cron::Schedule>, String> {
    let schedule = match schedule {
        "@yearly" | "@annually" => "0 0 1 1 *",
        "@monthly" => "0 0 1 * *",
        "@weekly" => "0 0 * * 0",
        "@daily" | "@midnight" => "0 0 * * *",
        "@hourly" => "0 * * * *",
        other if other.starts_with('@') => return Err(format!("unrecognized descriptor: {other}")),
        other => other,
    };
    let fields: Vec<_> = schedule.split_whitespace().collect();
    let [minute, hour, day, month, weekday] = fields[..] else {
        return Err(format!("expected exactly 5 fields, found {}: [{}]", fields.len(), fields.join(" ")));
    };
    let (minutes, _) = field(minute, (0, 59), &[], 0)?;
    let (hours, _) = field(hour, (0, 23), &[], 0)?;
    let (days, any_day) = field(day, (1, 31), &[], 0)?;
    let (months, _) = field(month, (1, 12), MONTHS, 0)?;
    let (weekdays, any_weekday) = field(weekday, (0, 6), WEEKDAYS, 1)?;
    let (days, weekdays) = (days.as_str(), weekdays.as_str());
    let pairs = if any_day || any_weekday { vec![(days, weekdays)] } else { vec![(days, "*"), ("*", weekdays)] };
    // A field of commas alone allows nothing. The crate cannot parse that, and it never fires.
    let schedule =
        |(days, weekdays)| cron::Schedule::from_str(&format!("0 {minutes} {hours} {days} {months} {weekdays}")).ok();
    let complete = |(days, weekdays): &(&str, &str)| ![&minutes, &hours, *days, &months, *weekdays].contains(&"");
    Ok(pairs.into_iter().filter(complete).filter_map(schedule).collect())
}

/// The values that a field allows, each raised by `shift`, and whether the field is open.
fn field(text: &str, (least, most): (usize, usize), names: &[&str], shift: usize) -> Result<(String, bool), String> {
    let number =
        |text: &str| text.parse::<usize>().map_err(|error| format!("failed to parse int from {text}: {error}"));
    let value = |text: &str| {
        names.iter().position(|name| name.eq_ignore_ascii_case(text)).map_or_else(|| number(text), |at| Ok(at + least))
    };
    let (mut values, mut open) = (BTreeSet::new(), false);
    for item in text.split(',').filter(|item| !item.is_empty()) {
        let parts: Vec<_> = item.split('/').collect();
        let bounds: Vec<_> = parts[0].split('-').collect();
        let star = matches!(bounds[0], "*" | "?");
        let (start, end) = match bounds[..] {
            _ if star => (least, most),
            [only] if parts.len() > 1 => (value(only)?, most),
            [only] => (value(only)?, value(only)?),
            [start, end] => (value(start)?, value(end)?),
            _ => return Err(format!("too many hyphens: {item}")),
        };
        let step = match parts[..] {
            [_] => 1,
            [_, step] => number(step)?,
            _ => return Err(format!("too many slashes: {item}")),
        };
        if start < least {
            return Err(format!("beginning of range ({start}) below minimum ({least}): {item}"));
        } else if end > most {
            return Err(format!("end of range ({end}) above maximum ({most}): {item}"));
        } else if start > end {
            return Err(format!("beginning of range ({start}) beyond end of range ({end}): {item}"));
        } else if step == 0 {
            return Err(format!("step of range should be a positive number: {item}"));
        }
        open |= star && step == 1;
        values.extend((start..=end).step_by(step));
    }
    Ok((values.iter().map(|value| (value + shift).to_string()).collect::<Vec<_>>().join(","), open))
}
