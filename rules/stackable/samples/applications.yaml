# Before a bundle goes live, these are reconciled in memory as new objects. Nothing here reaches the cluster.
apiVersion: spark.stackable.tech/v1alpha1
kind: SparkApplication
metadata: {name: sample-application}
spec:
  sparkImage: {productVersion: 4.0.1}
  mode: cluster
  mainApplicationFile: local:///stackable/spark/examples/src/main/python/pi.py
  executor: {replicas: 2}
