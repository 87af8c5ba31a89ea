apiVersion: s3.stackable.tech/v1alpha1
kind: S3Connection
metadata: {name: store}
spec:
  host: store.example
  port: 9000
  accessStyle: Path
  region: {name: north-2}
  credentials:
    secretClass: login
    scope: {pod: true, services: [gateway]}
  tls: {verification: {server: {caCert: {secretClass: authority}}}}
---
apiVersion: s3.stackable.tech/v1alpha1
kind: S3Bucket
metadata: {name: events}
spec:
  bucketName: event-logs
  connection: {reference: store}
