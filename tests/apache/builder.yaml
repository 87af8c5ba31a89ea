# `spec` is a merge patch over a minimal application. The rest says what Spark is to be given for it, where that is not
# the application's jar: the language, the main file and class, and the conf that the fields stand for.
- name: a jar
- name: a sized job with arguments and a proxy user
  spec:
    proxyUser: etl
    driverArgs: ["100", "a b", "$(HOME)"]
    sparkConf:
      spark.app.name: "  Nightly_Report v2.1 "
      spark.driver.cores: "2"
      spark.driver.memory: 4g
      spark.driver.memoryOverheadFactor: "0.25"
      spark.kubernetes.driver.request.cores: 1500m
      spark.kubernetes.driver.limit.cores: "3"
      spark.driver.resource.gpu.amount: "1"
      spark.driver.resource.gpu.vendor: nvidia.com
- name: Python with libraries
  spec:
    jars: null
    mainClass: org.apache.spark.deploy.PythonRunner
    pyFiles: local:///job.py,s3a://libs/a.zip
    sparkConf: {spark.pyspark.python: /venv/bin/python, spark.driver.memory: 3g}
  language: python
  mainFile: local:///job.py
  conf: {spark.jars: null, spark.submit.pyFiles: s3a://libs/a.zip}
- name: R
  spec: {jars: null, mainClass: null, sparkRFiles: local:///job.R, files: "s3a://data/a.csv, local:///b.csv"}
  language: r
  mainFile: local:///job.R
  mainClass: org.apache.spark.deploy.RRunner
  conf: {spark.jars: null, spark.files: "s3a://data/a.csv,local:///b.csv"}
- name: a history server that always restarts
  spec:
    jars: null
    mainClass: org.apache.spark.deploy.history.HistoryServer
    sparkConf: {spark.ui.port: "18080", spark.history.fs.logDirectory: s3a://events}
    applicationTolerations: {restartConfig: {restartPolicy: Always}}
  mainFile: null
  conf: {spark.jars: null, spark.kubernetes.executor.deleteOnTermination: null}
- name: a Thrift server on a standalone cluster, with its own names and ports
  spec:
    jars: null
    mainClass: org.apache.spark.sql.hive.thriftserver.HiveThriftServer2
    sparkConf:
      spark.master: spark://prod-master-svc:7077
      spark.authenticate.secret: secret
      spark.app.id: thrift
      spark.kubernetes.driver.pod.name: the-thrift-server
      spark.driver.port: "7000"
      spark.blockManager.port: "7001"
      spark.kubernetes.driver.service.annotation.example.com/scrape: "true"
      spark.kubernetes.driver.service.label.tier: sql
  mainFile: null
  conf: {spark.jars: null}
- name: labels, annotations, variables and placement
  spec:
    sparkConf:
      spark.dynamicAllocation.enabled: "true"
      spark.kubernetes.driver.label.queue: root.default
      spark.kubernetes.driver.annotation.yunikorn.apache.org/app-id: "{{APP_ID}}"
      spark.kubernetes.scheduler.name: yunikorn
      spark.kubernetes.node.selector.kubernetes.io/arch: amd64
      spark.kubernetes.driver.node.selector.pool: drivers
      spark.kubernetes.driverEnv.GREETING: "é \"x\"\n"
      spark.kubernetes.driver.secretKeyRef.PASSWORD: db:password
      spark.kubernetes.driver.container.image: "drivers:{{SPARK_VERSION}}"
      spark.kubernetes.container.image.pullPolicy: Always
      spark.kubernetes.container.image.pullSecrets: one, two
  conf: {spark.kubernetes.executor.deleteOnTermination: null}
- name: a claim on demand as scratch space, and a Secret
  spec:
    sparkConf:
      spark.kubernetes.driver.secrets.keys: /mnt/keys
      spark.kubernetes.driver.volumes.persistentVolumeClaim.spark-local-dir-1.mount.path: /data
      spark.kubernetes.driver.volumes.persistentVolumeClaim.spark-local-dir-1.options.claimName: OnDemand
      spark.kubernetes.driver.volumes.persistentVolumeClaim.spark-local-dir-1.options.sizeLimit: 1Gi
      spark.kubernetes.driver.volumes.persistentVolumeClaim.spark-local-dir-1.options.storageClass: fast
- name: templates for both roles
  spec:
    sparkConf: {spark.local.dir: "/a,/b", spark.kubernetes.local.dirs.tmpfs: "true"}
    driverSpec:
      podTemplateSpec:
        metadata: {labels: {team: a}, annotations: {note: b}}
        spec:
          priorityClassName: high
          tolerations: [{key: spot, operator: Exists}]
          initContainers: [{name: fetch, image: busybox, volumeMounts: [{name: libs, mountPath: /libs}]}]
          containers:
            - env: [{name: FIRST, value: "1"}]
              volumeMounts: [{name: libs, mountPath: /libs}]
              resources: {limits: {ephemeral-storage: 1Gi}}
            - {name: shipper, image: shipper, securityContext: {allowPrivilegeEscalation: true}}
          volumes: [{name: libs, emptyDir: {}}]
    executorSpec: {podTemplateSpec: {spec: {priorityClassName: low}}}
- name: a template whose second container is Spark's, with its own account
  spec:
    sparkConf:
      spark.kubernetes.authenticate.driver.serviceAccountName: null
      spark.kubernetes.driver.podTemplateContainerName: main
      spark.kubernetes.hadoop.configMapName: hadoop
    driverSpec:
      podTemplateSpec:
        spec:
          serviceAccountName: mine
          imagePullSecrets: [{name: registry}]
          containers:
            - {name: proxy, image: proxy}
            - {name: main, ports: [{name: metrics, containerPort: 9090}], securityContext: {runAsUser: 185}}
