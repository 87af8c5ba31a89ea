// The deep merge of `podOverrides` and `objectOverrides`. Unlike a strategic merge patch, it cannot delete.

// The role's `podOverrides`, each in turn.
fn on_pod(pod, role) {
    for given in role.pods {
        pod = merged(without_displaced(pod, given), given, #{ replace: ["nodeSelector"] });
    }
    pod
}

fn on_object(object, given) {
    switch object.kind {
        "Service" => merged(object, given, #{ replace: ["selector"] }),
        "Listener" => merged(object, given, #{ keys: #{ ports: "name" } }),
        "StatefulSet" => on_stateful_set(object, given),
        _ => merged(object, given, #{}),
    }
}

private fn on_stateful_set(object, given) {
    let pod = given.spec?.remove("template");
    if pod != () {
        object.spec.template = on_pod(object.spec.template, #{ pods: [pod] });
    }
    for claim in given.spec?.remove("volumeClaimTemplates") ?? [] {
        let claims = object.spec.volumeClaimTemplates ?? [];
        let place = claims.map(|held| held.metadata?.name).index_of(claim.metadata?.name);
        if place < 0 { claims.push(claim); } else { claims[place] = merge(claims[place], claim); }
        object.spec.volumeClaimTemplates = claims;
    }
    merged(object, given, #{})
}

// Finalizers add up, so that no override takes the hold off a driver.
private fn merged(base, given, options) {
    if given.metadata?.finalizers != () {
        let finalizers = (base.metadata.finalizers ?? []) + given.metadata.finalizers;
        given = merge(given, #{ metadata: #{ finalizers: finalizers.unique() } });
    }
    merge(base, given, options)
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
