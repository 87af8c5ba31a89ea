apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: memory-overhead-offheap
  namespace: spark-jobs
spec:
  type: Python
  sparkVersion: 4.0.5
  mainApplicationFile: local:///opt/spark/examples/src/main/python/pi.py
  image: registry.example.com/spark:test
  memoryOverheadFactor: '0.5'
  driver:
    cores: 1
    memory: 4G
    memoryOverhead: 1g
    serviceAccount: spark
  executor:
    instances: 1
    cores: 1
    memory: 8g
    memoryOverhead: 2g
  sparkConf:
    spark.executor.pyspark.memory: 1g
    spark.memory.offHeap.enabled: 'true'
    spark.memory.offHeap.size: 3g
