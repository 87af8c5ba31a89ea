// The headless Service that spark-submit makes for the driver. `run` is described in submit.rhai.

import "conf" as setting;
import "version" as version;

const OPERATORS_LABELS = `^(spark-(app-name|app-selector|role|version)$|sparkoperator\.k8s\.io/|spark\.operator/)`;

/// The variables of driver-service.yaml.j2, all but `name`.
fn variables(run, conf) {
    let vars = #{
        selector: run.labels,
        ports: run.ports,
        labels: unprefixed(conf, "spark.kubernetes.driver.service.label."),
        annotations: unprefixed(conf, "spark.kubernetes.driver.service.annotation."),
        ip_families: first_given(setting::items(conf, "spark.kubernetes.driver.service.ipFamilies"), ["IPv4"]),
        ip_family_policy: setting::text(conf, "spark.kubernetes.driver.service.ipFamilyPolicy") ?? "SingleStack",
        grpc: version::at_least(run.version, 4, 2),
    };
    if version::at_least(run.version, 4, 3) {
        vars.publish_not_ready = setting::is_on(conf, "spark.kubernetes.driver.service.publishNotReadyAddresses");
    }
    vars
}

/// A Service's selector, without those of the user's labels that a policy changes on the driver. With them, the Service
/// would select nothing, and no executor could find its driver.
fn selector_after_policies(ctx, selector, driver) {
    if selector.keys().all(|key| key.matches(OPERATORS_LABELS)) { return selector; }
    let labels = freeze(ctx.embed(driver).map_at("metadata.labels"));
    copy(selector).filter(|key, value| labels[key] == value)
}
