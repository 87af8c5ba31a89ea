apiVersion: s3.stackable.tech/v1alpha1
kind: S3Bucket
metadata: {name: events}
spec:
  bucketName: events
  connection:
    inline:
      host: objects.example
      credentials: {secretClass: keys}
      tls: {verification: {server: {caCert: {secretClass: tls}}}}
---
apiVersion: spark.stackable.tech/v1alpha1
kind: SparkConnectServer
metadata: {name: a-name-that-is-exactly-40-characters-abc}
spec:
  image: {productVersion: 4.0.1}
  connectors: {s3buckets: [reference: events]}
  server:
    roleConfig: {listenerClass: external-stable}
    config:
      resources: {cpu: {min: "0.5", max: 2000m}}
      logging: {containers: {spark: {custom: {configMap: log4j}}}}
---
apiVersion: spark.stackable.tech/v1alpha1
kind: SparkHistoryServer
metadata: {name: history}
spec:
  image: {productVersion: 4.0.1}
  logFileDirectory: {s3: {prefix: "", bucket: {reference: events}}}
  nodes:
    roleGroups:
      readers: {replicas: 2}
      cleaner: {config: {cleaner: true}}
