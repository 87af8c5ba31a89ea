apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: ports
  namespace: spark-jobs
spec:
  type: Scala
  sparkVersion: 4.0.5
  mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
  mainClass: org.apache.spark.examples.SparkPi
  image: registry.example.com/spark:test
  driver:
    cores: 1
    memory: 512m
    serviceAccount: spark
  executor:
    instances: 1
    cores: 1
    memory: 512m
  sparkConf:
    spark.blockManager.port: '17000'
    spark.connect.grpc.binding.port: '15003'
    spark.driver.blockManager.port: '17079'
    spark.driver.port: '17078'
    spark.ui.port: '14040'
