apiVersion: spark.apache.org/v1
kind: SparkCluster
metadata: {name: qa}
spec:
  runtimeVersions: {sparkVersion: "4.0.1"}
  clusterTolerations:
    instanceConfig: {initWorkers: 2, minWorkers: 2, maxWorkers: 2}
