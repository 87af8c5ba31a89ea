apiVersion: spark.stackable.tech/v1alpha1
kind: SparkApplication
metadata: {name: totals}
spec:
  sparkImage: registry.example/spark:3.3.0
  image: registry.example/totals:7
  mode: cluster
  mainApplicationFile: local:///stackable/spark/jobs/totals.py
  deps: {requirements: [pyarrow>=9]}
  s3bucket: {inline: {connection: {inline: {host: objects.example, credentials: {secretClass: keys}}}}}
  driver: {memory: 1g, nodeSelector: {pool: batch}}
