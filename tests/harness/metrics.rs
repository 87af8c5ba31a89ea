//! Prometheus' text format, read back.

pub struct Metrics(Vec<(String, f64)>);

impl Metrics {
    pub fn parse(text: &str) -> Self {
        let samples = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.rsplit_once(' '));
        Self(samples.filter_map(|(series, value)| Some((series.to_owned(), value.parse().ok()?))).collect())
    }

    /// The samples of one metric, each with its labels as text: `{a="x",b="y"}`.
    pub fn series<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (&'a str, f64)> {
        let samples = self.0.iter().filter_map(move |(series, value)| Some((series.strip_prefix(name)?, *value)));
        samples.filter(|(labels, _)| labels.is_empty() || labels.starts_with('{'))
    }

    /// The sum of the samples that have all of these labels.
    pub fn sum(&self, name: &str, labels: &[(&str, &str)]) -> f64 {
        let has = |text: &str, (key, value): &(&str, &str)| {
            ['{', ','].iter().any(|before| text.contains(&format!("{before}{key}=\"{value}\"")))
        };
        let matching = self.series(name).filter(|(text, _)| labels.iter().all(|label| has(text, label)));
        matching.fold(0.0, |sum, (_, value)| sum + value)
    }
}
