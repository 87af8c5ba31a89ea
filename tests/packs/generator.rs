//! Valid SparkApplications, made from a seed, that exercise what spark-submit computes.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::render::patch;

const AWKWARD: &[&str] = &[
    "plain",
    "",
    "two words",
    " padded ",
    "a=b:c#d!e",
    "it's \"quoted\"",
    "C:\\dir\\n",
    "naïve 日本語 🚀",
    "one\ntwo\r\n",
    "tab\there",
    "$(HOME) $$ $5",
    "${spark.app.name} ${env:HOME}",
    "{{APP_ID}}-{{EXECUTOR_ID}}",
    "{% raw %}: [",
    "yes",
    "08",
    "1e3",
    "--verbose",
];

pub fn application(seed: u64, spark_version: &str) -> Value {
    let mut maker = Maker { rng: Rng::with_seed(seed), spec: json!({"sparkVersion": spark_version}) };
    let name = maker.pick(&[
        "pi",
        "double--dash",
        "thirty-five-characters-in-this-name",
        "thirty-six-characters-in-this-name-x",
        "sixty-three-characters-is-the-longest-name-that-fits-a-label-ok",
    ]);
    let labels = maker.pick(&[json!({}), json!({"team": "data", "kueue.x-k8s.io/queue-name": "low"})]);
    maker.program();
    maker.sizes();
    maker.metadata();
    maker.environment();
    maker.storage();
    maker.network();
    maker.placement();
    maker.template();
    json!({
        "apiVersion": "sparkoperator.k8s.io/v1beta2",
        "kind": "SparkApplication",
        "metadata": {"name": name, "labels": labels},
        "spec": maker.spec,
    })
}

struct Maker {
    rng: Rng,
    spec: Value,
}

