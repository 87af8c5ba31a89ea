# A running application as Kubeflow stores it, with its webhook's defaults.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: pi}
spec:
  type: Scala
  mode: cluster
  sparkVersion: 4.0.4
  image: docker.io/apache/spark:4.0.4
  mainClass: org.apache.spark.examples.SparkPi
  mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
  deps: {}
  restartPolicy: {type: Never}
  driver: {cores: 1, memory: 1g, serviceAccount: spark}
  executor: {cores: 1, memory: 1g, instances: 1}
status:
  applicationState: {state: RUNNING}
  submissionID: 6f1d2c34-0a7b-4c58-9e21-3b5d7f9a1c20
  submissionAttempts: 1
  executionAttempts: 1
  lastSubmissionAttemptTime: "2025-12-31T23:00:00Z"
  sparkApplicationId: spark-0123456789abcdef0123456789abcdef
  driverInfo: {podName: pi-driver}
