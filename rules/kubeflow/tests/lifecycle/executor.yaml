# An executor as Spark makes it. A scenario adds the submission id.
apiVersion: v1
kind: Pod
metadata:
  name: pi-exec-1
  labels:
    sparkoperator.k8s.io/launched-by-spark-operator: "true"
    sparkoperator.k8s.io/app-name: pi
    spark-role: executor
    spark-exec-id: "1"
  ownerReferences: [{apiVersion: v1, kind: Pod, name: pi-driver, controller: true}]
spec:
  containers: [{name: spark-kubernetes-executor, image: docker.io/apache/spark:4.0.4}]
status: {phase: Running}
