apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: memory-no-unit
  namespace: spark-jobs
spec:
  type: Scala
  sparkVersion: 4.0.5
  mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
  mainClass: org.apache.spark.examples.SparkPi
  image: registry.example.com/spark:test
  driver:
    cores: 1
    memory: '1024'
    memoryOverhead: '200'
    serviceAccount: spark
  executor:
    instances: 1
    cores: 1
    memory: '2048'
