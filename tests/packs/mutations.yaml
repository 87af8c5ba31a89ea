# An `object` of each kind, to be mutated, with what must exist `beside` it. `grow` gives lists and maps to make huge.
# CASE stands for the mutation's namespace, to keep cluster-scoped objects apart.
name: Kubeflow application
settings:
  - kubeflow.batchScheduler.enable=true
  - kubeflow.resourceQuotaEnforcement.enable=true
  - kubeflow.uiIngress.enable=true
  - kubeflow.uiIngress.urlFormat=ui.example.com/{{$appName}}
grow:
  - {at: /volumes, like: [{name: "v#", emptyDir: {}}], count: 1600}
object:
  apiVersion: sparkoperator.k8s.io/v1beta2
  kind: SparkApplication
  metadata: {name: rich}
  spec:
    type: Scala
    sparkVersion: 4.3.0
    image: spark
    imagePullSecrets: [registry]
    mainClass: Pi
    mainApplicationFile: local:///pi.jar
    arguments: [one]
    memoryOverheadFactor: "0.2"
    timeToLiveSeconds: 60
    hadoopConfigMap: hadoop
    deps: {jars: ["local:///a.jar"]}
    restartPolicy: {type: OnFailure, onFailureRetries: 1, onFailureRetryInterval: 5}
    dynamicAllocation: {enabled: true, minExecutors: 1, maxExecutors: 4}
    batchScheduler: yunikorn
    batchSchedulerOptions: {queue: root.a}
    sparkConf:
      spark.ui.port: "4041"
      spark.executor.resource.gpu.amount: "1"
      spark.executor.resource.gpu.vendor: a.com
      spark.kubernetes.driver.volumes.persistentVolumeClaim.claim.mount.path: /claim
      spark.kubernetes.driver.volumes.persistentVolumeClaim.claim.options.claimName: OnDemand
      spark.kubernetes.driver.volumes.persistentVolumeClaim.claim.options.storageClass: fast
      spark.kubernetes.driver.volumes.persistentVolumeClaim.claim.options.sizeLimit: 1Gi
    monitoring: {exposeDriverMetrics: true, exposeExecutorMetrics: true, prometheus: {jmxExporterJar: /a.jar, port: 9404}}
    sparkUIOptions: {servicePort: 80, ingressTLS: [{secretName: tls}]}
    driverIngressOptions: [{servicePort: 8080, servicePortName: api, ingressURLFormat: api.example.com}]
    volumes: [{name: data, configMap: {name: data}}, {name: spark-local-dir-1, emptyDir: {sizeLimit: 1Gi}}]
    driver:
      <<: &role
        cores: 1
        coreLimit: "2"
        memory: 1g
        memoryLimit: 4g
        serviceAccount: spark
        gpu: {name: a.com/gpu, quantity: 1}
        labels: {team: data}
        envVars: {HOST: db}
        envSecretKeyRefs: {PASSWORD: {name: db, key: password}}
        env: [{name: URL, value: $(HOST)}, {name: SPARK_USER, valueFrom: {secretKeyRef: {name: db, key: user}}}]
        envFrom: [{secretRef: {name: all}}]
        secrets: [{name: key, path: /key, secretType: GCPServiceAccount}]
        configMaps: [{name: rules, path: /rules}]
        volumeMounts: [{name: data, mountPath: /data}, {name: spark-local-dir-1, mountPath: /spill}]
        ports: [{name: metrics, containerPort: 9000, protocol: TCP}]
        securityContext: {capabilities: {add: [CHOWN]}}
        tolerations: [{key: spot}]
        initContainers: [{name: fetch, image: fetch, volumeMounts: [{name: data, mountPath: /data}]}]
        sidecars: [{name: shipper, image: shipper, env: [{name: A, value: b}], resources: {limits: {cpu: 100m}}}]
        template:
          metadata: {namespace: other, labels: {a: b}, annotations: {c: d}, finalizers: [example.com/keep]}
          spec:
            volumes: [{name: own, emptyDir: {}}]
            initContainers: [{name: first, image: first}]
            containers:
              - {name: spark, env: [{name: A, value: b}], volumeMounts: [{name: own, mountPath: /own}], ports: [{containerPort: 9001}]}
              - {name: proxy, image: proxy}
      podName: rich-pod
    executor: {<<: *role, instances: 2}
