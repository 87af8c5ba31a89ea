apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: cores
  namespace: spark-jobs
spec:
  type: Scala
  sparkVersion: 4.0.5
  mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
  mainClass: org.apache.spark.examples.SparkPi
  image: registry.example.com/spark:test
  driver:
    cores: 4
    memory: 512m
    coreRequest: '0.5'
    coreLimit: 4500m
    serviceAccount: spark
  executor:
    instances: 3
    cores: 2
    memory: 512m
    coreRequest: 1500m
    coreLimit: '2'
