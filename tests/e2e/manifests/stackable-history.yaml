# The application and the history server share a folder on the node, in place of a bucket.
apiVersion: spark.stackable.tech/v1alpha1
kind: SparkApplication
metadata: {name: pi}
spec:
  sparkImage: {productVersion: 4.0.4, pullPolicy: IfNotPresent}
  mode: cluster
  mainApplicationFile: local:///stackable/spark/examples/src/main/python/pi.py
  logFileDirectory: {customLogDirectory: "file:///events"}
  volumes: [{name: events, hostPath: {path: /run/firesteel-e2e/NAMESPACE, type: DirectoryOrCreate}}]
  driver:
    config: {volumeMounts: [{name: events, mountPath: /events}]}
    # The kubelet makes the folder for root.
    podOverrides:
      spec:
        initContainers:
          - name: open-folder
            image: apache/spark:4.0.4
            command: [chown, "185", /events]
            securityContext: {runAsUser: 0}
            volumeMounts: [{name: events, mountPath: /events}]
  executor: {replicas: 1}
---
apiVersion: spark.stackable.tech/v1alpha1
kind: SparkHistoryServer
metadata: {name: history}
spec:
  image: {productVersion: 4.0.4, pullPolicy: IfNotPresent}
  logFileDirectory: {customLogDirectory: "file:///events"}
  nodes:
    roleGroups:
      main:
        podOverrides:
          spec:
            volumes: [{name: events, hostPath: {path: /run/firesteel-e2e/NAMESPACE, type: DirectoryOrCreate}}]
            containers: [{name: spark-history, volumeMounts: [{name: events, mountPath: /events}]}]