---
name: Kubeflow application, by a submit Job
grow:
  - {at: /arguments, like: ["word#"], count: 101000}
object:
  apiVersion: sparkoperator.k8s.io/v1beta2
  kind: SparkApplication
  metadata: {name: rich, annotations: {firesteel.dev/submitter: job}}
  spec:
    type: Python
    sparkVersion: 4.2.0
    image: spark
    mainApplicationFile: /main.py
    arguments: [one]
    sparkConf: {spark.kubernetes.file.upload.path: "s3a://uploads", spark.kubernetes.executor.podTemplateFile: "s3a://b/pod.yaml"}
    volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
    driver:
      serviceAccount: spark
      annotations: {sidecar.istio.io/inject: "false"}
      envVars: {HOST: db}
      env: [{name: URL, value: $(HOST)}]
      volumeMounts: [{name: data, mountPath: /data}]
      affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]}}
      template:
        metadata: {labels: {a: b}, ownerReferences: [{apiVersion: v1, kind: Pod, name: a, uid: b}]}
        spec: {imagePullSecrets: [{name: registry}], containers: [{name: spark, env: [{name: A, value: b}]}]}
    executor: {ports: [{name: metrics, containerPort: 9000}]}
---
name: Kubeflow schedule
grow:
  - {at: /template/arguments, like: ["word#"], count: 12000}
object:
  apiVersion: sparkoperator.k8s.io/v1beta2
  kind: ScheduledSparkApplication
  metadata: {name: rich}
  status: {scheduleState: Scheduled, nextRun: "2026-01-01T00:00:00Z"}
  spec:
    schedule: "0 * * * *"
    timeZone: UTC
    concurrencyPolicy: Forbid
    successfulRunHistoryLimit: 2
    failedRunHistoryLimit: 2
    template:
      sparkVersion: 4.0.4
      image: spark
      mainClass: Pi
      mainApplicationFile: local:///pi.jar
      restartPolicy: {type: Never}
      sparkConf: {spark.dynamicAllocation.enabled: "true"}
      driverIngressOptions: [{servicePort: 8080, servicePortName: api, ingressURLFormat: api.example.com}]
      driver: {serviceAccount: spark, template: {spec: {containers: [{name: spark, env: [{name: A, value: b}]}]}}}
      executor: {nodeSelector: {a: b}}
---
name: Kubeflow Connect server
grow:
  - {at: /sparkConf, like: {"spark.key#": a}, count: 12000}
object:
  apiVersion: sparkoperator.k8s.io/v1alpha1
  kind: SparkConnect
  metadata: {name: rich}
  spec:
    sparkVersion: 4.0.4
    image: spark
    sparkConf: {spark.connect.grpc.binding.port: "15010", spark.driver.memoryOverhead: 1g}
    hadoopConf: {a: b}
    dynamicAllocation: {enabled: true, minExecutors: 1, maxExecutors: 4}
    server:
      <<: &connect-role
        cores: 1
        memory: 1g
        template:
          metadata: {namespace: other, labels: {a: b}, annotations: {c: d}}
          spec:
            serviceAccountName: spark
            volumes: [{name: own, emptyDir: {}}]
            containers:
              - name: spark
                env: [{name: A, value: b}]
                volumeMounts: [{name: own, mountPath: /own}]
                resources: {requests: {cpu: 500m}}
                lifecycle: {preStop: {exec: {command: [stop]}}}
              - {name: proxy, image: proxy}
      service:
        metadata: {name: front, labels: {a: b}}
        spec: {type: NodePort, selector: {a: b}, ports: [{name: more, port: 9000, targetPort: 9001}]}
    executor: {<<: *connect-role, instances: 2}
