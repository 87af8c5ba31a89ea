apiVersion: sparkoperator.k8s.io/v1beta2
kind: ScheduledSparkApplication
metadata: {name: every-minute}
spec:
  schedule: "* * * * *"
  concurrencyPolicy: Forbid
  template:
    type: Scala
    sparkVersion: 4.0.4
    image: docker.io/apache/spark:4.0.4
    mainClass: org.apache.spark.examples.SparkPi
    mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
    driver: {coreRequest: 300m, memory: 512m, serviceAccount: spark-operator-spark}
    executor: {coreRequest: 300m, memory: 512m}
