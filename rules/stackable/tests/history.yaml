name: a history server gets a StatefulSet for each group, layered over `nodes`
given:
  - file: objects/history.yaml
    with:
      spec:
        sparkConf: {spark.a: conf, spark.b: conf}
        nodes:
          config: {resources: {memory: {limit: 2Gi}}, affinity: {nodeSelector: {pool: a}}}
          envOverrides: {A: role, B: role}
          jvmArgumentOverrides: {add: [-Drole]}
          configOverrides: {spark-defaults.conf: {spark.b: "C:\\role\nspark.c 1"}}
          roleGroups:
            big:
              config: {resources: {cpu: {max: "4"}}}
              envOverrides: {B: group}
              jvmArgumentOverrides: {remove: [-Drole], add: [-Dgroup]}
steps:
  - {expect: StatefulSet, count: 2}
  - {expect: Service/past-node-big-metrics, has: {spec: {ports: [port: 18081], selector: {app.kubernetes.io/role-group: big}}}}
  - {expect: Listener/past-node, has: {metadata: {labels: {app.kubernetes.io/role-group: none}}, spec: {ports: [port: 18080]}}}
  - {expect: PodDisruptionBudget/past-node, has: {spec: {maxUnavailable: 1}}}
  - expect: ConfigMap/past-node-big
    has:
      data:
        spark-defaults.conf: |
          spark.a conf
          spark.b C:\\role\nspark.c 1
          spark.history.fs.logDirectory hdfs:///events
  - expect: StatefulSet/past-node-big
    has:
      spec:
        replicas: null
        template:
          spec:
            nodeSelector: {pool: a}
            affinity:
              podAntiAffinity:
                preferredDuringSchedulingIgnoredDuringExecution:
                  - podAffinityTerm: {labelSelector: {matchLabels: {app.kubernetes.io/name: spark-history}}}
            containers:
              - resources: {requests: {cpu: 250m}, limits: {cpu: "4", memory: 2Gi}}
                env:
                  $includes:
                    - {name: A, value: role}
                    - {name: B, value: group}
                    - {name: SPARK_HISTORY_OPTS, value: {$matches: "jmx/config.yaml -Dgroup$"}}
  - {expect: SparkHistoryServer/past, has: {status: null}}
---
name: on the plain platform a history server reads S3 with keys from the environment
settings: {stackable: {platform: plain}}
given:
  - file: objects/store.yaml
  - file: objects/store-secrets.yaml
  - file: objects/history.yaml
    with: {spec: {logFileDirectory: {customLogDirectory: null, s3: {prefix: spark/, bucket: {reference: events}}}}}
steps:
  - {expect: Service, has: {metadata: {name: past-node}, spec: {type: ClusterIP}}}
  - expect: ConfigMap/past-node-main
    has:
      data:
        spark-defaults.conf: |
          spark.hadoop.fs.s3a.endpoint https://store.example:9000/
          spark.hadoop.fs.s3a.endpoint.region north-2
          spark.hadoop.fs.s3a.path.style.access true
          spark.history.fs.logDirectory s3a://event-logs/spark/
  - expect: StatefulSet/past-node-main
    has:
      spec:
        template:
          spec:
            containers:
              - command: [/bin/bash, -euo, pipefail, -c]
                args: [$contains: ['export AWS_ACCESS_KEY_ID="$(cat /stackable/secrets/login/accessKey)"', keytool, bin/spark-class]]
                ports: [containerPort: 18080]
                volumeMounts: {$includes: [name: login, name: authority, name: stackable-truststore]}
---
name: removing a group or the budget deletes its objects, and restarts nothing else
given:
  - {file: objects/history.yaml, with: {spec: {nodes: {roleGroups: {spare: {}}}}}}
steps:
  - edit: SparkHistoryServer/past
    with: {spec: {nodes: {roleGroups: {spare: null}, roleConfig: {podDisruptionBudget: {enabled: false}}}}}
  - {expect: StatefulSet, has: {metadata: {name: past-node-main}}}
  - expect: StatefulSet/past-node-main
    history: {spec.template: [{$from: StatefulSet/past-node-main, path: spec.template}]}
  - {expect: ConfigMap, count: 1}
  - {expect: Service, count: 1}
  - {expect: PodDisruptionBudget, count: 0}
---
name: orphans stay until every child has been applied
given: [file: objects/history.yaml]
steps:
  - {refuse: StatefulSet/past-node-next, message: exceeded quota}
  - {edit: SparkHistoryServer/past, with: {spec: {nodes: {roleGroups: {main: null, next: {}}}}}}
  - {expect: StatefulSet/past-node-main, count: 1}
  - allow: StatefulSet/past-node-next
  - advance: 10m
  - {expect: StatefulSet, has: {metadata: {name: past-node-next}}}
---
name: the cleaner can be set on `nodes`, for a group with no replica count
given:
  - {file: objects/history.yaml, with: {spec: {nodes: {config: {cleaner: true}, roleGroups: {main: {replicas: null}}}}}}
steps:
  - {expect: ConfigMap/past-node-main, has: {data: {spark-defaults.conf: {$properties: {spark.history.fs.cleaner.enabled: "true"}}}}}
---
name: two cleaner groups are refused
given:
  - {file: objects/history.yaml, with: {spec: {nodes: {config: {cleaner: true}, roleGroups: {spare: {}}}}}}
steps:
  - events: {$includes: [{type: Warning, message: {$contains: spec.nodes.roleGroups.spare.config.cleaner}}]}
  - {expect: ServiceAccount, count: 0}
---
name: two cleaner replicas are refused
given:
  - {file: objects/history.yaml, with: {spec: {nodes: {roleGroups: {main: {replicas: 2, config: {cleaner: true}}}}}}}
steps:
  - events: {$includes: [{type: Warning, message: {$contains: spec.nodes.roleGroups.main.replicas}}]}
  - {expect: ServiceAccount, count: 0}
---
name: a history server does not take the account of a Connect server of the same name
given: [file: objects/connect.yaml]
steps:
  - create: {file: objects/history.yaml, with: {metadata: {name: sql}}}
  - events: {$includes: [{type: Warning, message: {$contains: ServiceAccount sql-serviceaccount}}]}
  - {expect: ServiceAccount/sql-serviceaccount, has: {metadata: {ownerReferences: [kind: SparkConnectServer]}}}
  - {expect: StatefulSet/sql-node-main, count: 0}
  - delete: SparkConnectServer/sql
  - advance: 10m
  - {expect: StatefulSet/sql-node-main, count: 1}
