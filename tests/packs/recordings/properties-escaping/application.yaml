apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: properties-escaping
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
    javaOptions: -Dlog.file="/logs/a b.log" -XX:+UseG1GC -Dapp={{APP_ID}}
    serviceAccount: spark
  executor:
    instances: 1
    cores: 1
    memory: 512m
    javaOptions: -XX:MaxGCPauseMillis=200
  sparkConf:
    not.spark.key: dropped
    spark.test.backslash: C:\dir\n
    spark.test.empty: ''
    spark.test.key with:odd#marks: v
    spark.test.marks: a=b:c#d!e
    spark.test.newline: "one\ntwo\r\n"
    spark.test.ref: ${spark.app.name} ${env:HOME}
    spark.test.spaces: '  lead and trail  '
    spark.test.tab: "a\tb\fc"
    spark.test.unicode: é 日本語 🚀
