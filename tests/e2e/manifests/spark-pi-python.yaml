apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: spark-pi-python}
spec:
  type: Python
  sparkVersion: 4.0.4
  image: docker.io/apache/spark:4.0.4
  mainApplicationFile: local:///opt/spark/examples/src/main/python/pi.py
  driver: {coreRequest: 300m, memory: 512m, serviceAccount: spark-operator-spark}
  executor: {coreRequest: 300m, memory: 512m}
