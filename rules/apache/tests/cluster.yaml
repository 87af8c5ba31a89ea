name: a cluster is healthy once its master and workers are ready
given: [{file: objects/cluster.yaml}]
steps:
  - expect: StatefulSet/qa-master
    has:
      spec:
        selector: {matchLabels: {spark.operator/spark-cluster-name: qa, spark-role: master}}
        template: {spec: {containers: [{name: master, image: "apache/spark:4.0.1"}]}}
  - expect: StatefulSet/qa-worker
    has: {spec: {replicas: 2, template: {spec: {containers: [{args: {$includes: ["spark://qa-master-svc:7077"]}}]}}}}
  - {expect: Service/qa-master-svc, has: {spec: {clusterIP: None}}}
  - {expect: Service/qa-worker-svc, count: 1}
  - {expect: NetworkPolicy/qa-worker, count: 1}
  - {expect: PodDisruptionBudget/qa-worker-pdb, count: 1}
  - {expect: HorizontalPodAutoscaler, count: 0}
  - {edit: StatefulSet/qa-master, with: {status: {readyReplicas: 1}}}
  - {edit: StatefulSet/qa-worker, with: {status: {readyReplicas: 1}}}
  - {expect: SparkCluster/qa, has: {status: {currentState: {currentStateSummary: Submitted}}}}
  - {edit: StatefulSet/qa-worker, with: {status: {readyReplicas: 2}}}
  - expect: SparkCluster/qa
    has:
      status:
        stateTransitionHistory: {"0": {currentStateSummary: Submitted}, "1": {currentStateSummary: RunningHealthy}, "2": null}
  - advance: 1h
  - events: []
---
name: a cluster that is not ready says why
given: [{file: objects/cluster.yaml}]
steps:
  - advance: 2m
  - create:
      apiVersion: v1
      kind: Pod
      metadata: {name: qa-master-0, labels: {spark.operator/spark-cluster-name: qa}}
      spec: {containers: [{name: master, image: spark}]}
  - {pod: qa-master-0, phase: Pending, reason: ImagePullBackOff}
  - events:
      - {reason: SparkClusterNotReady, message: {$contains: kubectl describe}}
      - {reason: SparkClusterNotReady, message: "The master is not ready: container master: ImagePullBackOff"}
---
name: a reload changes nothing, and an edit reaches only what it concerns
given: [{file: objects/cluster.yaml}]
steps:
  - set: {apache: {operatorName: another}}
  - {expect: StatefulSet, count: 2, has: {metadata: {generation: 1, labels: {spark.operator/name: spark-kubernetes-operator}}}}
  - {edit: SparkCluster/qa, with: {spec: {workerSpec: {statefulSetSpec: {template: {spec: {priorityClassName: low}}}}}}}
  - {expect: StatefulSet/qa-worker, has: {spec: {template: {spec: {priorityClassName: low}}}}}
  - {expect: StatefulSet/qa-master, has: {metadata: {labels: {spark.operator/name: spark-kubernetes-operator}}}}
---
name: the autoscaler owns the number of workers until initWorkers is edited
given:
  - file: objects/cluster.yaml
    with:
      spec:
        clusterTolerations: {instanceConfig: {maxWorkers: 9}}
        workerSpec: {statefulSetSpec: {template: {spec: {containers: [{name: worker, resources: {requests: {cpu: "1"}}}]}}}}
steps:
  - expect: HorizontalPodAutoscaler/qa-worker-hpa
    has: {spec: {minReplicas: 2, maxReplicas: 9, scaleTargetRef: {name: qa-worker}, metrics: [{type: ContainerResource}]}}
  - {edit: StatefulSet/qa-worker, with: {spec: {replicas: 7}}}
  - {edit: SparkCluster/qa, with: {spec: {sparkConf: {spark.worker.cleanup.enabled: "true"}}}}
  - {expect: StatefulSet/qa-worker, has: {spec: {replicas: 7}}}
  - {edit: SparkCluster/qa, with: {spec: {clusterTolerations: {instanceConfig: {initWorkers: 0, minWorkers: 0, maxWorkers: 0}}}}}
  - {expect: StatefulSet/qa-worker, has: {spec: {replicas: 0}}}
  - {expect: HorizontalPodAutoscaler, count: 0}
  - {expect: PodDisruptionBudget, count: 0}
  - {edit: StatefulSet/qa-worker, with: {spec: {replicas: 1}}}
  - {expect: StatefulSet/qa-worker, has: {spec: {replicas: 1}}}
