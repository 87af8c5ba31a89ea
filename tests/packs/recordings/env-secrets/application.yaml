apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: env-secrets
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
    envVars:
      EMPTY: ''
      MODE: prod
      REF: $(MODE)-x
      RUN: '{{APP_ID}}'
      URL: jdbc:postgresql://db:5432/x?a=b
    envSecretKeyRefs:
      DB_PASSWORD:
        name: db
        key: password
      DB_USER:
        name: db
        key: user
    secrets:
    - name: gcp-key
      path: /mnt/gcp
      secretType: GCPServiceAccount
    - name: tls
      path: /mnt/tls
      secretType: Generic
  executor:
    instances: 1
    cores: 1
    memory: 512m
    envVars:
      MODE: prod
    envSecretKeyRefs:
      DB_USER:
        name: db
        key: user
    secrets:
    - name: tls
      path: /mnt/tls
      secretType: Generic
