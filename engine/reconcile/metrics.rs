//! The metrics that packs declare. Their names and labels are known only at run time, and change with a reload.

use std::collections::{BTreeMap, HashMap};

use prometheus::proto;

use super::{Key, Outcome, Reconciler};
use crate::bundle::{Metric, MetricType};

type Labels = Vec<(String, String)>;

#[derive(Default)]
pub struct PackMetrics {
    /// By exposed name.
    series: HashMap<String, BTreeMap<Labels, Series>>,
    /// What each object's last pass adds to the gauges.
    shares: HashMap<Key, Vec<(String, Labels, f64)>>,
}

#[derive(Clone, Default)]
struct Series {
    sum: f64,
    count: u64,
    /// Upper bounds, with how many samples each has covered.
    buckets: Vec<(f64, u64)>,
}

fn valid_name(name: &str) -> String {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if name.starts_with(|c: char| c.is_ascii_digit()) { format!("_{name}") } else { name }
}

impl PackMetrics {
    pub fn record(&mut self, reconciler: &Reconciler, key: &Key, outcome: &Outcome) {
        let Some(samples) = &outcome.samples else { return };
        for (name, labels, value) in self.shares.remove(key).unwrap_or_default() {
            self.series.entry(name).or_default().entry(labels).or_default().sum -= value;
        }
        let Some(bound) = reconciler.bound(&key.rule) else { return };
        for sample in samples {
            let Some(metric) = bound.rule.metrics.iter().find(|metric| metric.name == sample.name) else { continue };
            let labels: BTreeMap<_, _> =
                sample.labels.entries().iter().map(|(name, value)| (valid_name(name), value.plain())).collect();
            let labels: Labels = labels.into_iter().collect();
            if metric.type_ == MetricType::Gauge {
                self.shares.entry(key.clone()).or_default().push((
                    metric.exposed.clone(),
                    labels.clone(),
                    sample.value,
                ));
            } else if !outcome.status_changed {
                continue;
            }
            let series = self.series.entry(metric.exposed.clone()).or_default().entry(labels).or_default();
            if !series.buckets.iter().map(|(bound, _)| bound).eq(&metric.buckets) {
                *series =
                    Series { buckets: metric.buckets.iter().map(|bound| (*bound, 0)).collect(), ..Series::default() };
            }
            series.sum += sample.value;
            series.count += 1;
            series.buckets.iter_mut().filter(|(bound, _)| sample.value <= *bound).for_each(|(_, count)| *count += 1);
        }
    }

    /// Those that `reconciler`'s rules declare, and that have a series.
    pub fn families(&self, reconciler: &Reconciler) -> Vec<proto::MetricFamily> {
        let declared = reconciler.rules.iter().flat_map(|bound| &bound.rule.metrics);
        let declared: BTreeMap<_, _> = declared.map(|metric| (&metric.exposed, metric)).collect();
        let family = |(name, metric): (&String, &Metric)| {
            let mut family = proto::MetricFamily::default();
            family.set_name(valid_name(name));
            family.set_help(metric.help.clone());
            family.set_field_type(match metric.type_ {
                MetricType::Counter => proto::MetricType::COUNTER,
                MetricType::Gauge => proto::MetricType::GAUGE,
                MetricType::Summary => proto::MetricType::SUMMARY,
                MetricType::Histogram => proto::MetricType::HISTOGRAM,
            });
            family.set_metric(
                self.series.get(name)?.iter().map(|(labels, series)| series.to_proto(metric.type_, labels)).collect(),
            );
            Some(family)
        };
        declared.into_iter().filter_map(family).collect()
    }
}

impl Series {
    fn to_proto(&self, type_: MetricType, labels: &Labels) -> proto::Metric {
        fn made<T: Default>(fill: impl FnOnce(&mut T)) -> T {
            let mut value = T::default();
            fill(&mut value);
            value
        }
        let pair = |(name, value): &(String, String)| {
            made(|pair: &mut proto::LabelPair| {
                pair.set_name(name.clone());
                pair.set_value(value.clone());
            })
        };
        let bucket = |(bound, count): &(f64, u64)| {
            made(|bucket: &mut proto::Bucket| {
                bucket.set_upper_bound(*bound);
                bucket.set_cumulative_count(*count);
            })
        };
        let mut metric = proto::Metric::default();
        metric.set_label(labels.iter().map(pair).collect());
        match type_ {
            MetricType::Counter => metric.set_counter(made(|counter: &mut proto::Counter| counter.set_value(self.sum))),
            MetricType::Gauge => metric.set_gauge(made(|gauge: &mut proto::Gauge| gauge.set_value(self.sum))),
            MetricType::Summary => metric.set_summary(made(|summary: &mut proto::Summary| {
                summary.set_sample_sum(self.sum);
                summary.set_sample_count(self.count);
            })),
            MetricType::Histogram => metric.set_histogram(made(|histogram: &mut proto::Histogram| {
                histogram.set_sample_sum(self.sum);
                histogram.set_sample_count(self.count);
                histogram.set_bucket(self.buckets.iter().map(bucket).collect());
            })),
        }
        metric
    }
}