---
name: the user's parts are kept, and their conf stays text
given:
  - file: objects/cluster.yaml
    with:
      spec:
        sparkConf: {spark.master.ui.title: 'a "b" \ $(HOME)', spark.kubernetes.scheduler.name: yunikorn}
        masterSpec: {serviceSpec: {type: NodePort}, serviceMetadata: {annotations: {a: b}}}
        workerSpec:
          statefulSetSpec:
            template:
              spec:
                terminationGracePeriodSeconds: 60
                dnsConfig: {searches: [example.com]}
                containers: [{name: shipper, image: shipper, securityContext: {privileged: true}}, {name: worker, image: mine}]
steps:
  - {expect: Service/qa-master-svc, has: {metadata: {annotations: {a: b}}, spec: {type: NodePort, clusterIP: null}}}
  - expect: StatefulSet/qa-worker
    has:
      spec:
        template:
          spec:
            schedulerName: yunikorn
            terminationGracePeriodSeconds: 60
            dnsConfig: {searches: [qa-worker-svc.default.svc.cluster.local, example.com]}
            containers:
              - {name: shipper, securityContext: {$exactly: {privileged: true}}}
              - image: mine
                securityContext: {allowPrivilegeEscalation: false}
                env: {$includes: [{value: {$contains: '"-Dspark.master.ui.title=a \"b\" \\ $$(HOME)"'}}]}
  - events: []
---
name: a bad value creates nothing until it is mended, and later stops nothing
given: [{file: objects/cluster.yaml, with: {spec: {clusterTolerations: {instanceConfig: {initWorkers: -1}}}}}]
steps:
  - expect: SparkCluster/qa
    has: {status: {currentState: {currentStateSummary: SchedulingFailure, message: {$contains: instanceConfig.initWorkers}}}}
  - {expect: Service, created: 0}
  - {edit: SparkCluster/qa, with: {spec: {clusterTolerations: {instanceConfig: {initWorkers: 2}}}}}
  - {edit: StatefulSet/qa-master, with: {status: {readyReplicas: 1}}}
  - {edit: StatefulSet/qa-worker, with: {status: {readyReplicas: 2}}}
  - {edit: SparkCluster/qa, with: {spec: {masterSpec: {serviceSpec: {ports: wrong}}}}}
  - expect: SparkCluster/qa
    has:
      status:
        currentState:
          currentStateSummary: RunningHealthy
          message: {$contains: spec.masterSpec.serviceSpec.ports}
  - {expect: StatefulSet, count: 2}
  - {edit: SparkCluster/qa, with: {spec: {masterSpec: null}}}
  - expect: SparkCluster/qa
    has: {status: {currentState: {currentStateSummary: RunningHealthy, message: {$contains: are ready}}}}
---
name: a cluster that the API server refuses starts once it is let in
before: [{refuse: StatefulSet/qa-worker, message: exceeded quota}]
given: [{file: objects/cluster.yaml}]
steps:
  - advance: 10m
  - expect: SparkCluster/qa
    has: {status: {currentState: {currentStateSummary: SchedulingFailure, message: {$contains: exceeded quota}}}}
  - allow: StatefulSet/qa-worker
  - expect: SparkCluster/qa
    history: {status.currentState.currentStateSummary: [Submitted, SchedulingFailure, Submitted]}
---
name: a deleted cluster stops, even while a finalizer keeps it
given: [{file: objects/cluster.yaml, with: {metadata: {finalizers: [example.com/audit]}}}]
steps:
  - delete: SparkCluster/qa
  - {expect: SparkCluster/qa, has: {status: {currentState: {currentStateSummary: ResourceReleased}}}}
  - {expect: StatefulSet, count: 0}
---
name: a Service that stops being headless is replaced
given: [{file: objects/cluster.yaml}]
steps:
  - {edit: SparkCluster/qa, with: {spec: {masterSpec: {serviceSpec: {type: NodePort}}}}}
  - {expect: Service/qa-master-svc, created: 2}
  - {edit: SparkCluster/qa, with: {spec: {masterSpec: {serviceMetadata: {labels: {a: b}}}}}}
  - {expect: Service/qa-master-svc, created: 2}
  - {expect: Service/qa-master-svc, has: {metadata: {labels: {a: b}}, spec: {type: NodePort}}}
---
name: an autoscaled cluster starts with a worker, and pulls as its conf says
given:
  - file: objects/cluster.yaml
    with:
      spec:
        clusterTolerations: {instanceConfig: {initWorkers: 0, maxWorkers: 3}}
        sparkConf: {spark.kubernetes.container.image.pullSecrets: registry, spark.kubernetes.container.image.pullPolicy: Always}
steps:
  - expect: StatefulSet/qa-worker
    has: {spec: {replicas: 1, template: {spec: {imagePullSecrets: [{name: registry}], containers: [{imagePullPolicy: Always}]}}}}
