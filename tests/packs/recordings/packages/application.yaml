apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: packages
  namespace: spark-jobs
spec:
  type: Scala
  sparkVersion: 4.0.5
  mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
  mainClass: org.apache.spark.examples.SparkPi
  deps:
    packages:
    - com.example:widget:1.0
    excludePackages:
    - org.slf4j:slf4j-api
    repositories:
    - https://repo.example.com/maven
  image: registry.example.com/spark:test
  driver:
    cores: 1
    memory: 512m
    serviceAccount: spark
  executor:
    instances: 1
    cores: 1
    memory: 512m
