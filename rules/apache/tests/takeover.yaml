name: a running job is followed to its end, and its application can be deleted
given:
  - file: objects/app.yaml
    with:
      metadata: {finalizers: [sparkapplications.spark.apache.org/finalizer]}
      status:
        currentState: &running {currentStateSummary: RunningHealthy, lastTransitionTime: "2025-12-31T23:00:02.123456789Z"}
        stateTransitionHistory:
          "0": {currentStateSummary: Submitted, lastTransitionTime: "2025-12-31T23:00:00Z"}
          "1": {currentStateSummary: DriverRequested, lastTransitionTime: "2025-12-31T23:00:01Z"}
          "2": *running
        currentAttemptSummary: {attemptInfo: {id: 0}}
  - file: objects/their-driver.yaml
steps:
  - advance: 1h
  - {expect: SparkApplication/pi, history: {status.currentState.currentStateSummary: [RunningHealthy]}}
  - {edit: Pod/pi-0-driver, with: {metadata: {finalizers: [example.com/keep]}}}
  - {pod: pi-0-driver, phase: Succeeded}
  - expect: SparkApplication/pi
    has:
      status:
        stateTransitionHistory:
          "0": {currentStateSummary: Submitted}
          "1": {currentStateSummary: DriverRequested}
          "2": {currentStateSummary: RunningHealthy}
          "3": {currentStateSummary: Succeeded}
          "4": {currentStateSummary: ResourceReleased}
          "5": null
  - {edit: Pod/pi-0-driver, with: {metadata: {finalizers: null}}}
  - {expect: ConfigMap, count: 0}
  - {expect: Pod, created: 0}
  - delete: SparkApplication/pi
  - {expect: SparkApplication, count: 0}
---
name: a driver that Apache's operator had no time to record is not launched again
given: [{file: objects/app.yaml}, {file: objects/their-driver.yaml}]
steps:
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: RunningHealthy}}}}
  - {expect: Pod, created: 0}
---
name: a restart that Apache's operator scheduled waits for its back-off and for the old driver
given:
  - file: objects/app.yaml
    with:
      spec: {applicationTolerations: {restartConfig: {restartPolicy: OnFailure, restartBackoffMillisForFailure: 20000}}}
      status:
        currentState: &waiting {currentStateSummary: ScheduledToRestart, lastTransitionTime: "2026-01-01T00:00:00Z"}
        # With trimStateTransitionHistoryEnabled off, the attempts share one history.
        stateTransitionHistory:
          "8": {currentStateSummary: DriverRequested, lastTransitionTime: "2025-12-31T23:00:00Z"}
          "9": {currentStateSummary: ExecutorsStartTimedOut, lastTransitionTime: "2026-01-01T00:00:00Z"}
          "10": *waiting
        currentAttemptSummary: {attemptInfo: {id: 1, restartCounter: 1}}
        previousAttemptSummary: {attemptInfo: {id: 0}}
  - file: objects/their-driver.yaml
steps:
  - advance: 29s
  - {expect: Pod, created: 0}
  - advance: 1s
  - {expect: Pod, has: {metadata: {name: pi-1-driver}}}
  - {expect: SparkApplication/pi, has: {status: {stateTransitionHistory: {"11": {currentStateSummary: DriverRequested}}}}}
---
name: a job whose driver has vanished has failed, and a finished one is left alone
given:
  - file: objects/app.yaml
    with:
      status:
        currentState: &requested {currentStateSummary: DriverRequested}
        stateTransitionHistory: {"1": *requested}
  - {file: objects/app.yaml, with: {metadata: {name: done}, status: {currentState: {currentStateSummary: ResourceReleased}}}}
steps:
  - expect: SparkApplication/pi
    has:
      status:
        currentState:
          currentStateSummary: ResourceReleased
          message: {$contains: "Failed: The driver pod is gone"}
  - expect: SparkApplication/pi
    has: {metadata: {annotations: {firesteel.dev/attempts: {$yaml: {attempts: [{cause: Lost}]}}}}}
  - {expect: SparkApplication/done, has: {status: {stateTransitionHistory: null}}}
  - {expect: Pod, created: 0}
---
name: a running cluster keeps its pods and its size until its spec is edited
given:
  - file: objects/cluster.yaml
    with:
      metadata: {finalizers: [sparkclusters.spark.apache.org/finalizer, example.com/audit]}
      status: {currentState: {currentStateSummary: RunningHealthy, message: Theirs.}}
  - file: objects/their-stateful-sets.yaml
steps:
  - {expect: StatefulSet, count: 2, has: {metadata: {generation: 1}}}
  - expect: SparkCluster/qa
    has: {status: {currentState: {currentStateSummary: RunningHealthy, message: {$contains: Theirs.}}}}
  - {edit: SparkCluster/qa, with: {spec: {clusterTolerations: {instanceConfig: {initWorkers: 3}}}}}
  - {expect: StatefulSet/qa-worker, has: {spec: {replicas: 3, template: {spec: {containers: [{image: theirs}]}}}}}
  - {edit: SparkCluster/qa, with: {spec: {runtimeVersions: {sparkVersion: "4.1.0"}}}}
  - expect: StatefulSet/qa-worker
    has:
      spec:
        selector: {matchLabels: {$exactly: {spark-role: worker}}}
        template: {spec: {containers: [{image: "apache/spark:4.1.0"}]}}
  - delete: SparkCluster/qa
  - {expect: SparkCluster/qa, has: {metadata: {finalizers: [example.com/audit]}}}
---
name: a cluster that Apache's operator gave up on is not started
given: [{file: objects/cluster.yaml, with: {status: {currentState: {currentStateSummary: Failed}}}}]
steps:
  - {expect: SparkCluster/qa, has: {status: {currentState: {currentStateSummary: Failed}}}}
  - {expect: StatefulSet, created: 0}
---
name: an edit does not disown a driver whose application id was fixed
given:
  - file: objects/app.yaml
    with:
      spec: {sparkConf: {spark.app.id: fixed}}
      status:
        currentState: &running {currentStateSummary: RunningHealthy, lastTransitionTime: "2025-12-31T23:01:00Z"}
        stateTransitionHistory:
          "7": {currentStateSummary: ScheduledToRestart, lastTransitionTime: "2025-12-31T23:00:00Z"}
          "8": *running
        currentAttemptSummary: {attemptInfo: {id: 1}}
  - {file: objects/their-driver.yaml, with: {metadata: {labels: {spark-app-selector: fixed}}}}
steps:
  - {edit: SparkApplication/pi, with: {spec: {sparkConf: {spark.app.id: null}}}}
  - advance: 1m
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: RunningHealthy}}}}
