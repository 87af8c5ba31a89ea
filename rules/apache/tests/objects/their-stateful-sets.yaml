# As Apache's operator makes them. Their selectors do not name the cluster.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: qa-master
  labels: {spark.operator/spark-cluster-name: qa, spark-role: master}
  ownerReferences: [{apiVersion: spark.apache.org/v1, kind: SparkCluster, name: qa, blockOwnerDeletion: true}]
spec:
  replicas: 1
  podManagementPolicy: Parallel
  selector: {matchLabels: {spark-role: master}}
  template:
    metadata: {labels: {spark.operator/spark-cluster-name: qa, spark-role: master}}
    spec: {containers: [{name: master, image: theirs, command: [bash]}]}
status: {replicas: 1, readyReplicas: 1}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: qa-worker
  labels: {spark.operator/spark-cluster-name: qa, spark-role: worker}
  ownerReferences: [{apiVersion: spark.apache.org/v1, kind: SparkCluster, name: qa, blockOwnerDeletion: true}]
spec:
  replicas: 5
  podManagementPolicy: Parallel
  serviceName: qa-worker-svc
  selector: {matchLabels: {spark-role: worker}}
  template:
    metadata: {labels: {spark.operator/spark-cluster-name: qa, spark-role: worker}}
    spec: {containers: [{name: worker, image: theirs, command: [bash]}]}
status: {replicas: 5, readyReplicas: 5}
