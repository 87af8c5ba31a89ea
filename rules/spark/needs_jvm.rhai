// What only the real spark-submit can do, since it takes a JVM or files on the submitter's disk.

// spark-submit reads the files that these keys name, and sends their contents on.
const KEYS_OF_FILES = [
    "spark.kubernetes.kerberos.krb5.path",
    "spark.kubernetes.authenticate.driver.caCertFile",
    "spark.kubernetes.authenticate.driver.clientCertFile",
    "spark.kubernetes.authenticate.driver.clientKeyFile",
];

/// Each such thing that a user's `sparkConf` asks for, naming its key. Uploads and pod template files are not among
/// them, because a pack's own fields bear on those.
fn in_conf(conf) {
    let found = [];
    for key in KEYS_OF_FILES {
        if key in conf { found.push(`spec.sparkConf["${key}"] names a file to read at submission`); }
    }
    if !conf.at(["spark.kerberos.keytab"], "local:").starts_with("local:") {
        found.push(`spec.sparkConf["spark.kerberos.keytab"] asks for a Kerberos login`);
    }
    if conf.text_at(["spark.kubernetes.driver.pod.featureSteps"]).trimmed() != "" {
        found.push(`spec.sparkConf["spark.kubernetes.driver.pod.featureSteps"] names classes to run`);
    }
    for step in conf.text_at(["spark.kubernetes.driver.pod.excludedFeatureSteps"]).split(",") {
        if !step.matches(`^\s*$|\.NetworkPolicyFeatureStep\s*$`) {
            found.push(`spec.sparkConf["spark.kubernetes.driver.pod.excludedFeatureSteps"] leaves out ${step}`);
        }
    }
    found
}

/// Whether spark-submit would upload this file from its own disk.
fn is_upload(uri) {
    uri != "" && (uri.starts_with("file:") || !uri.matches(`^[a-zA-Z][-+.a-zA-Z0-9]*:`))
}
