apiVersion: spark.apache.org/v1
kind: SparkCluster
metadata: {name: qa}
spec:
  runtimeVersions: {sparkVersion: "4.0.4"}
  clusterTolerations:
    instanceConfig: {initWorkers: 1, minWorkers: 1, maxWorkers: 1}
  sparkConf:
    spark.kubernetes.container.image: "docker.io/apache/spark:{{SPARK_VERSION}}"
    spark.master.ui.title: 'Our "QA" \ $(HOME) cluster'
