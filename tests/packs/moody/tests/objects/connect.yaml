apiVersion: sparkoperator.k8s.io/v1alpha1
kind: SparkConnect
metadata: {name: sql}
spec:
  sparkVersion: 4.0.4
  image: docker.io/apache/spark:4.0.4
  server: {}
  executor: {instances: 2}