impl Maker {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        self.rng.choice(choices).unwrap().clone()
    }

    fn text(&mut self) -> &'static str {
        self.pick(AWKWARD)
    }

    /// Adds this to the spec, one time in three.
    fn maybe(&mut self, change: Value) {
        if self.rng.u8(..3) == 0 {
            patch(&mut self.spec, &change);
        }
    }

    fn maybe_conf(&mut self, key: &str, values: &[&str]) {
        let value = self.pick(values);
        self.maybe(json!({"sparkConf": {key.replace('~', "spark.kubernetes."): value}}));
    }

    fn maybe_driver(&mut self, field: &str, values: &[&str]) {
        let value = self.pick(values);
        self.maybe(json!({"driver": {field: value}}));
    }

    fn program(&mut self) {
        let (kind, file) = self.pick(&[
            ("Scala", "local:///opt/app/main.jar"),
            ("Java", "https://files.example.com/main.jar"),
            ("Java", "spark-internal"),
            ("Python", "local:///opt/app/main.py"),
            ("Python", "https://files.example.com/main.py"),
            ("R", "local:///opt/app/main.R"),
        ]);
        let arguments: Vec<_> = (0..self.rng.u8(..4)).map(|_| self.text()).collect();
        let program = json!({
            "type": kind, "mainApplicationFile": file, "mainClass": "com.example.Main", "arguments": arguments,
            "image": "registry.example.com/spark:test", "driver": {}, "executor": {},
        });
        patch(&mut self.spec, &program);
        self.maybe(json!({"proxyUser": "alice"}));
        self.maybe(json!({"imagePullPolicy": "Always", "imagePullSecrets": ["pull-a", "pull-b"]}));
        self.maybe(json!({"driver": {"image": "registry.example.com/driver:1", "serviceAccount": "spark"}}));
        self.maybe(json!({"deps": {"jars": ["local:///opt/a.jar", "https://files.example.com/b.jar"]}}));
        self.maybe(json!({"deps": {"files": ["https://files.example.com/lookup.csv#lookup"]}}));
        self.maybe(json!({"deps": {"pyFiles": ["local:///opt/lib.zip"], "archives": ["local:///opt/env.tgz#env"]}}));
        self.maybe_conf("spark.jars", &["local:///opt/c.jar, local:///opt/d.jar", "local:///opt/app/main.jar", ""]);
        if kind == "R" {
            // spark-submit searches an R program's jars for packages, and fails on any that is not on its own disk.
            patch(&mut self.spec, &json!({"deps": {"jars": null}, "sparkConf": {"spark.jars": null}}));
        }
        self.maybe_conf("spark.files", &["local:///opt/x.txt,,local:///opt/y.txt", ""]);
        self.maybe_conf("spark.submit.pyFiles", &["local:///opt/a.py, local:///opt/b.py"]);
        self.maybe_conf("spark.pyspark.python", &["/opt/venv/bin/python"]);
        self.maybe_conf("spark.pyspark.driver.python", &["/usr/bin/python3"]);
        self.maybe_conf("spark.app.name", &["Another Name"]);
        self.maybe_conf("spark.app.id", &["chosen-by-the-user"]);
        self.maybe_driver("javaOptions", &["-Dlog=\"/a b\" -Dapp={{APP_ID}}"]);
    }

    fn sizes(&mut self) {
        let memory = format!("{}{}", self.rng.u32(1..9000), self.pick(&["m", "M", "mb", "g", "GB", "000k", ""]));
        let factor = format!("0.{}", self.rng.u32(..1000) + 1);
        self.maybe_conf("spark.driver.memory", &[&memory]);
        self.maybe_driver("memory", &[&memory]);
        self.maybe_driver("memoryOverhead", &["100", "1g", "2500k"]);
        self.maybe(json!({"memoryOverheadFactor": factor}));
        self.maybe_conf("~memoryOverheadFactor", &["1", ".5", "0.290"]);
        self.maybe_conf("spark.driver.memoryOverheadFactor", &[&factor]);
        self.maybe_conf("spark.driver.minMemoryOverhead", &["700m", "10"]);
        self.maybe(json!({"driver": {"cores": 3}, "executor": {"cores": 2, "instances": 4, "memory": "3g"}}));
        self.maybe_conf("spark.driver.cores", &["2"]);
        self.maybe_driver("coreRequest", &["0.5", "250m"]);
        self.maybe_driver("coreLimit", &["4", "4500m"]);
        self.maybe_conf("~driver.limit.cores", &["${spark.driver.cores}"]);
        self.maybe(json!({"sparkConf": {"spark.memory.offHeap.enabled": "true", "spark.memory.offHeap.size": "1g"}}));
        self.maybe(json!({"dynamicAllocation": {"enabled": true, "maxExecutors": 9}}));
        self.maybe(json!({"driver": {"gpu": {"name": "amd.com/gpu", "quantity": 1}}}));
        self.maybe(json!({"sparkConf": {
            "spark.driver.resource.gpu.amount": "2", "spark.driver.resource.gpu.vendor": "nvidia.com",
        }}));
    }

    fn metadata(&mut self) {
        let [note, more] = [self.text(), self.text()];
        self.maybe(json!({"driver": {"labels": {"run": "{{APP_ID}}", "example.com/empty": ""}}}));
        self.maybe(json!({"driver": {"annotations": {"example.com/note": note}}}));
        self.maybe(json!({"driver": {"serviceLabels": {"tier": "a"}, "serviceAnnotations": {"note": more}}}));
        self.maybe_driver("podName", &["chosen.name"]);
        self.maybe_conf("~driver.label.from-conf", &["x"]);
        self.maybe_conf("spark.test.text", AWKWARD);
        self.maybe_conf("spark.test.odd key:#!", AWKWARD);
        self.maybe_conf("spark.test.oauthToken", &["secret"]);
        self.maybe_conf("not.spark", &["dropped"]);
        self.maybe(json!({"hadoopConf": {"fs.example.glob": more}}));
        self.maybe(json!({"monitoring": {
            "exposeDriverMetrics": true, "exposeExecutorMetrics": false, "prometheus": {"jmxExporterJar": "/jmx.jar"},
        }}));
    }

    fn environment(&mut self) {
        let [one, two] = [self.text(), self.text()];
        self.maybe(json!({"driver": {"envVars": {"ONE": one}}, "executor": {"envVars": {"ONE": one}}}));
        self.maybe(
            json!({"driver": {"env": [{"name": "TWO", "value": two}], "envFrom": [{"secretRef": {"name": "all"}}]}}),
        );
        self.maybe(json!({"driver": {"envSecretKeyRefs": {"PASSWORD": {"name": "db", "key": "password"}}}}));
        self.maybe_conf("~driverEnv.THREE", AWKWARD);
        let kind = self.pick(&["Generic", "GCPServiceAccount", "HadoopDelegationToken"]);
        self.maybe(json!({"driver": {"secrets": [{"name": "key", "path": "/mnt/key", "secretType": kind}]}}));
        self.maybe_conf("~hadoop.configMapName", &["hadoop-site"]);
        self.maybe_conf("~kerberos.krb5.configMapName", &["krb5"]);
        self.maybe(json!({"sparkConf": {
            "spark.kubernetes.kerberos.tokenSecret.name": "tokens", "spark.kubernetes.kerberos.tokenSecret.itemKey": "hdfs",
        }}));
    }

    fn storage(&mut self) {
        let scratch = self.pick(&[
            json!({"name": "spark-local-dir-a", "emptyDir": {}}),
            json!({"name": "spark-local-dir-a", "emptyDir": {"medium": "Memory", "sizeLimit": "1Gi"}}),
            json!({"name": "spark-local-dir-a", "hostPath": {"path": "/mnt/ssd", "type": "Directory"}}),
            json!({"name": "spark-local-dir-a", "nfs": {"server": "nfs.example.com", "path": "/export"}}),
            json!({"name": "spark-local-dir-a", "persistentVolumeClaim": {"claimName": "scratch"}}),
        ]);
        self.maybe(json!({
            "volumes": [scratch, {"name": "data", "configMap": {"name": "data", "defaultMode": 292}}],
            "driver": {"volumeMounts": [
                {"name": "spark-local-dir-a", "mountPath": "/spill", "subPath": "mine"},
                {"name": "data", "mountPath": "/data", "readOnly": true},
            ]},
        }));
        self.maybe(json!({"driver": {"configMaps": [{"name": "my.conf", "path": "/etc/mine"}]}}));
        self.maybe_conf("spark.local.dir", &["/scratch", "/scratch/a,/scratch/b"]);
        self.maybe_conf("~local.dirs.tmpfs", &["true", "false"]);
        self.maybe_conf("~legacy.useReadWriteOnceAccessMode", &["true"]);
        let claim = "spark.kubernetes.driver.volumes.persistentVolumeClaim.fresh";
        let (name, read_only) = (self.pick(&["OnDemand", "named"]), self.pick(&["true", "false"]));
        self.maybe(json!({"sparkConf": {
            format!("{claim}.mount.path"): "/fresh",
            format!("{claim}.mount.readOnly"): read_only,
            format!("{claim}.mount.subPathExpr"): "$(SPARK_USER)",
            format!("{claim}.options.claimName"): name,
            format!("{claim}.options.storageClass"): "fast",
            format!("{claim}.options.sizeLimit"): "10Gi",
            format!("{claim}.label.tier"): "hot",
            format!("{claim}.annotation.example.com/id"): "{{APP_ID}}",
        }}));
    }

    fn network(&mut self) {
        self.maybe_conf("spark.driver.port", &["17078"]);
        self.maybe_conf("spark.driver.blockManager.port", &["17079"]);
        self.maybe_conf("spark.blockManager.port", &["17000"]);
        self.maybe_conf("spark.ui.port", &["14040"]);
        self.maybe_conf("spark.ui.enabled", &["false"]);
        self.maybe_conf("spark.connect.grpc.binding.port", &["15003"]);
        self.maybe_conf("~driver.service.ipFamilyPolicy", &["PreferDualStack"]);
        self.maybe(json!({"driver": {"ports": [{"name": "debug", "containerPort": 5005, "protocol": "TCP"}]}}));
        self.maybe(json!({"driver": {"hostAliases": [{"ip": "10.0.0.1", "hostnames": ["db"]}]}}));
    }

    fn placement(&mut self) {
        let selector =
            self.pick(&[json!({"nodeSelector": {"pool": "a"}}), json!({"driver": {"nodeSelector": {"pool": "b"}}})]);
        self.maybe(selector);
        self.maybe_conf("~node.selector.zone", &["north"]);
        self.maybe_conf("~driver.node.selector.pool", &["c"]);
        self.maybe_conf("~scheduler.name", &["for-both"]);
        self.maybe_conf("~driver.scheduler.name", &["for-the-driver"]);
        self.maybe_driver("schedulerName", &["by-field"]);
        self.maybe(json!({"driver": {"tolerations": [{"key": "spot", "operator": "Exists"}]}}));
        self.maybe(json!({"driver": {"securityContext": {"allowPrivilegeEscalation": false}, "podSecurityContext": {"fsGroup": 185}}}));
        self.maybe(json!({"driver": {"sidecars": [{"name": "shipper", "image": "shipper:1"}]}}));
    }

    fn template(&mut self) {
        let name = self.pick(&["spark-kubernetes-driver", "main"]);
        let main = json!({
            "name": name, "image": "ignored:1", "args": ["first"], "workingDir": "/work",
            "env": [{"name": "ONE", "value": self.text()}],
            "resources": {"requests": {"cpu": "3", "ephemeral-storage": "1Gi"}, "limits": {"cpu": 8, "memory": "10Gi"}},
            "volumeMounts": [{"name": "work", "mountPath": "/work"}],
        });
        let other = json!({"name": "other", "image": "other:1"});
        let containers = if name == "main" { json!([main, other]) } else { json!([other, main]) };
        let template = json!({
            "metadata": {"labels": {"team": "template"}, "annotations": {"id": "{{APP_ID}}", "text": self.text()}},
            "spec": {
                "containers": containers,
                "volumes": [{"name": "work", "emptyDir": {}}],
                "nodeSelector": {"pool": "template", "disk": "ssd"},
                "imagePullSecrets": [{"name": "from-template"}],
                "schedulerName": "from-template",
                "serviceAccountName": "default",
                "restartPolicy": "Always",
            },
        });
        self.maybe(json!({"driver": {"template": template}}));
    }
}
