// Mounts named spark-local-dir-*. Spark spills to them. They go through conf if it has keys for their type of volume,
// and else in the pod template.

import "spark/driver_conf" as driver_conf;

const OPTIONS = #{
    emptyDir: ["medium", "sizeLimit"],
    hostPath: ["path", "type"],
    nfs: ["path", "readOnly", "server"],
    persistentVolumeClaim: ["claimName", "readOnly"],
};

const READ_ONLY_TYPES = ["configMap", "downwardAPI", "image", "projected", "secret"];

// Spark tells scratch mounts by this prefix, so it cannot be changed here.
fn is_scratch(name) {
    driver_conf::is_scratch(name)
}

/// The scratch mounts among `mounts` that conf cannot carry.
fn for_template(spec, mounts) {
    mounts = mounts.filter(|mount| is_scratch(mount.name));
    if is_blank(mounts) { return []; }
    let known = by_name(spec.list_at("volumes"));
    mounts.filter(|mount| is_blank(type_in_conf(known[mount.name])))
}

fn paths(spec, role) {
    spec[role].list_at("volumeMounts").filter(|mount| is_scratch(mount.name)).map(|mount| mount.mountPath)
}

/// A role's scratch mounts that go through conf, each as `#{ name, type, conf }`, with the keys that follow
/// `….volumes.TYPE.NAME.`.
fn volumes(spec, role) {
    let mounts = spec[role].list_at("volumeMounts").filter(|mount| is_scratch(mount.name));
    if is_blank(mounts) { return []; }
    let known = by_name(spec.list_at("volumes"));
    let in_conf = mounts.filter(|mount| is_given(type_in_conf(known[mount.name])));
    in_conf.map(|mount| as_conf(mount, known[mount.name]))
}

private fn as_conf(mount, volume) {
    let type = type_in_conf(volume);
    let conf = #{
        "mount.path": mount.mountPath,
        "mount.subPath": mount.subPath,
        "mount.subPathExpr": mount.subPathExpr,
        "mount.readOnly": if mount.readOnly == true { true },
    };
    for option in OPTIONS[type] {
        if volume[type][option] != false { conf[`options.${option}`] = volume[type][option]; }
    }
    freeze(#{ name: mount.name, type: type, conf: conf })
}

fn problems(spec, role) {
    let found = [];
    if is_blank(spec[role].volumeMounts) { return found; }
    let known = by_name(spec.list_at("volumes") + spec[role].list_at("template.spec.volumes"));
    for (mount, index) in spec[role].volumeMounts {
        if !is_scratch(mount.name) { continue; }
        let field = `spec.${role}.volumeMounts[${index}]`;
        let volume = known[mount.name];
        if is_blank(volume) {
            found.push(`${field}: volume ${mount.name} not found; add it to spec.volumes`);
        } else if volume.keys().some(|type| type in READ_ONLY_TYPES) {
            found.push(`${field}: unsupported volume type for ${mount.name}; Spark must write to it, ` +
                "so use one such as emptyDir or ephemeral");
        }
    }
    found
}

/// The scratch volumes. Of two with one name the first counts.
private fn by_name(volumes) {
    let found = #{};
    for volume in volumes {
        if is_scratch(volume.name) && is_blank(found[volume.name]) { found[volume.name] = volume; }
    }
    freeze(found)
}

/// The volume's type, if conf has keys for it.
private fn type_in_conf(volume) {
    OPTIONS.keys().find(|type| volume.at(type) != ())
}
