apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: memory-driver-factor-min
  namespace: spark-jobs
spec:
  type: Scala
  sparkVersion: 4.0.5
  mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
  mainClass: org.apache.spark.examples.SparkPi
  image: registry.example.com/spark:test
  memoryOverheadFactor: '0.5'
  driver:
    cores: 1
    memory: 3g
    serviceAccount: spark
  executor:
    instances: 1
    cores: 1
    memory: 512m
  sparkConf:
    spark.driver.memoryOverheadFactor: '0.2'
    spark.driver.minMemoryOverhead: 700m
