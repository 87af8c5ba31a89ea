apiVersion: sparkoperator.k8s.io/v1alpha1
kind: SparkConnect
metadata: {name: connect}
spec:
  sparkVersion: 4.0.4
  image: docker.io/apache/spark:4.0.4
  sparkConf:
    spark.kubernetes.executor.request.cores: 300m
    spark.note: "it's $HOME; `id`"
  server:
    template:
      spec:
        serviceAccountName: spark-operator-spark
        containers: [{name: spark-kubernetes-driver}]
  executor: {instances: 1, cores: 1, memory: 512m}
