// The deep merge of `podOverrides` and `objectOverrides`. Unlike a strategic merge patch, it cannot delete.

// The role's `podOverrides`, each in turn.
fn on_pod(pod, role) {
    for given in role.pods {
        pod = merge(without_displaced(pod, given), given, #{ replace: ["nodeSelector"] });
    }
    pod
}

fn on_object(object, given) {
    let options = #{ replace: ["nodeSelector"] };
    switch object.kind {
        "Service" => options.replace.push("selector"),
        "Listener" => options["keys"] = #{ ports: "name" },
        "StatefulSet" => object.spec.template = without_displaced(object.spec.template, given.spec?.template),
    }
    merge(object, given, options)
}

// A volume or a variable has one source. Where the override gives another, the generated one goes.
private fn without_displaced(pod, given) {
    pod.spec.volumes = keeping_one_source(pod.spec.volumes, given?.spec?.volumes);
    for list in ["containers", "initContainers"] {
        for (container, index) in pod.spec[list] ?? [] {
            for over in given?.spec?[list] ?? [] {
                if over.name == container.name {
                    pod.spec[list][index].env = keeping_one_source(container.env, over.env);
                }
            }
        }
    }
    compact(pod)
}

private fn keeping_one_source(items, overrides) {
    for (item, index) in items ?? [] {
        for over in overrides ?? [] {
            if over.name == item.name && sources(over) != "" && sources(over) != sources(item) {
                items[index] = #{ name: item.name };
            }
        }
    }
    items
}

private fn sources(item) {
    (item.keys().filter(|key| key != "name") + (item.valueFrom ?? #{}).keys()).join(",")
}
