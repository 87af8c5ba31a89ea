apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: local-dir-volumes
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
    volumeMounts:
    - name: spark-local-dir-1
      mountPath: /spill1
    - name: spark-local-dir-2
      mountPath: /spill2
  executor:
    instances: 1
    cores: 1
    memory: 512m
    volumeMounts:
    - name: spark-local-dir-1
      mountPath: /spill1
    - name: spark-local-dir-2
      mountPath: /spill2
  volumes:
  - name: spark-local-dir-1
    emptyDir:
      sizeLimit: 5Gi
  - name: spark-local-dir-2
    hostPath:
      path: /mnt/ssd
  sparkConf:
    spark.local.dir: /ignored
