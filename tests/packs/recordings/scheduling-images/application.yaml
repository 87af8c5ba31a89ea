apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: scheduling-images
  namespace: spark-jobs
spec:
  type: Scala
  sparkVersion: 4.0.5
  mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
  mainClass: org.apache.spark.examples.SparkPi
  image: registry.example.com/spark:test
  imagePullPolicy: Always
  imagePullSecrets:
  - pull-a
  - pull-b
  nodeSelector:
    kubernetes.io/arch: amd64
    pool: shared
  driver:
    image: registry.example.com/driver:1
    cores: 1
    memory: 512m
    serviceAccount: spark
  executor:
    image: registry.example.com/executor:1
    instances: 1
    cores: 1
    memory: 512m
    serviceAccount: etl-runner
    deleteOnTermination: false
  sparkConf:
    spark.kubernetes.driver.node.selector.pool: on-demand
    spark.kubernetes.driver.scheduler.name: driver-scheduler
    spark.kubernetes.executor.node.selector.pool: spot
    spark.kubernetes.scheduler.name: yunikorn
