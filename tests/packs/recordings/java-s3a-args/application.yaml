apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: java-s3a-args
  namespace: spark-jobs
spec:
  type: Scala
  sparkVersion: 4.0.5
  mainApplicationFile: s3a://jobs-bucket/apps/etl-1.0.jar
  mainClass: com.example.Main
  arguments:
  - two words
  - ''
  - '"double"'
  - it's
  - naïve 日本語 🚀
  - --conf
  - spark.not.a.conf=1
  - $(HOME)
  - a\b
  - 'line1

    line2'
  - ' padded '
  - '007'
  image: registry.example.com/spark:test
  driver:
    cores: 1
    memory: 2g
    serviceAccount: spark
  executor:
    instances: 1
    cores: 1
    memory: 512m
