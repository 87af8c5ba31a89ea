// Site-wide Spark properties. An application's own `sparkConf` wins.

const DEFAULTS = #{
    "spark.serializer": "org.apache.spark.serializer.KryoSerializer",
    "spark.sql.session.timeZone": "UTC",
};

fn input(ctx, object) {
    let kubeflow = object.apiVersion.starts_with("sparkoperator.k8s.io/");
    if kubeflow && object.kind in ["SparkApplication", "SparkConnect"] {
        object.spec.sparkConf = global::DEFAULTS + (object.spec.sparkConf ?? #{});
    }
    object
}