---
name: Stackable application
grow:
  - {at: /args, like: ["word#"], count: 12000}
object:
  apiVersion: spark.stackable.tech/v1alpha1
  kind: SparkApplication
  metadata: {name: rich}
  spec:
    sparkImage: {productVersion: 4.0.1, pullSecrets: [{name: registry}]}
    image: jobs
    mode: cluster
    mainApplicationFile: local:///stackable/spark/jobs/main.py
    args: [one]
    env: [{name: A, value: b}]
    sparkConf: {spark.executor.instances: "2"}
    deps: {requirements: [pyarrow], packages: ["a:b:1"]}
    s3connection:
      inline: {host: objects.example, port: 9000, credentials: {secretClass: keys}, tls: {verification: {server: {caCert: {secretClass: tls}}}}}
    logFileDirectory: {customLogDirectory: "hdfs:///events"}
    volumes: [{name: scratch, emptyDir: {}}]
    job: {retryOnFailureCount: 1}
    driver: {podOverrides: {metadata: {namespace: other}}}
    executor:
      replicas: 2
      envOverrides: {B: c}
      jvmArgumentOverrides: {add: [-Da=b], removeRegex: ["-Dx=.*"]}
      config:
        resources: {cpu: {min: 500m, max: "2"}, memory: {limit: 2Gi}}
        volumeMounts: [{name: scratch, mountPath: /scratch}]
        affinity: {nodeSelector: {pool: batch}}
        logging: {containers: {spark: {loggers: {ROOT: {level: WARN}}}}}
      podOverrides:
        metadata: {labels: {a: b}}
        spec:
          volumes: [{name: own, emptyDir: {}}]
          containers: [{name: spark, env: [{name: C, value: d}], volumeMounts: [{name: own, mountPath: /own}]}]
---
name: Stackable application of 2022
grow:
  - {at: /args, like: ["word#"], count: 12000}
object:
  apiVersion: spark.stackable.tech/v1alpha1
  kind: SparkApplication
  metadata: {name: rich}
  spec:
    sparkImage: spark:3.3.0
    image: jobs
    mode: cluster
    mainApplicationFile: local:///stackable/spark/jobs/main.py
    args: [one]
    env: [{name: A, value: b}]
    deps: {requirements: [pyarrow]}
    s3bucket: {inline: {connection: {inline: {host: objects.example, credentials: {secretClass: keys}}}}}
    volumes: [{name: scratch, emptyDir: {}}]
    driver: {cores: 1, memory: 1g, nodeSelector: {pool: batch}, volumeMounts: [{name: scratch, mountPath: /scratch}]}
    executor: {instances: 2, memory: 1g}
---
name: Stackable Connect server
grow:
  - {at: /args, like: ["word#"], count: 12000}
beside:
  - apiVersion: s3.stackable.tech/v1alpha1
    kind: S3Bucket
    metadata: {name: events}
    spec: {bucketName: events, connection: {inline: {host: objects.example, credentials: {secretClass: keys}}}}
object:
  apiVersion: spark.stackable.tech/v1alpha1
  kind: SparkConnectServer
  metadata: {name: rich}
  spec:
    image: {productVersion: 4.0.1}
    args: [--verbose]
    connectors: {s3buckets: [{reference: events}]}
    server:
      roleConfig: {listenerClass: external-stable}
      envOverrides: {A: b}
      configOverrides: {spark-defaults.conf: {spark.a: b}}
      jvmArgumentOverrides: {add: [-Da=b]}
      config:
        resources: {cpu: {min: 500m, max: "2"}, memory: {limit: 2Gi}}
        logging: {containers: {spark: {custom: {configMap: log4j}}}}
      podOverrides:
        metadata: {namespace: other, labels: {a: b}}
        spec: {containers: [{name: spark, env: [{name: C, value: d}]}]}
    executor:
      config: {resources: {memory: {limit: 2Gi}}}
      podOverrides: {spec: {volumes: [{name: own, emptyDir: {}}], containers: [{name: spark, env: [{name: C, value: d}]}]}}
