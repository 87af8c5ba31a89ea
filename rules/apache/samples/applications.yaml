apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata: {name: sample-pi}
spec:
  runtimeVersions: {sparkVersion: "4.0.1"}
  pyFiles: local:///opt/spark/examples/src/main/python/pi.py
  sparkConf:
    spark.kubernetes.container.image: "apache/spark:{{SPARK_VERSION}}"
