# What the recorder creates. A Kubeflow application is named for the state in which the release leaves it.
# Between them, the specs hold each kind of value that a digest must treat as the release did: spelt-out defaults, empty
# fields, large numbers, fractions, and text that JSON escapes.

- &application
  apiVersion: sparkoperator.k8s.io/v1beta2
  kind: SparkApplication
  metadata: {name: submitted}
  spec: &spec
    sparkVersion: 4.0.4
    image: docker.io/apache/spark:4.0.4
    mainClass: org.apache.spark.examples.SparkPi
    mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar

- <<: *application
  metadata: {name: running, labels: {team: maps}}
  spec:
    <<: *spec
    type: Java
    imagePullPolicy: IfNotPresent
    imagePullSecrets: [registry]
    arguments: ["", "two words", "naïve 数据 🔥", "\"quoted\" \\ <a&b>", "line\nbreak\ttab\u2028\x7f"]
    proxyUser: ada
    memoryOverheadFactor: "0.25"
    sparkConf:
      spark.eventLog.enabled: "false"
      spark.Z: upper case sorts first
      spark.empty: ""
      spark.kubernetes.driver.volumes.persistentVolumeClaim.fresh.mount.path: /fresh
      spark.kubernetes.driver.volumes.persistentVolumeClaim.fresh.options.claimName: OnDemand
      spark.kubernetes.driver.volumes.persistentVolumeClaim.fresh.options.sizeLimit: 10Gi
      spark.kubernetes.driver.volumes.persistentVolumeClaim.fresh.options.storageClass: fast
    hadoopConf: {fs.s3a.endpoint: "https://store.example"}
    deps: {jars: ["local:///opt/extra.jar"], packages: ["org.example:maps:1.2"], files: []}
    volumes: [{name: scratch, emptyDir: {}}, {name: keys, secret: {secretName: login, defaultMode: 256}}]
    driverPodDisruptionBudget: true
    sparkUIOptions: {servicePort: 80, serviceAnnotations: {example.com/scrape: "no"}}
    driverIngressOptions: [{servicePort: 8888, servicePortName: api, ingressURLFormat: api.spark.example}]
    monitoring:
      exposeDriverMetrics: true
      prometheus: {jmxExporterJar: /opt/jmx/exporter.jar, port: 9404, configuration: "rules: []\n"}
    driver:
      cores: 2
      coreLimit: 2500m
      memory: 2g
      serviceAccount: spark
      hostNetwork: false
      terminationGracePeriodSeconds: 0
      labels: {tier: gold}
      env: [{name: EMPTY, value: ""}, {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]
      volumeMounts: [{name: keys, mountPath: /keys, readOnly: true}]
      tolerations: [{key: batch, operator: Exists}]
      sidecars: [{name: logs, image: "registry.example/logs:3", resources: {limits: {cpu: 0.5, memory: 8589934592}}}]
    executor:
      instances: 3
      memory: 4g
      deleteOnTermination: false
      gpu: {name: example.com/gpu, quantity: 1}
      volumeMounts: [{name: scratch, mountPath: /scratch}]
      template: {metadata: {labels: {}}, spec: {containers: [{name: spark-kubernetes-executor, workingDir: /scratch}]}}

- <<: *application
  metadata: {name: unknown}
  spec: {<<: *spec, type: "", mode: "", restartPolicy: {type: ""}, driver: {podName: a-name-of-its-own}}

# As Kubeflow's webhook and Go clients leave a spec.
- <<: *application
  metadata: {name: completed}
  spec: &spelt-out
    <<: *spec
    type: Scala
    mode: cluster
    suspend: false
    timeToLiveSeconds: 3000000000
    arguments: []
    deps: {}
    proxyUser: ""
    restartPolicy: {type: Never, onFailureRetryInterval: 5, onSubmissionFailureRetryInterval: 5}
    dynamicAllocation: {enabled: false, shuffleTrackingEnabled: true}
    driver: {cores: 1, memory: 1g, labels: {}}
    executor: {cores: 1, memory: 1g, instances: 1, env: []}

# Here the same values are no defaults, since they override sparkConf.
- <<: *application
  metadata: {name: failed}
  spec:
    <<: *spelt-out
    sparkConf: {spark.driver.cores: "2", spark.driver.memory: 2g, spark.executor.cores: "2", spark.executor.memory: 2g, spark.executor.instances: "2"}

- <<: *application
  metadata: {name: failed-unsubmitted}
  spec: {<<: *spec, executor: {memory: 17g}}

- <<: *application
  metadata: {name: succeeding}
  spec:
    <<: *spec
    type: Python
    pythonVersion: "3"
    mainApplicationFile: local:///opt/spark/examples/src/main/python/pi.py
    dynamicAllocation: {enabled: true, minExecutors: 0, maxExecutors: 8, shuffleTrackingEnabled: false, shuffleTrackingTimeout: 9007199254740993}
    executor: {instances: 1}

- <<: *application
  metadata: {name: failing}
  spec: {<<: *spec, restartPolicy: &retry {type: OnFailure, onFailureRetries: 1, onFailureRetryInterval: 1}}

- <<: *application
  metadata: {name: failing-not-due}
  spec: {<<: *spec, restartPolicy: {type: OnFailure, onFailureRetries: 3, onFailureRetryInterval: 3000000000}}

- <<: *application
  metadata: {name: pending-rerun}
  spec: {<<: *spec, restartPolicy: *retry, nodeSelector: {pool: batch}}

# Its service account comes only once the release has stopped.
- <<: *application
  metadata: {name: submission-failed}
  spec:
    <<: *spec
    driver: {serviceAccount: late}
    restartPolicy: {type: OnFailure, onSubmissionFailureRetries: 1, onSubmissionFailureRetryInterval: 1}

- {<<: *application, metadata: {name: invalidating}}
- {<<: *application, metadata: {name: suspending}}
- {<<: *application, metadata: {name: suspended}}
- {<<: *application, metadata: {name: resuming}}
- {<<: *application, metadata: {name: launched-unrecorded}}
- {<<: *application, metadata: {name: running-under-a-name-so-long-that-those-of-its-children-are-cut}}
- {<<: *application, metadata: {name: submitting-by-job, annotations: {firesteel.dev/submitter: job}}}
- {<<: *application, metadata: {name: running-by-job, annotations: {firesteel.dev/submitter: job}}}
- {<<: *application, metadata: {name: running-adopted}, spec: {<<: *spelt-out, arguments: ["1000"]}}

- apiVersion: sparkoperator.k8s.io/v1beta2
  kind: ScheduledSparkApplication
  metadata: {name: leap-day, labels: {team: maps}}
  spec: {schedule: 0 0 29 2 *, timeZone: UTC, successfulRunHistoryLimit: 5, template: *spec}

# Its runs are born suspended: one that is created after the upgrade has a random UID, and so would its attempts.
- apiVersion: sparkoperator.k8s.io/v1beta2
  kind: ScheduledSparkApplication
  metadata: {name: overdue}
  spec: {schedule: 30 5 29 2 *, timeZone: Asia/Kolkata, concurrencyPolicy: Forbid, template: {<<: *spec, suspend: true}}

- &connect
  apiVersion: sparkoperator.k8s.io/v1alpha1
  kind: SparkConnect
  metadata: {name: connect}
  spec:
    sparkVersion: 4.0.4
    image: docker.io/apache/spark:4.0.4
    sparkConf: {spark.note: "it's $HOME", spark.empty: ""}
    dynamicAllocation: {enabled: true, maxExecutors: 4}
    server:
      cores: 1
      service: {metadata: {name: sql-gateway}}
      template: {spec: {serviceAccountName: spark, containers: [{name: spark-kubernetes-driver}]}}
    executor: {memory: 512m}

- {<<: *connect, metadata: {name: connect-adopted}, spec: {sparkVersion: 4.0.4, image: spark, server: {}, executor: {}}}

- {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {accessKey: unused, secretKey: unused}}
- {apiVersion: v1, kind: Secret, metadata: {name: authority}, stringData: {ca.crt: unused}}

- apiVersion: s3.stackable.tech/v1alpha1
  kind: S3Connection
  metadata: {name: store}
  spec:
    host: store.example
    port: 9000
    credentials: {secretClass: login}
    tls: {verification: {server: {caCert: {secretClass: authority}}}}

- apiVersion: s3.stackable.tech/v1alpha1
  kind: S3Bucket
  metadata: {name: events}
  spec: {bucketName: event-logs, connection: {reference: store}}

- &stackable
  apiVersion: spark.stackable.tech/v1alpha1
  kind: SparkApplication
  metadata: {name: stackable-running}
  spec:
    sparkImage: {productVersion: 4.0.1}
    mode: cluster
    mainApplicationFile: local:///stackable/spark/examples/src/main/python/pi.py
    s3connection: {reference: store}
    executor: {replicas: 2}

- {<<: *stackable, metadata: {name: stackable-succeeded}}
- {<<: *stackable, metadata: {name: stackable-unrecorded}}

- apiVersion: spark.stackable.tech/v1alpha1
  kind: SparkConnectServer
  metadata: {name: stackable-connect}
  spec:
    image: {productVersion: 4.0.1}
    clusterOperation: {stopped: false}
    connectors: {s3connection: {reference: store}}
    server: {config: {resources: {cpu: {min: "0.5", max: 2000m}}}}

- apiVersion: spark.stackable.tech/v1alpha1
  kind: SparkHistoryServer
  metadata: {name: stackable-history}
  spec:
    image: {productVersion: 4.0.1}
    logFileDirectory: {s3: {prefix: logs/, bucket: {reference: events}}}
    nodes: {roleGroups: {main: {replicas: 2}}}

- {apiVersion: example.com/v1, kind: Notebook, metadata: {name: sketch}, spec: {user: ada, cores: 2}}
