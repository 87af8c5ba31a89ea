name: one queue holds the jobs of both packs, and waiting uses up no timeout
given:
  - apiVersion: sparkoperator.k8s.io/v1beta2
    kind: SparkApplication
    metadata: {name: first}
    spec:
      {type: Python, sparkVersion: "4.0.1", image: spark, mainApplicationFile: "local:///pi.py", driver: {}, executor: {}}
steps:
  - create: {file: objects/app.yaml}
  - advance: 1h
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: Submitted}}}}
  - {expect: Service/pi-*, created: 0}
  - {pod: first-driver, phase: Succeeded}
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: DriverRequested}}}}
  - create: {file: objects/app.yaml, with: {metadata: {name: third}}}
  - {expect: Pod/third-0-driver, count: 0}
  - {pod: pi-0-driver, phase: Succeeded}
  - {expect: Pod/third-0-driver, count: 1}
---
name: an attempt that does not count uses up no restart
given:
  - file: objects/app.yaml
    with:
      metadata: {labels: {retry: free-evictions}}
      spec: {applicationTolerations: {restartConfig: {restartPolicy: OnFailure, maxRestartAttempts: 0}}}
steps:
  - {pod: pi-0-driver, phase: Failed, reason: Evicted}
  - expect: SparkApplication/pi
    has: {status: {currentAttemptSummary: {attemptInfo: {id: 1, restartCounter: 0, failureRestartCounter: 0}}}}
  - advance: 30s
  - {pod: pi-1-driver, phase: Failed, exitCode: 1}
  - expect: SparkApplication/pi
    has: {status: {currentState: {currentStateSummary: ResourceReleased, message: {$contains: maxRestartAttempts}}}}
---
name: a policy restarts a job that asks for no restart, after its own delay
given: [{file: objects/app.yaml, with: {metadata: {labels: {retry: twice}}}}]
steps:
  - {pod: pi-0-driver, phase: Failed, exitCode: 3}
  - advance: 92s
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: ScheduledToRestart}}}}
  - advance: 1s
  - {pod: pi-1-driver, phase: Failed, exitCode: 3}
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: ResourceReleased}}}}
---
name: a policy calls off a restart that is waiting
given:
  - {file: objects/app.yaml, with: {spec: {applicationTolerations: {restartConfig: {restartPolicy: Always}}}}}
steps:
  - {pod: pi-0-driver, phase: Succeeded}
  - {edit: SparkApplication/pi, with: {metadata: {labels: {retry: never}}}}
  - advance: 1h
  - expect: SparkApplication/pi
    has: {status: {currentState: {currentStateSummary: ResourceReleased, message: {$contains: called off}}}}
  - {expect: Pod, created: 1}
---
name: a bug in the hook makes the job wait with its driver
given: [{file: objects/app.yaml, with: {metadata: {labels: {retry: bug}}}}]
steps:
  - {pod: pi-0-driver, phase: Failed, exitCode: 1}
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: Failed}}}}
  - {expect: Pod/pi-0-driver, has: {metadata: {finalizers: [firesteel.dev/hold]}}}
  - {edit: SparkApplication/pi, with: {metadata: {labels: null}}}
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: ResourceReleased}}}}
---
name: a refusal ends a new job, and leaves a running one alone
given: [{file: objects/app.yaml}]
steps:
  - {edit: SparkApplication/pi, with: {metadata: {labels: {refuse: "yes"}}}}
  - {pod: pi-0-driver, phase: Succeeded}
  - expect: SparkApplication/pi
    has: {status: {currentState: {currentStateSummary: ResourceReleased, message: {$contains: Succeeded}}}}
  - delete: SparkApplication/pi
  - create: {file: objects/app.yaml, with: {metadata: {labels: {refuse: "yes"}}}}
  - expect: SparkApplication/pi
    has:
      status:
        currentState:
          currentStateSummary: ResourceReleased
          message: {$contains: [SchedulingFailure, not on this cluster]}
  - {expect: Pod, created: 1}
---
name: a policy reaches the executors of a job that has no template
given: [{file: objects/app.yaml, with: {metadata: {labels: {mirror: "yes"}}}}]
steps:
  - {expect: Pod/pi-0-driver, has: {spec: {containers: [{name: shipper}, {image: "mirror/apache/spark:4.0.1"}]}}}
  - expect: ConfigMap/pi-0-driver-podspec-conf-map
    has: {data: {podspec-configmap-key: {$yaml: {spec: {containers: [{name: shipper}, {name: spark-kubernetes-executor}]}}}}}
  - expect: ConfigMap/pi-0-spark-drv-conf-map
    has:
      data:
        spark.properties:
          $properties:
            spark.kubernetes.executor.container.image: mirror/apache/spark:4.0.1
            spark.kubernetes.executor.podTemplateContainerName: spark-kubernetes-executor
---
name: a bug in input neither times a driver out, nor decides what follows its end
given: [{file: objects/app.yaml, with: {metadata: {labels: {input: patient}}}}]
steps:
  - {edit: SparkApplication/pi, with: {metadata: {labels: {input: bug}}}}
  - advance: 10m
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: DriverRequested}}}}
  - {pod: pi-0-driver, phase: Failed, exitCode: 1}
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: Failed}}}}
  - {edit: SparkApplication/pi, with: {metadata: {labels: {input: patient}}}}
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: TerminatedWithoutReleaseResources}}}}
---
name: a new policy takes no workers from a running cluster
given:
  - apiVersion: spark.apache.org/v1
    kind: SparkCluster
    metadata: {name: qa}
    spec:
      runtimeVersions: {sparkVersion: "4.0.1"}
      clusterTolerations: {instanceConfig: {initWorkers: 2, minWorkers: 2, maxWorkers: 2}}
steps:
  - set: {policies: {by-label: {params: {mostReplicas: 1}}}}
  - {expect: StatefulSet/qa-worker, has: {spec: {replicas: 2}}}
