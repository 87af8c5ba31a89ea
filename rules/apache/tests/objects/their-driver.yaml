# A running driver as Apache's operator makes it: a plain owner reference, no finalizer, and a ConfigMap that it owns.
apiVersion: v1
kind: Pod
metadata:
  name: pi-0-driver
  labels: {spark.operator/spark-app-name: pi, spark-role: driver, spark-app-selector: pi-0}
  ownerReferences: [{apiVersion: spark.apache.org/v1, kind: SparkApplication, name: pi, blockOwnerDeletion: true}]
spec:
  nodeName: node
  containers: [{name: spark-kubernetes-driver, image: spark}]
status:
  phase: Running
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: pi-0-spark-drv-conf-map
  labels: {spark.operator/spark-app-name: pi, spark-role: driver, spark-app-selector: pi-0}
  ownerReferences: [{apiVersion: v1, kind: Pod, name: pi-0-driver, blockOwnerDeletion: true}]
