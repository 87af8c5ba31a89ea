apiVersion: v1
kind: Pod
metadata:
  name: exec-1
  labels: {spark.operator/spark-app-name: pi, spark-role: executor, spark-app-selector: pi-0}
  ownerReferences: [{apiVersion: v1, kind: Pod, name: pi-0-driver, controller: true}]
spec:
  containers: [{name: spark-kubernetes-executor, image: spark}]
status:
  phase: Running
  conditions: [{type: Ready, status: "True"}]