---
name: Stackable history server
grow:
  - {at: /sparkConf, like: {"spark.key#": a}, count: 12000}
beside:
  - apiVersion: s3.stackable.tech/v1alpha1
    kind: S3Bucket
    metadata: {name: events}
    spec: {bucketName: events, connection: {inline: {host: objects.example, credentials: {secretClass: keys}}}}
object:
  apiVersion: spark.stackable.tech/v1alpha1
  kind: SparkHistoryServer
  metadata: {name: rich}
  spec:
    image: {productVersion: 4.0.1}
    logFileDirectory: {s3: {prefix: events/, bucket: {reference: events}}}
    sparkConf: {spark.a: b}
    nodes:
      roleConfig: {podDisruptionBudget: {enabled: true, maxUnavailable: 1}}
      envOverrides: {A: b}
      config: {resources: {memory: {limit: 2Gi}}}
      roleGroups:
        main:
          replicas: 1
          config: {cleaner: true}
          jvmArgumentOverrides: {add: [-Da=b]}
          podOverrides:
            metadata: {namespace: other}
            spec: {containers: [{name: spark-history, env: [{name: C, value: d}]}]}
---
name: Stackable application template
grow:
  - {at: /args, like: ["word#"], count: 101000}
beside:
  - apiVersion: spark.stackable.tech/v1alpha1
    kind: SparkApplication
    metadata:
      name: plain
      annotations: {spark-application.template.merge: "true", spark-application.template.0.name: CASE}
    spec: &stackable-minimal {sparkImage: {productVersion: 4.0.1}, mode: cluster, mainApplicationFile: "local:///main.py"}
object:
  apiVersion: spark.stackable.tech/v1alpha1
  kind: SparkApplicationTemplate
  metadata: {name: CASE}
  spec:
    <<: *stackable-minimal
    args: [one]
    env: [{name: A, value: b}]
    sparkConf: {spark.a: b}
    deps: {requirements: [pyarrow], packages: ["a:b:1"]}
    volumes: [{name: scratch, emptyDir: {}}]
    job: {config: {retryOnFailureCount: 1}}
    executor:
      replicas: 2
      envOverrides: {B: c}
      jvmArgumentOverrides: {add: [-Da=b]}
      config: {resources: {memory: {limit: 2Gi}}, volumeMounts: [{name: scratch, mountPath: /scratch}]}
      podOverrides: {spec: {containers: [{name: spark, env: [{name: C, value: d}]}]}}
---
name: Stackable S3 bucket
beside:
  - apiVersion: spark.stackable.tech/v1alpha1
    kind: SparkHistoryServer
    metadata: {name: plain}
    spec:
      image: {productVersion: 4.0.1}
      logFileDirectory: {s3: {prefix: events/, bucket: {reference: events}}}
      nodes: {roleGroups: {main: {replicas: 1}}}
object:
  apiVersion: s3.stackable.tech/v1alpha1
  kind: S3Bucket
  metadata: {name: events}
  spec: {bucketName: events, connection: {inline: {host: objects.example, credentials: {secretClass: keys}}}}
---
name: Stackable S3 connection
beside:
  - apiVersion: spark.stackable.tech/v1alpha1
    kind: SparkApplication
    metadata: {name: plain}
    spec: {sparkImage: {productVersion: 4.0.1}, mode: cluster, mainApplicationFile: "local:///main.py", s3connection: {reference: store}}
object:
  apiVersion: s3.stackable.tech/v1alpha1
  kind: S3Connection
  metadata: {name: store}
  spec:
    host: objects.example
    port: 9000
    accessStyle: Path
    region: {name: north}
    credentials: {secretClass: keys, scope: {pod: true, services: [a]}}
    tls: {verification: {server: {caCert: {secretClass: tls}}}}
