apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: python-https-pyfiles
  namespace: spark-jobs
spec:
  type: Python
  sparkVersion: 4.0.5
  mainApplicationFile: https://files.example.com/jobs/main.py
  arguments:
  - '10'
  deps:
    pyFiles:
    - local:///opt/app/lib.zip
    - https://files.example.com/jobs/util.py
  image: registry.example.com/spark:test
  pythonVersion: '3'
  driver:
    cores: 1
    memory: 2g
    serviceAccount: spark
  executor:
    instances: 1
    cores: 1
    memory: 512m
  sparkConf:
    spark.pyspark.python: /opt/venv/bin/python
