// The volumes that spark-submit gives the driver from conf: Secrets, Hadoop's and Kerberos' files, and
// spark.kubernetes.driver.volumes.TYPE.NAME.*.

import "conf" as setting;

const PREFIX = "spark.kubernetes.driver.volumes.";
// Each volume takes several passes over the conf.
const MOST_KEYS = 500;
const REQUIRED_KEYS = #{
    emptyDir: ["mount.path"],
    hostPath: ["mount.path", "options.path"],
    nfs: ["mount.path", "options.path", "options.server"],
    persistentVolumeClaim: ["mount.path", "options.claimName"],
};

/// `#{ variables, env, claims }`. `variables` are for conf-volumes.yaml.j2, and `()` if there are no volumes.
/// `claim_prefix` starts the names of on-demand claims.
fn of(conf, claim_prefix) {
    let volumes = declared_volumes(conf).map(|declared, index| {
        read_volume(conf, declared, `${claim_prefix}-driver-pvc-${index}`)
    });
    let vars = #{
        secrets: unprefixed(conf, "spark.kubernetes.driver.secrets."),
        volumes: volumes,
        hadoop: setting::text(conf, "spark.kubernetes.hadoop.configMapName"),
        krb5: setting::text(conf, "spark.kubernetes.kerberos.krb5.configMapName"),
        tokens: setting::text(conf, "spark.kubernetes.kerberos.tokenSecret.name"),
    };
    let found = #{ env: #{}, claims: [] };
    if is_blank(vars.secrets) && is_blank(volumes) && (vars.hadoop ?? vars.krb5 ?? vars.tokens) == () {
        return found;
    }

    // conf-volumes.yaml.j2 mounts the files at these paths.
    if vars.hadoop != () { found.env.HADOOP_CONF_DIR = "/opt/hadoop/conf"; }
    if vars.tokens != () {
        let file = setting::text(conf, "spark.kubernetes.kerberos.tokenSecret.itemKey");
        found.env.HADOOP_TOKEN_FILE_LOCATION = `/mnt/secrets/hadoop-credentials/${file}`;
    }
    for volume in volumes {
        let is_new = is_given(volume.claim) && !found.claims.some(|claim| claim.name == volume.claim.name);
        if is_new { found.claims.push(volume.claim); }
    }
    found.variables = vars;
    found
}

/// The `#{ type, name }` of each volume that the conf has keys for.
private fn declared_volumes(conf) {
    let keys = unprefixed(conf, PREFIX).keys();
    if keys.len() > MOST_KEYS {
        refuse(`spec.sparkConf and the scratch mounts make over ${MOST_KEYS} keys under ${PREFIX}*; ` +
            "move the volumes to the driver's pod template");
    }
    let found = [];
    for key in keys {
        let parts = key.split(".");
        if parts.len() < 3 || parts[0] !in REQUIRED_KEYS {
            setting::bad(PREFIX + key, `write ${PREFIX}TYPE.NAME.…, ` +
                "with emptyDir, hostPath, nfs or persistentVolumeClaim as TYPE");
        }
        found.push(#{ type: parts[0], name: parts[1] });
    }
    found.unique()
}

private fn read_volume(conf, declared, on_demand_name) {
    let prefix = `${PREFIX}${declared.type}.${declared.name}.`;
    for key in REQUIRED_KEYS[declared.type] {
        if is_blank(conf[prefix + key]) { setting::bad(prefix + key, "the volume needs this key; set it"); }
    }
    let volume = declared + #{
        mount: unprefixed(conf, prefix + "mount."),
        read_only: setting::is_on(conf, prefix + "mount.readOnly"),
        options: unprefixed(conf, prefix + "options."),
    };
    if volume.type == "persistentVolumeClaim" {
        volume.options.claimName = volume.options.claimName.replaced("OnDemand", on_demand_name);
        volume.claim = claim_to_create(conf, prefix, volume.options);
    }
    volume
}

/// The claim to create for a volume; `()` if it mounts one that exists.
private fn claim_to_create(conf, prefix, options) {
    if options.storageClass == () || options.sizeLimit == () {
        if conf[prefix + "options.claimName"] == "OnDemand" {
            setting::bad(prefix + "options.claimName", "an OnDemand claim needs a storageClass and a sizeLimit option");
        }
        return;
    }
    let is_legacy = setting::is_on(conf, "spark.kubernetes.legacy.useReadWriteOnceAccessMode");
    #{
        name: options.claimName,
        storage_class: options.storageClass,
        size: options.sizeLimit,
        labels: unprefixed(conf, prefix + "label."),
        annotations: unprefixed(conf, prefix + "annotation."),
        access_mode: if is_legacy { "ReadWriteOnce" } else { "ReadWriteOncePod" },
    }
}