---
name: Apache application
grow:
  - {at: /sparkConf, like: {spark.key#: value}, count: 20000}
  - {at: /driverArgs, like: ["#"], count: 9000}
  - {at: /configMapSpecs, like: [{name: map-#}], count: 3000}
  - {at: /configMapSpecs, like: [{name: map-#}], count: 200}
  - {at: /driverSpec/podTemplateSpec/spec/containers/0/env, like: [{name: V#}], count: 9000}
object:
  apiVersion: spark.apache.org/v1
  kind: SparkApplication
  metadata: {name: rich}
  spec:
    runtimeVersions: {sparkVersion: "4.2.0"}
    deploymentMode: ClusterMode
    mainClass: org.example.Main
    jars: local:///main.jar,s3a://libs/a.jar
    files: s3a://data/a.csv
    proxyUser: etl
    driverArgs: [one]
    sparkConf:
      spark.app.name: Rich
      spark.app.id: rich
      spark.driver.memory: 1g
      spark.executor.cores: "2"
      spark.ui.port: "4041"
      spark.kubernetes.container.image: "spark:{{SPARK_VERSION}}"
      spark.kubernetes.driver.label.team: a
      spark.kubernetes.driver.podTemplateContainerName: main
    configMapSpecs: [{name: settings, labels: {a: b}, annotations: {a: b}, data: {a: b}}]
    driverSpec: &apache-role
      podTemplateSpec:
        metadata: {labels: {a: b}, annotations: {a: b}}
        spec:
          nodeSelector: {a: b}
          initContainers: [{name: fetch, image: busybox, securityContext: {capabilities: {add: [NET_ADMIN]}}}]
          containers:
            - name: main
              env: [{name: A, value: b}]
              resources: {limits: {cpu: "4"}}
              volumeMounts: [{name: settings, mountPath: /etc/settings}]
          volumes: [{name: settings, configMap: {name: settings}}]
    executorSpec: *apache-role
    driverServiceIngressList:
      - serviceMetadata: {name: ui, labels: {a: b}}
        serviceSpec: {selector: {a: b}, ports: [{port: 80}]}
        ingressMetadata: {name: ui}
        ingressSpec: {ingressClassName: nginx}
    driverHttpRouteList:
      - serviceMetadata: {name: web}
        serviceSpec: {ports: [{port: 80}]}
        httpRouteMetadata: {name: web}
        httpRouteSpec: {parentRefs: [{name: gate}]}
    applicationTolerations:
      resourceRetainPolicy: OnFailure
      resourceRetainDurationMillis: 1000
      applicationTimeoutConfig: {driverStartTimeoutMillis: 1000}
      instanceConfig: {initExecutors: 1, minExecutors: 1, maxExecutors: 2}
      restartConfig: {restartPolicy: OnFailure, maxRestartAttempts: 1, restartBackoffMillis: 1000}
---
name: Apache cluster
grow:
  - {at: /sparkConf, like: {spark.key#: value}, count: 9000}
  - {at: /workerSpec/statefulSetSpec/template/spec/containers/0/env, like: [{name: V#}], count: 9000}
object:
  apiVersion: spark.apache.org/v1
  kind: SparkCluster
  metadata: {name: rich}
  spec:
    runtimeVersions: {sparkVersion: "4.2.0"}
    clusterTolerations: {instanceConfig: {initWorkers: 2, minWorkers: 1, maxWorkers: 3}}
    sparkConf: {spark.kubernetes.container.image: spark, spark.kubernetes.container.image.pullSecrets: a, spark.x: z}
    masterSpec:
      serviceMetadata: {annotations: {a: b}}
      serviceSpec: {type: NodePort, ports: [{name: metrics, port: 9090}]}
    workerSpec:
      statefulSetMetadata: {labels: {a: b}}
      horizontalPodAutoscalerSpec: {metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization}}}]}
      statefulSetSpec:
        volumeClaimTemplates: [{metadata: {name: work}}]
        template:
          spec:
            dnsConfig: {searches: [example.com]}
            containers:
              - name: worker
                env: [{name: A, value: b}]
                ports: [{name: metrics, containerPort: 9090}]
                volumeMounts: [{name: work, mountPath: /work}]
