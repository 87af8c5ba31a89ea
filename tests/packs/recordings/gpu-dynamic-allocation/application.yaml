apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: gpu-dynamic-allocation
  namespace: spark-jobs
spec:
  type: Scala
  sparkVersion: 4.0.5
  mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
  mainClass: org.apache.spark.examples.SparkPi
  image: registry.example.com/spark:test
  dynamicAllocation:
    enabled: true
    initialExecutors: 2
    minExecutors: 1
    maxExecutors: 10
    shuffleTrackingTimeout: 60000
  driver:
    cores: 1
    memory: 512m
    serviceAccount: spark
  executor:
    cores: 1
    memory: 512m
  sparkConf:
    spark.driver.resource.gpu.amount: '2'
    spark.driver.resource.gpu.discoveryScript: /opt/spark/getGpus.sh
    spark.driver.resource.gpu.vendor: nvidia.com
    spark.executor.resource.gpu.amount: '2'
    spark.executor.resource.gpu.discoveryScript: /opt/spark/getGpus.sh
    spark.executor.resource.gpu.vendor: nvidia.com
