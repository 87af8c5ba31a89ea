# A driver as spark-submit makes it, for Kubeflow or in a submit Job.
apiVersion: v1
kind: Pod
metadata:
  name: pi-driver
  labels:
    sparkoperator.k8s.io/launched-by-spark-operator: "true"
    sparkoperator.k8s.io/app-name: pi
    sparkoperator.k8s.io/submission-id: 6f1d2c34-0a7b-4c58-9e21-3b5d7f9a1c20
    spark-role: driver
    spark-app-selector: spark-0123456789abcdef0123456789abcdef
  ownerReferences: [{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: pi, controller: true}]
spec:
  restartPolicy: Never
  containers: [{name: spark-kubernetes-driver, image: docker.io/apache/spark:4.0.4}]
status: {phase: Running}
