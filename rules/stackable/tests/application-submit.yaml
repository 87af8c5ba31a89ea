name: a minimal application gets its account, ConfigMaps and Job
given: [file: objects/application.yaml]
steps:
  - expect: ServiceAccount/pi
    has:
      metadata:
        labels:
          $exactly:
            app.kubernetes.io/name: spark-k8s
            app.kubernetes.io/instance: pi
            app.kubernetes.io/version: 4.0.1-stackable26.3.0
            app.kubernetes.io/component: service-account
            app.kubernetes.io/role-group: sparkapplication
            app.kubernetes.io/managed-by: spark.stackable.tech_sparkapplication
            stackable.tech/vendor: Stackable
  - expect: RoleBinding/pi
    has: {roleRef: {name: spark-k8s-clusterrole}, subjects: [{name: pi, namespace: default}]}
  - expect: ConfigMap/pi-submit-job
    has: {data: {spark-env.sh: "", security.properties: {$properties: {networkaddress.cache.ttl: "30"}}}}
  - expect: Job/pi
    has:
      spec:
        ttlSecondsAfterFinished: 600
        backoffLimit: 0
        template:
          spec:
            serviceAccountName: pi
            volumes: [name: config, name: driver-pod-template, name: executor-pod-template, name: log]
            containers:
              - image: oci.stackable.tech/sdp/spark-k8s:4.0.1-stackable26.3.0
                command: [/bin/bash, -euo, pipefail, -c]
                resources: {requests: {cpu: 100m, memory: 512Mi}, limits: {cpu: 400m, memory: 512Mi}}
                env: [name: CONTAINERDEBUG_LOG_DIRECTORY, name: SPARK_CONF_DIR, name: _STACKABLE_PRE_HOOK]
                args:
                  - $all:
                      - $matches: '^containerdebug .* &\n/stackable/spark/bin/spark-submit --verbose --master k8s://https://\$'
                      - $contains: [spark.driver.memory=640m, spark.executor.cores=1, image.pullPolicy=Always]
                      - $not: {$contains: spark.executor.instances}
                      - $matches: ' local:///stackable/spark/examples/src/main/python/pi.py$'
  - events: [{type: Normal, reason: Submitted}]
---
name: the plain platform runs Apache's image with nothing of Stackable's
settings: {stackable: {platform: plain}}
given:
  - {file: objects/application.yaml, with: {spec: {driver: {config: {logging: {enableVectorAgent: true}}}}}}
steps:
  - expect: Job/pi
    has:
      spec:
        template:
          spec:
            containers:
              - image: apache/spark:4.0.1
                env: null
                args:
                  - $all:
                      - $matches: '^"\$\{SPARK_HOME:-/opt/spark\}"/bin/spark-submit .* local:///opt/spark/examples/src/main/python/pi.py$'
                      - $not: {$contains: extraClassPath}
  - expect: ConfigMap/pi-driver-pod-template
    has:
      data:
        vector.yaml: null
        log4j2.properties: {$properties: {appender.CONSOLE.type: Console, appender.FILE.type: null}}
        template.yaml: {$yaml: {spec: {containers: [{name: spark, env: null}]}}}
  - events: {$includes: [{type: Warning, message: {$contains: enableVectorAgent}}]}
