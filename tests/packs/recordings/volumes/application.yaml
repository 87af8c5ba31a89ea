apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: volumes
  namespace: spark-jobs
spec:
  type: Scala
  sparkVersion: 4.0.5
  mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
  mainClass: org.apache.spark.examples.SparkPi
  image: registry.example.com/spark:test
  driver:
    cores: 1
    memory: 512m
    serviceAccount: spark
  executor:
    instances: 1
    cores: 1
    memory: 512m
  sparkConf:
    spark.kubernetes.driver.volumes.emptyDir.plain.mount.path: /plain
    spark.kubernetes.driver.volumes.emptyDir.scratch.mount.path: /scratch
    spark.kubernetes.driver.volumes.emptyDir.scratch.options.medium: Memory
    spark.kubernetes.driver.volumes.emptyDir.scratch.options.sizeLimit: 1Gi
    spark.kubernetes.driver.volumes.hostPath.logs.mount.path: /logs
    spark.kubernetes.driver.volumes.hostPath.logs.mount.readOnly: 'true'
    spark.kubernetes.driver.volumes.hostPath.logs.options.path: /var/log
    spark.kubernetes.driver.volumes.hostPath.logs.options.type: Directory
    spark.kubernetes.driver.volumes.nfs.share.mount.path: /share
    spark.kubernetes.driver.volumes.nfs.share.options.path: /export
    spark.kubernetes.driver.volumes.nfs.share.options.readOnly: 'true'
    spark.kubernetes.driver.volumes.nfs.share.options.server: nfs.example.com
    spark.kubernetes.driver.volumes.persistentVolumeClaim.data.mount.path: /data
    spark.kubernetes.driver.volumes.persistentVolumeClaim.data.mount.readOnly: 'true'
    spark.kubernetes.driver.volumes.persistentVolumeClaim.data.mount.subPath: in
    spark.kubernetes.driver.volumes.persistentVolumeClaim.data.options.claimName: data-claim
    spark.kubernetes.driver.volumes.persistentVolumeClaim.fresh.mount.path: /fresh
    spark.kubernetes.driver.volumes.persistentVolumeClaim.fresh.options.claimName: OnDemand
    spark.kubernetes.driver.volumes.persistentVolumeClaim.fresh.options.sizeLimit: 10Gi
    spark.kubernetes.driver.volumes.persistentVolumeClaim.fresh.options.storageClass: fast
