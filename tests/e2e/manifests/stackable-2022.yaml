apiVersion: spark.stackable.tech/v1alpha1
kind: SparkApplication
metadata: {name: pi}
spec:
  sparkImage: apache/spark:4.0.4
  mode: cluster
  mainApplicationFile: local:///opt/spark/examples/src/main/python/pi.py
  sparkConf:
    spark.kubernetes.driver.request.cores: 300m
    spark.kubernetes.executor.request.cores: 300m
  driver: {cores: 1, coreLimit: 1200m, memory: 512m}
  executor: {cores: 1, instances: 1, memory: 512m}
