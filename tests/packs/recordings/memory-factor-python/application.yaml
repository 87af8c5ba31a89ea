apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: memory-factor-python
  namespace: spark-jobs
spec:
  type: Python
  sparkVersion: 4.0.5
  mainApplicationFile: local:///opt/spark/examples/src/main/python/pi.py
  image: registry.example.com/spark:test
  memoryOverheadFactor: '0.290'
  driver:
    cores: 1
    memory: 6400m
    serviceAccount: spark
  executor:
    instances: 1
    cores: 1
    memory: 512m
