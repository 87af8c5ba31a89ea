// Mounts named spark-local-dir-*. They go through Spark conf, so that Spark spills to them.

const OPTIONS = #{
    emptyDir: ["medium", "sizeLimit"],
    hostPath: ["path", "type"],
    nfs: ["path", "readOnly", "server"],
    persistentVolumeClaim: ["claimName", "readOnly"],
};

fn is_scratch(name) {
    name.starts_with("spark-local-dir-")
}

/// A role's scratch mounts, each as `#{ name, type, conf }`, with the keys that follow `….volumes.TYPE.NAME.`.
fn volumes(spec, role) {
    let found = [];
    for mount in spec[role].volumeMounts ?? [] {
        if !is_scratch(mount.name) { continue; }
        let volume = named(spec, mount.name);
        let type = type_in_conf(volume);
        if type == () { continue; }
        let conf = #{
            "mount.path": mount.mountPath,
            "mount.subPath": mount.subPath,
            "mount.subPathExpr": mount.subPathExpr,
            "mount.readOnly": if mount.readOnly == true { true },
        };
        for option in global::OPTIONS[type] {
            if volume[type][option] != false { conf[`options.${option}`] = volume[type][option]; }
        }
        found.push(#{ name: mount.name, type: type, conf: conf });
    }
    found
}

fn problems(spec, role) {
    let found = [];
    for (mount, index) in spec[role].volumeMounts ?? [] {
        if !is_scratch(mount.name) { continue; }
        let field = `spec.${role}.volumeMounts[${index}]`;
        let volume = named(spec, mount.name);
        if volume == () {
            found.push(`${field}: volume ${mount.name} not found; add it to spec.volumes`);
        } else if type_in_conf(volume) == () {
            found.push(`${field}: unsupported volume type for ${mount.name}; use emptyDir, hostPath, nfs or ` +
                `persistentVolumeClaim, or put the volume and its mount in spec.${role}.template`);
        }
    }
    found
}

private fn named(spec, name) {
    for volume in spec.volumes ?? [] {
        if volume.name == name { return volume; }
    }
}

private fn type_in_conf(volume) {
    for type in global::OPTIONS.keys() {
        if volume?[type] != () { return type; }
    }
}
