apiVersion: spark.apache.org/v1
kind: SparkCluster
metadata: {name: sample-cluster}
spec:
  runtimeVersions: {sparkVersion: "4.0.1"}
  clusterTolerations:
    instanceConfig: {initWorkers: 1, minWorkers: 1, maxWorkers: 1}
