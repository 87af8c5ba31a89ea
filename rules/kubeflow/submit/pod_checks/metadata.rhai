// Labels, annotations and node selectors that Kubernetes refuses.

import "spark/pod_checks" as checks;

fn problems(spec, role) {
    let fields = spec[role];
    let found = [];
    if is_given(fields.labels) { found += checks::labels(fields.labels, `spec.${role}.labels`); }
    if is_given(fields.annotations) { found += checks::annotations(fields.annotations, `spec.${role}.annotations`); }
    if is_given(spec.sparkConf) {
        let prefix = `spark.kubernetes.${role}.label.`;
        let own = fields.map_at("labels");
        let by_conf = unprefixed(spec.sparkConf, prefix).filter(|key, value| key !in own);
        found += checks::labels(by_conf, `spec.sparkConf's ${prefix}*`);
    }
    if is_given(fields.template) { found += checks::template_metadata(fields.template, `spec.${role}.template`); }
    found
}
