apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: deps
  namespace: spark-jobs
spec:
  type: Scala
  sparkVersion: 4.0.5
  mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
  mainClass: org.apache.spark.examples.SparkPi
  deps:
    jars:
    - local:///opt/libs/a.jar
    - https://files.example.com/b.jar
    - s3a://jobs-bucket/libs/c.jar
    files:
    - local:///opt/conf/app.conf
    - s3a://jobs-bucket/conf/lookup.csv#lookup
    archives:
    - https://files.example.com/env.tar.gz#env
    - local:///opt/data.zip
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
    spark.jars: local:///opt/libs/loses-to-flag.jar
