name: a driver that cannot start gets a Warning, and times out after five minutes
given: [{file: objects/app.yaml}]
steps:
  - {pod: pi-0-driver, phase: Pending, reason: ImagePullBackOff}
  - events: [{reason: SparkDriverNotStarting, message: {$contains: ImagePullBackOff}}]
  - advance: 299s
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: DriverRequested}}}}
  - advance: 1s
  - expect: SparkApplication/pi
    has:
      status:
        stateTransitionHistory:
          "0": {currentStateSummary: Submitted}
          "1": {currentStateSummary: DriverRequested}
          "2": {currentStateSummary: DriverStartTimedOut}
          "3": {currentStateSummary: ResourceReleased}
          "4": null
  - expect: SparkApplication/pi
    has:
      status:
        currentState:
          currentStateSummary: ResourceReleased
          message: {$contains: [driverStartTimeoutMillis, ImagePullBackOff]}
  - {expect: Pod, count: 0}
---
name: a timeout of zero is no timeout, and a silent driver gets a Warning
given:
  - file: objects/app.yaml
    with: {spec: {applicationTolerations: {applicationTimeoutConfig: {driverStartTimeoutMillis: 0}}}}
steps:
  - advance: 1h
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: DriverRequested}}}}
  - events: [{reason: SparkDriverNotStarting, message: {$contains: still not ready after 120 seconds}}]
---
name: a driver whose pod is never ready times out, and one that is retained gets a Warning
given:
  - file: objects/app.yaml
    with:
      spec:
        applicationTolerations: {resourceRetainPolicy: OnFailure, applicationTimeoutConfig: {driverReadyTimeoutMillis: 20000}}
steps:
  - advance: 1m
  - edit: Pod/pi-0-driver
    with:
      status:
        phase: Running
        containerStatuses: [{name: spark-kubernetes-driver, ready: true}, {name: proxy, state: {terminated: {exitCode: 1}}}]
  - advance: 19s
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: DriverStarted}}}}
  - advance: 1s
  - expect: SparkApplication/pi
    has:
      status:
        stateTransitionHistory:
          "0": {currentStateSummary: Submitted}
          "1": {currentStateSummary: DriverRequested}
          "2": {currentStateSummary: DriverStarted}
          "3": {currentStateSummary: DriverReadyTimedOut}
          "4": {currentStateSummary: TerminatedWithoutReleaseResources}
          "5": null
  - events:
      $includes: [{reason: DriverReadyTimedOut, message: {$contains: proxy has stopped}}, {reason: SparkDriverRetained}]
  - {expect: Pod/pi-0-driver, has: {metadata: {finalizers: null}}}
---
name: too few executors time out, with what holds them up
given:
  - file: objects/app.yaml
    with:
      spec:
        applicationTolerations:
          instanceConfig: {initExecutors: 2}
          applicationTimeoutConfig: {executorStartTimeoutMillis: 30000}
steps:
  - {pod: pi-0-driver, phase: Running}
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: DriverReady}}}}
  - create: {file: objects/executor.yaml}
  - create:
      file: objects/executor.yaml
      with:
        metadata: {name: exec-2}
        status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]}
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: InitializedBelowThresholdExecutors}}}}
  - advance: 30s
  - expect: SparkApplication/pi
    has:
      status:
        stateTransitionHistory: {"5": {currentStateSummary: ExecutorsStartTimedOut, message: {$contains: Unschedulable}}}
  - {expect: Pod, count: 0}
---
name: the state follows the number of ready executors
given:
  - file: objects/app.yaml
    with: {spec: {applicationTolerations: {instanceConfig: {initExecutors: 2, minExecutors: 2, maxExecutors: 3}}}}
steps:
  - {pod: pi-0-driver, phase: Running}
  - create: {file: objects/executor.yaml, with: {metadata: {name: of-another-attempt, labels: {spark-app-selector: pi-9}}}}
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: DriverReady}}}}
  - create: {file: objects/executor.yaml}
  - create: {file: objects/executor.yaml, with: {metadata: {name: exec-2}}}
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: RunningWithPartialCapacity}}}}
  - create: {file: objects/executor.yaml, with: {metadata: {name: exec-3}}}
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: RunningHealthy}}}}
  - delete: Pod/exec-3
  - {pod: exec-2, phase: Failed, exitCode: 1}
  - advance: 1h
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: RunningWithBelowThresholdExecutors}}}}
---
name: with dynamic allocation, fewer than maxExecutors are healthy
given:
  - file: objects/app.yaml
    with:
      spec:
        sparkConf: {spark.dynamicAllocation.enabled: "true"}
        applicationTolerations: {instanceConfig: {initExecutors: 1, minExecutors: 1, maxExecutors: 3}}
steps:
  - {pod: pi-0-driver, phase: Running}
  - create: {file: objects/executor.yaml}
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: RunningHealthy}}}}
