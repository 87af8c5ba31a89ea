apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: r-local
  namespace: spark-jobs
spec:
  type: R
  sparkVersion: 4.0.5
  mainApplicationFile: local:///opt/spark/examples/src/main/r/dataframe.R
  image: registry.example.com/spark:test
  driver:
    cores: 1
    memory: 1g
    serviceAccount: spark
  executor:
    instances: 1
    cores: 1
    memory: 512m
