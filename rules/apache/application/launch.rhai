// Turns one attempt of a SparkApplication into its children. rules/spark/submit.rhai makes the driver.

import "attempt" as attempt;
import "conf" as spark_conf;
import "exposure" as exposure;
import "names" as names;
import "program" as program;
import "templates" as templates;
import "validation" as validation;
import "warnings" as warnings;
import "apache/fields" as fields;
import "apache/pods" as pods;
import "spark/driver_conf" as driver_conf;
import "spark/driver_service" as driver_service;
import "spark/submit" as submit;

// On the driver: a digest of the fields that it was made from.
const SPEC = "firesteel.dev/spec";

const CONNECT_SERVER = "org.apache.spark.sql.connect.service.SparkConnectServer";

/// Plans every child of the attempt. The driver comes last, so that it starts with all that it mounts in place.
fn launch(ctx, plan) {
    let app = ctx.object;
    validation::check(plan, app);
    let app_id = names::app_id(app, attempt::id(ctx));
    let program = program::of(app.spec);
    let conf = spark_conf::of(ctx, app_id, program);
    validation::check_conf(conf, program.language);
    warnings::send(ctx, plan, program);

    let executor = templates::executor(ctx, plan, conf);
    conf = freeze(conf + executor.conf);
    let run = describe_run(app, app_id, program, conf) + #{ executor_template: executor.text };
    let children = submit::children(ctx, freeze(run), conf, templates::driver(ctx, plan, conf));
    let driver = pods::without_privilege_escalation(children.pop());
    let labels = driver.metadata.labels;
    let selector = if exposure::is_wanted(app) { driver_service::selector_after_policies(ctx, labels, driver) };
    children += config_maps(app) + exposure::children(plan, app, selector);

    let planned = #{};
    for child in children {
        // A Service may stand behind both an Ingress and a route.
        let title = `${child.kind} ${child.metadata.name}`;
        if planned[title] == () {
            planned[title] = child;
            plan_part(ctx, plan, child, labels);
        } else if planned[title] != child {
            fields::no_effect(plan, `The second ${title}`, "the first of that name is used");
        }
    }
    driver.set_at(["metadata", "annotations", SPEC], spec_digest(ctx));
    plan.create(marked(ctx, driver));
}

fn warn_of_edit(ctx, plan, driver) {
    // No digest is worked out for an application that was never edited.
    if ctx.stored.metadata.generation == 1 || driver.annotation(SPEC, spec_digest(ctx)) == spec_digest(ctx) { return; }
    fields::no_effect(plan, "The edit of the spec", "the driver runs on, and only a later attempt would use it");
}

/// The `run` that rules/spark/submit.rhai describes.
private fn describe_run(app, app_id, program, conf) {
    let version = app.spec.runtimeVersions.sparkVersion;
    let ports = driver_conf::ports(conf, version);
    if program.main_class == CONNECT_SERVER {
        // Spark exposes this port only from 4.1 on, but Apache's operator does for every version.
        ports.connect = driver_conf::ports(conf, "4.1").connect;
    }
    #{
        app_id: app_id,
        namespace: app.metadata.namespace,
        version: version,
        language: program.language,
        main_class: program.main_class,
        command_line: [program.main_file] + app.spec.list_at("driverArgs"),
        proxy_user: app.spec.proxyUser,
        labels: driver_conf::labels(conf, driver_conf::app_name_label(conf), app_id, version),
        ports: ports,
    }
}

private fn config_maps(app) {
    app.spec.list_at("configMapSpecs").map(|given| render("apache/application/config-map.yaml.j2", #{ given: given }))
}

// Every child carries the driver's labels.
private fn plan_part(ctx, plan, child, labels) {
    child.add_at("metadata.labels", labels);
    if child.kind == "PersistentVolumeClaim" {
        // A claim that the user named may be theirs already; the driver then mounts it as it is.
        let is_named_by_spark = child.metadata.name.contains("-driver-pvc-");
        plan.create(marked(ctx, child), #{ optional: !is_named_by_spark });
    } else {
        // A launch that was cut short may have left one of this name, made from an older spec.
        plan.apply(marked(ctx, child), #{ replace: true });
    }
}

private fn marked(ctx, child) {
    child.set_at(["metadata", "annotations", attempt::ANNOTATION], `${attempt::id(ctx)}`);
    child
}

private fn spec_digest(ctx) { sha256(ctx.stored.map_at("spec") + #{ applicationTolerations: () }).sub_string(0, 16) }
