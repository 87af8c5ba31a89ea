apiVersion: spark.stackable.tech/v1alpha1
kind: SparkHistoryServer
metadata: {name: past}
spec:
  image: {productVersion: 4.0.1}
  logFileDirectory: {customLogDirectory: "hdfs:///events"}
  nodes:
    roleGroups:
      main: {replicas: 1}
