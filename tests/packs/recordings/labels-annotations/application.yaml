apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: labels-annotations
  namespace: spark-jobs
spec:
  type: Scala
  sparkVersion: 4.0.5
  mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
  mainClass: org.apache.spark.examples.SparkPi
  image: registry.example.com/spark:test
  driver:
    cores: 1
    memory: 512m
    serviceAccount: spark
    labels:
      team: override
      example.com/empty: ''
      run: '{{APP_ID}}'
    annotations:
      example.com/exec: e-{{EXECUTOR_ID}}
      example.com/json: '{"a": [1, 2]}'
      yunikorn.apache.org/app-id: '{{APP_ID}}'
    serviceLabels:
      tier: driver
    serviceAnnotations:
      example.com/app: '{{APP_ID}}'
      prometheus.io/scrape: 'true'
  executor:
    instances: 1
    cores: 1
    memory: 512m
    labels:
      team: data
      run: '{{APP_ID}}'
    annotations:
      example.com/exec: '{{EXECUTOR_ID}}'
