# Before a bundle goes live, these are reconciled in memory as new objects. Nothing here reaches the cluster.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: sample-plain}
spec:
  type: Scala
  mode: cluster
  sparkVersion: 4.0.4
  image: docker.io/apache/spark:4.0.4
  mainClass: org.apache.spark.examples.SparkPi
  mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
  driver: {cores: 1, memory: 512m, serviceAccount: spark}
  executor: {cores: 1, memory: 512m, instances: 2}
---
# Has the optional parts that a policy is likely to loop over or branch on.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: sample-full
  labels: {app.kubernetes.io/name: sample}
  annotations: {example.com/note: sample}
spec:
  type: Python
  mode: cluster
  sparkVersion: 4.0.4
  image: docker.io/apache/spark:4.0.4
  mainApplicationFile: local:///opt/spark/examples/src/main/python/pi.py
  arguments: ["10"]
  sparkConf: {spark.sql.shuffle.partitions: "8"}
  hadoopConf: {fs.s3a.path.style.access: "true"}
  restartPolicy: {type: OnFailure, onFailureRetries: 1, onFailureRetryInterval: 10}
  timeToLiveSeconds: 3600
  dynamicAllocation: {enabled: true, minExecutors: 1, maxExecutors: 2}
  volumes: [{name: scratch, emptyDir: {}}]
  driver: &role
    cores: 1
    coreLimit: "1"
    memory: 1g
    serviceAccount: spark
    labels: {app.kubernetes.io/name: sample}
    annotations: {example.com/note: sample}
    env: [{name: STAGE, value: sample}]
    volumeMounts: [{name: scratch, mountPath: /scratch}]
    nodeSelector: {kubernetes.io/os: linux}
    tolerations: [{key: example.com/batch, operator: Exists}]
    initContainers: [{name: prepare, image: "docker.io/apache/spark:4.0.4"}]
    sidecars: [{name: helper, image: "docker.io/apache/spark:4.0.4"}]
  executor: {<<: *role, instances: 1}
---
# A file on the submitter's own disk calls for a Job that runs spark-submit.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: sample-submit-job}
spec:
  type: Scala
  mode: cluster
  sparkVersion: 4.0.4
  image: docker.io/apache/spark:4.0.4
  mainClass: org.apache.spark.examples.SparkPi
  mainApplicationFile: file:///opt/spark/examples/jars/spark-examples.jar
  sparkConf: {spark.kubernetes.file.upload.path: "s3a://sample/uploads"}
  driver: {cores: 1, memory: 512m, serviceAccount: spark}
  executor: {cores: 1, memory: 512m, instances: 2}
