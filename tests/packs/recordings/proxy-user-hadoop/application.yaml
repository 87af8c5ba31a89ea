apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: proxy-user-hadoop
  namespace: spark-jobs
spec:
  type: Scala
  sparkVersion: 4.0.5
  mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
  mainClass: org.apache.spark.examples.SparkPi
  proxyUser: alice
  image: registry.example.com/spark:test
  hadoopConf:
    fs.s3a.endpoint: https://s3.example.com
    fs.s3a.path.style.access: 'true'
  driver:
    cores: 1
    memory: 512m
    serviceAccount: spark
  executor:
    instances: 1
    cores: 1
    memory: 512m
  sparkConf:
    spark.kubernetes.hadoop.configMapName: hadoop-site
