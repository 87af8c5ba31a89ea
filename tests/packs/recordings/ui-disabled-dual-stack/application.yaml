apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: ui-disabled-dual-stack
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
    spark.kubernetes.driver.service.ipFamilies: IPv6,IPv4
    spark.kubernetes.driver.service.ipFamilyPolicy: PreferDualStack
    spark.ui.enabled: 'false'