---
name: a custom image is used as written, and its registry's port is not a tag
settings: {stackable: {platform: plain}}
given:
  - file: objects/application.yaml
    with: {spec: {sparkImage: {custom: "registry:5000/spark", repo: unused, pullPolicy: Never, pullSecrets: [name: key]}}}
  - file: objects/application.yaml
    with:
      metadata: {name: digest}
      spec: {sparkImage: {custom: "spark@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}}
steps:
  - expect: Job/pi
    has:
      metadata: {labels: {app.kubernetes.io/version: 4.0.1-latest}}
      spec:
        template:
          spec:
            imagePullSecrets: [name: key]
            containers:
              - image: registry:5000/spark
                args: [$contains: [image.pullPolicy=Never, "local:///stackable/spark/examples/"]]
  - expect: Job/digest
    has: {metadata: {labels: {app.kubernetes.io/version: 4.0.1-sha256-0123456789abcdef0123456789abcdef0123456789abcdef01}}}
---
name: memory takes any quantity, and the heap is exact
given:
  - file: objects/application.yaml
    with:
      spec:
        mainClass: com.example.Main
        driver: {config: {resources: {cpu: {max: 1800m}, memory: {limit: 2G}}}}
        executor: {replicas: 0, config: {resources: {cpu: {min: 1, max: "1.5"}, memory: {limit: 4224Mi}}}}
steps:
  - expect: Job/pi
    has:
      spec:
        template:
          spec:
            containers:
              - args:
                  - $contains:
                      - spark.driver.memory=1523m
                      - spark.driver.cores=2
                      - spark.kubernetes.driver.request.cores=250m
                      - spark.executor.memory=3840m
                      - spark.kubernetes.executor.limit.cores=1.5
                      - spark.executor.instances=0
                      - --class com.example.Main
---
name: without a main class the heap leaves 40% for Python
given:
  - file: objects/application.yaml
    with:
      spec:
        driver: {config: {resources: {memory: {limit: 1536Mi}}}}
        executor: {config: {resources: {memory: {limit: 8Gi}}}}
steps:
  - expect: Job/pi
    has: {spec: {template: {spec: {containers: [args: [$contains: [spark.driver.memory=1097m, spark.executor.memory=5851m]]]}}}}
---
name: a heap that Spark will refuse is kept, with a warning
given:
  - {file: objects/application.yaml, with: {spec: {driver: {config: {resources: {memory: {limit: 384Mi}}}}}}}
steps:
  - expect: Job/pi
    has: {spec: {template: {spec: {containers: [{args: [$contains: spark.driver.memory=384m]}]}}}}
  - events: {$includes: [{type: Warning, message: {$contains: spec.driver.config.resources.memory.limit}}]}
---
name: args are shell text, sparkConf may expand but cannot break out, and all else is literal
given:
  - file: objects/application.yaml
    with:
      spec:
        mainApplicationFile: s3a://jobs/my job;1.py
        args: ["--input 'trip data.csv'"]
        sparkConf:
          spark.driver.memory: 700m
          spark.a: say "hi" \"there\" `id`
          spark.b: $HOME
          spark.c: ends in \
steps:
  - expect: Job/pi
    has:
      spec:
        template:
          spec:
            containers:
              - args:
                  - $all:
                      - $contains:
                          - --conf "spark.a=say \"hi\" \"there\" \`id\`" --conf "spark.b=$HOME" --conf "spark.c=ends in \\"
                          - --conf "spark.driver.memory=700m"
                          - " 's3a://jobs/my job;1.py' --input 'trip data.csv'"
                      - $not: {$contains: spark.driver.memory=640m}
---
name: dependencies reach the command and the init containers
given:
  - file: objects/application.yaml
    with:
      spec:
        image: jobs:1
        env: [{name: PYTHONPATH, value: /mine}]
        deps:
          requirements: [pandas>=2]
          packages: ["a:b:1", "c:d:2"]
          excludePackages: ["e:f"]
          repositories: ["https://repo.example"]
        driver: {config: {logging: {containers: {job: {console: {level: WARN}, file: {level: NONE}}}}}}
steps:
  - expect: Job/pi
    has:
      spec:
        template:
          spec:
            containers:
              - args: [$contains: ["--repositories https://repo.example", "spark.jars.packages=a:b:1,c:d:2", "spark.jars.excludes=e:f", spark.jars.ivy=/ivy2]]
  - expect: ConfigMap/pi-driver-pod-template
    has:
      data:
        template.yaml:
          $yaml:
            spec:
              volumes: [name: config, name: ivy2, name: job-files, name: log, name: log-config, name: req-files]
              containers: [env: {$includes: [{name: PYTHONPATH, value: "/stackable/spark/requirements:/mine"}]}]
              initContainers:
                - name: job
                  image: jobs:1
                  args: ["mkdir -p /stackable/log/job\nexec 1> /dev/null\ncp /jobs/* /stackable/spark/jobs\nsleep 1"]
                - name: requirements
                  args: [$contains: ["tee /stackable/log/requirements/container.stderr.log", "--target=/stackable/spark/requirements 'pandas>=2'"]]
---
name: env keeps its order, and envOverrides beat everything
given:
  - file: objects/application.yaml
    with:
      spec:
        env:
          - {name: Z, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
          - {name: A, value: $(Z)}
        job: {envOverrides: {Z: fixed, SPARK_CONF_DIR: /mine}}
steps:
  - expect: Job/pi
    has:
      spec:
        template:
          spec:
            containers:
              - env: {$includes: [{name: Z, value: fixed, valueFrom: null}, {name: A}, {name: SPARK_CONF_DIR, value: /mine}]}
  - expect: ConfigMap/pi-driver-pod-template
    has: {data: {template.yaml: {$yaml: {spec: {containers: [env: {$includes: [{name: Z, valueFrom: {$not: null}}, {name: A}]}]}}}}}
---
name: each role gets its own mounts, placement and pod overrides
given:
  - file: objects/application.yaml
    with:
      spec:
        volumes: [{name: data, emptyDir: {}}, {name: log, emptyDir: {sizeLimit: 1Gi}}]
        job: {config: {affinity: {nodeSelector: {pool: small}}}}
        driver:
          config:
            volumeMounts: [{name: data, mountPath: /data}, {name: log, mountPath: /stackable/log}]
            affinity: {nodeSelector: {pool: big}}
          podOverrides:
            metadata: {finalizers: [example.com/mine]}
            spec:
              serviceAccountName: mine
              nodeSelector: {zone: a}
              containers: [{name: spark, resources: {limits: {cpu: "3"}}}, {name: helper, image: helper}]
steps:
  - expect: Job/pi
    has:
      spec:
        template:
          spec:
            nodeSelector: {pool: small}
            affinity: null
            volumes: {$includes: [{name: data}, {name: log, emptyDir: {sizeLimit: 1Gi}}]}
            containers: [volumeMounts: {$not: {$includes: [name: data]}}]
  - expect: ConfigMap/pi-driver-pod-template
    has:
      data:
        template.yaml:
          $yaml:
            metadata: {finalizers: [firesteel.dev/hold, example.com/mine]}
            spec:
              serviceAccountName: mine
              nodeSelector: {$exactly: {zone: a}}
              containers:
                - name: spark
                  resources: {limits: {cpu: "3", memory: 1Gi}}
                  volumeMounts: [name: config, name: log-config, name: log, name: data]
                - name: helper
---
name: JVM overrides remove, match in full and add; a custom log ConfigMap keeps security.properties
given:
  - file: objects/application.yaml
    with:
      spec:
        driver:
          config: {logging: {containers: {spark: {custom: {configMap: my-log4j}}}}}
          jvmArgumentOverrides: {add: [-Da=1], removeRegex: [security]}
          configOverrides: {security.properties: {networkaddress.cache.ttl: "5"}}
        executor:
          jvmArgumentOverrides: {add: [-Db=2], removeRegex: ['-Djava\.security.*']}
steps:
  - expect: Job/pi
    has:
      spec:
        template:
          spec:
            containers:
              - args:
                  - $contains:
                      - spark.driver.extraJavaOptions=-Djava.security.properties=/stackable/config/security.properties -Da=1
                      - spark.executor.extraJavaOptions=-Db=2
  - expect: ConfigMap/pi-driver-pod-template
    has:
      data:
        log4j2.properties: null
        security.properties: {$properties: {networkaddress.cache.ttl: "5", networkaddress.cache.negative.ttl: "0"}}
  - expect: ConfigMap/pi-driver-pod-template
    has:
      data:
        template.yaml:
          $yaml:
            spec:
              volumes: {$includes: [{name: log-config, configMap: {name: my-log4j}}]}
              containers: [volumeMounts: {$includes: [{name: config, mountPath: /stackable/config}]}]
---
name: log levels reach log4j, and Vector stops with the job
given:
  - file: objects/application.yaml
    with:
      spec:
        vectorAggregatorConfigMapName: aggregator
        driver:
          config:
            logging:
              enableVectorAgent: true
              containers:
                spark: {console: {level: NONE}, loggers: {ROOT: {level: WARN}, org.apache.spark: {level: DEBUG}}}
                vector: {loggers: {ROOT: {level: FATAL}}}
steps:
  - expect: ConfigMap/pi-driver-pod-template
    has:
      data:
        vector.yaml: {$yaml: {sinks: {aggregator: {address: "${VECTOR_AGGREGATOR_ADDRESS}"}}}}
        log4j2.properties:
          $properties:
            appender.CONSOLE.filter.threshold.level: "OFF"
            appender.FILE.filter.threshold.level: INFO
            appender.FILE.fileName: /stackable/log/spark/spark.log4j2.xml
            rootLogger.level: WARN
            logger.1.name: org.apache.spark
            logger.1.level: DEBUG
  - expect: ConfigMap/pi-driver-pod-template
    has:
      data:
        template.yaml:
          $yaml:
            spec:
              containers:
                - env: {$includes: [{name: _STACKABLE_POST_HOOK, value: {$contains: /stackable/log/_vector/shutdown}}]}
                - name: vector
                  env: [{name: VECTOR_LOG, value: error}, valueFrom: {configMapKeyRef: {name: aggregator, key: ADDRESS}}]
  - {expect: ConfigMap/pi-executor-pod-template, has: {data: {vector.yaml: null}}}
---
name: what has no effect gets a warning
given:
  - file: objects/application.yaml
    with:
      spec:
        mode: client
        driver:
          configOverrides: {spark-env.sh: {B: "2", A: $HOME}}
          podOverrides: {spec: {tolerationz: []}}
steps:
  - expect: ConfigMap/pi-driver-pod-template
    has: {data: {spark-env.sh: "export A=\"$HOME\"\nexport B=\"2\"\n"}}
  - events: {$includes: [{type: Warning, message: {$contains: [spec.driver.configOverrides.spark-env.sh, envOverrides]}}]}
  - events: {$includes: [{type: Warning, message: {$contains: spec.driver.podOverrides.spec.tolerationz}}]}
  - events: {$includes: [{type: Warning, message: {$contains: spec.mode}}]}
