# The driver prints what a task finds on its executor.
apiVersion: v1
kind: ConfigMap
metadata: {name: report}
data:
  word: mounted
  report.py: |
    import os, sys
    from pyspark.sql import SparkSession

    def look(_):
        return "|".join([open("/on-executor/word").read(), os.environ["GREETING"], os.environ["FROM_MAP"]])

    spark = SparkSession.builder.getOrCreate()
    print("executor:", spark.sparkContext.parallelize([0], 1).map(look).first())
    print("driver:", sys.argv[1], spark.conf.get("spark.note"), sep="|")
    spark.stop()
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: report}
spec:
  type: Python
  sparkVersion: 4.0.4
  image: docker.io/apache/spark:4.0.4
  mainApplicationFile: local:///on-driver/report.py
  arguments: ["two words; 'quoted'"]
  sparkConf: {spark.note: 'a=b #c \d'}
  volumes: [{name: report, configMap: {name: report}}]
  driver:
    coreRequest: 300m
    memory: 512m
    serviceAccount: spark-operator-spark
    volumeMounts: [{name: report, mountPath: /on-driver}]
  executor:
    coreRequest: 300m
    memory: 512m
    deleteOnTermination: false
    volumeMounts: [{name: report, mountPath: /on-executor}]
    env:
      - {name: GREETING, value: "yes: {{ no }}"}
      - {name: FROM_MAP, valueFrom: {configMapKeyRef: {name: report, key: word}}}
    tolerations: [{key: spot, operator: Exists, effect: NoSchedule}]
