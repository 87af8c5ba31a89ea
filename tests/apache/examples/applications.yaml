apiVersion: spark.apache.org/v1beta1
kind: SparkApplication
metadata: {name: report}
spec:
  runtimeVersions: {sparkVersion: "4.0.1"}
  pyFiles: local:///jobs/report.py
  sparkConf:
    spark.kubernetes.container.image: "apache/spark:{{SPARK_VERSION}}"
    spark.kubernetes.authenticate.driver.serviceAccountName: spark
  configMapSpecs:
    - {name: logging, data: {log4j2.properties: "rootLogger.level = warn"}}
  driverSpec: &logging
    podTemplateSpec:
      spec:
        containers: [{volumeMounts: [{name: logging, mountPath: /etc/logging}]}]
        volumes: [{name: logging, configMap: {name: logging}}]
  executorSpec: *logging
  applicationTolerations:
    restartConfig: {restartPolicy: OnFailure, maxRestartAttempts: 1}
---
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata: {name: connect}
spec:
  runtimeVersions: {sparkVersion: "4.2.0"}
  mainClass: org.apache.spark.sql.connect.service.SparkConnectServer
  sparkConf:
    spark.kubernetes.container.image: "apache/spark:{{SPARK_VERSION}}"
    spark.kubernetes.driver.volumes.persistentVolumeClaim.cache.mount.path: /cache
    spark.kubernetes.driver.volumes.persistentVolumeClaim.cache.options.claimName: OnDemand
    spark.kubernetes.driver.volumes.persistentVolumeClaim.cache.options.sizeLimit: 1Gi
    spark.kubernetes.driver.volumes.persistentVolumeClaim.cache.options.storageClass: fast
  driverServiceIngressList:
    - serviceMetadata: &ui {name: connect-ui}
      serviceSpec: &ui-port {ports: [{port: 80, targetPort: 4040}]}
      ingressMetadata: *ui
      ingressSpec: {ingressClassName: nginx}
  driverHttpRouteList:
    - {serviceMetadata: *ui, serviceSpec: *ui-port, httpRouteMetadata: *ui, httpRouteSpec: {parentRefs: [{name: gate}]}}
  driverGrpcRouteList:
    - serviceMetadata: {name: connect}
      serviceSpec: {ports: [{port: 15002}]}
      grpcRouteMetadata: {name: connect}
      grpcRouteSpec: {parentRefs: [{name: gate}]}
