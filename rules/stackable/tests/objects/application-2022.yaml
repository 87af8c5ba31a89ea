apiVersion: spark.stackable.tech/v1alpha1
kind: SparkApplication
metadata: {name: pi}
spec:
  sparkImage: registry.example/spark:3.3.0
  mode: cluster
  mainApplicationFile: local:///jobs/pi.py
