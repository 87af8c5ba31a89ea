apiVersion: spark.apache.org/v1beta1
kind: SparkCluster
metadata: {name: shared}
spec:
  runtimeVersions: {sparkVersion: "4.0.1"}
  clusterTolerations:
    instanceConfig: {initWorkers: 2, minWorkers: 1, maxWorkers: 4}
  sparkConf: {spark.master.ui.title: The shared cluster}
  masterSpec:
    serviceSpec: {type: NodePort}
  workerSpec:
    statefulSetSpec:
      template:
        spec:
          containers: [{name: worker, resources: {requests: {cpu: 2, memory: 4Gi}}}]
