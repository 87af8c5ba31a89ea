# Every optional volume and init container at once.
apiVersion: s3.stackable.tech/v1alpha1
kind: S3Connection
metadata: {name: warehouse}
spec:
  host: objects.example
  credentials: {secretClass: warehouse.keys, scope: {node: true}}
  tls: {verification: {server: {caCert: {secretClass: tls}}}}
---
apiVersion: spark.stackable.tech/v1alpha1
kind: SparkApplication
metadata: {name: nightly.totals}
spec:
  sparkImage: {productVersion: 4.0.1, pullSecrets: [name: registry]}
  image: registry.example/totals:7
  mode: cluster
  mainApplicationFile: local:///stackable/spark/jobs/totals.py
  deps: {requirements: [pyarrow>=15], packages: ["org.apache.hadoop:hadoop-aws:3.4.1"]}
  s3connection: {reference: warehouse}
  logFileDirectory:
    s3: {prefix: totals/, bucket: {inline: {bucketName: events, connection: {reference: warehouse}}}}
  volumes: [{name: scratch, emptyDir: {}}]
  executor:
    replicas: 2
    config:
      volumeMounts: [{name: scratch, mountPath: /scratch}]
      affinity:
        nodeSelector: {pool: batch}
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [matchExpressions: [{key: spot, operator: Exists}]]
    podOverrides:
      spec: {containers: [{name: spark, resources: {limits: {cpu: 2}}}]}
