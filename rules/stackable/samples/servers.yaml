apiVersion: spark.stackable.tech/v1alpha1
kind: SparkConnectServer
metadata: {name: sample-connect}
spec:
  image: {productVersion: 4.0.1}
---
apiVersion: spark.stackable.tech/v1alpha1
kind: SparkHistoryServer
metadata: {name: sample-history}
spec:
  image: {productVersion: 4.0.1}
  logFileDirectory: {customLogDirectory: "hdfs:///events"}
  nodes:
    roleGroups:
      main: {replicas: 1}
