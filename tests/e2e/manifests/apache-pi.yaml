apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata: {name: pi-apache}
spec:
  runtimeVersions: {sparkVersion: "4.0.4"}
  pyFiles: local:///opt/spark/examples/src/main/python/pi.py
  sparkConf:
    spark.kubernetes.container.image: "docker.io/apache/spark:{{SPARK_VERSION}}"
    spark.kubernetes.authenticate.driver.serviceAccountName: spark-operator-spark
    spark.kubernetes.driver.request.cores: 300m
    spark.kubernetes.executor.request.cores: 300m
    spark.driver.memory: 512m
    spark.executor.memory: 512m
    spark.executor.instances: "1"
