apiVersion: sparkoperator.k8s.io/v1alpha1
kind: SparkConnect
metadata: {name: sample-connect}
spec:
  sparkVersion: 4.0.4
  image: docker.io/apache/spark:4.0.4
  server: {cores: 1, memory: 512m}
  executor: {cores: 1, memory: 512m, instances: 2}
