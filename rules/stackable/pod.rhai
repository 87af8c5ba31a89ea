// Lists of a pod that users and the rules both add to.

// One entry per name, the later winning. Order is kept, because $(OTHER) refers only to earlier entries.
fn env(given, values) {
    for name in values.keys().sorted() {
        given.push(#{ name: name, value: values[name] });
    }
    last_of_each_name(given)
}

fn last_of_each_name(items) {
    let places = #{};
    let kept = [];
    for item in items {
        if item.name in places {
            kept[places[item.name]] = item;
        } else {
            places[item.name] = kept.len();
            kept.push(item);
        }
    }
    kept
}

fn sorted_by_name(items) {
    let by_name = #{};
    for item in items {
        by_name[item.name] = item;
    }
    by_name.values()
}

// Identical mounts collapse; different ones at one path are an error.
fn mounts(generated, given, field) {
    for mount in given {
        let earlier = generated.find(|other| other.mountPath == mount.mountPath);
        if earlier == () {
            generated.push(mount);
        } else if earlier != mount {
            refuse(`${field}: "${mount.name}" and "${earlier.name}" are mounted differently at ${mount.mountPath}; `
                + `choose another path`);
        }
    }
    generated
}

// Spark sends the driver's pod long after this pass, when a refusal would end the application for good.
fn check_mounts(pod, mounts, conf, field) {
    let volumes = (pod.spec.volumes ?? []).map(|volume| volume.name);
    for key in conf.keys() {
        volumes.push(key.captures(`^spark\.kubernetes\.\w+\.volumes\.\w+\.([^.]+)\.`)?[1]);
    }
    for mount in mounts {
        if mount.name !in volumes {
            refuse(`${field}: there is no volume "${mount.name}"; add it to spec.volumes`);
        }
    }
}

// An emptyDir, as #{ volume, mount }.
fn scratch(name, path, options) {
    #{ volume: #{ name: name, emptyDir: options }, mount: #{ name: name, mountPath: path } }
}
