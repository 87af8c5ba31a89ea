apiVersion: sparkoperator.k8s.io/v1beta2
kind: ScheduledSparkApplication
metadata: {name: sample-schedule}
spec:
  schedule: "0 * * * *"
  timeZone: UTC
  template:
    type: Scala
    mode: cluster
    sparkVersion: 4.0.4
    image: docker.io/apache/spark:4.0.4
    mainClass: org.apache.spark.examples.SparkPi
    mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
    driver: {cores: 1, memory: 512m, serviceAccount: spark}
    executor: {cores: 1, memory: 512m, instances: 2}
