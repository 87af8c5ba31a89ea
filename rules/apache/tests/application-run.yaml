name: a job goes through Apache's states, and its resources are released
given: [{file: objects/app.yaml}]
steps:
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: DriverRequested}}}}
  - expect: Pod/pi-0-driver
    has:
      metadata:
        finalizers: [firesteel.dev/hold]
        labels:
          $exactly:
            spark.operator/name: spark-kubernetes-operator
            spark.operator/spark-app-name: pi
            spark-app-name: spark
            spark-app-selector: pi-0
            spark-role: driver
            spark-version: "4.0.1"
      spec: {containers: [{image: "apache/spark:4.0.1", securityContext: {allowPrivilegeEscalation: false}}]}
  - {expect: Service/pi-0-driver-svc, count: 1}
  - {expect: ConfigMap/pi-0-spark-drv-conf-map, count: 1}
  - {pod: pi-0-driver, phase: Running}
  - create: {file: objects/executor.yaml}
  - {pod: pi-0-driver, phase: Succeeded}
  - expect: SparkApplication/pi
    has:
      status:
        stateTransitionHistory:
          "0": {currentStateSummary: Submitted}
          "1": {currentStateSummary: DriverRequested}
          "2": {currentStateSummary: DriverStarted}
          "3": {currentStateSummary: DriverReady}
          "4": {currentStateSummary: RunningHealthy}
          "5": {currentStateSummary: Succeeded}
          "6": {currentStateSummary: ResourceReleased}
          "7": null
  - expect: SparkApplication/pi
    has:
      metadata: {annotations: null}
      status: {stateTransitionHistory: {"5": {lastObservedDriverStatus: {phase: Succeeded}}}}
  - {expect: Pod, count: 0}
  - {expect: Service, count: 0}
  - {expect: ConfigMap, count: 0}
  - advance: 1h
  - {expect: Pod/pi-*, created: 1}
---
name: a job that ends before it is seen ready has succeeded, and does not run again
given:
  - {file: objects/app.yaml, with: {spec: {applicationTolerations: {restartConfig: {restartPolicy: OnFailure}}}}}
steps:
  - {pod: pi-0-driver, phase: Succeeded}
  - advance: 1h
  - expect: SparkApplication/pi
    has:
      status:
        stateTransitionHistory:
          "0": {currentStateSummary: Submitted}
          "1": {currentStateSummary: DriverRequested}
          "2": {currentStateSummary: Succeeded}
          "3": {currentStateSummary: ResourceReleased}
          "4": null
  - {expect: Pod, created: 1}
---
name: an application in v1beta1 is served too
given: [{file: objects/app.yaml, with: {apiVersion: spark.apache.org/v1beta1}}]
steps:
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: DriverRequested}}}}
---
name: only Spark's own container decides the outcome
given:
  - file: objects/app.yaml
    with:
      spec:
        driverSpec: {podTemplateSpec: {spec: {containers: [{name: main}, {name: shipper, image: shipper}]}}}
steps:
  - {expect: Pod/pi-0-driver, has: {spec: {containers: [{name: shipper}, {name: main}]}}}
  - {pod: pi-0-driver, phase: Running}
  - {pod: pi-0-driver, phase: Running, container: shipper, exitCode: 0}
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: RunningHealthy}}}}
  - {pod: pi-0-driver, phase: Running, container: main, exitCode: 3}
  - expect: SparkApplication/pi
    has:
      status:
        currentState:
          currentStateSummary: ResourceReleased
          message: {$contains: "Failed: The driver ended with exit code 3"}
---
name: a failed job is retained under OnFailure, with its driver's exception
given:
  - {file: objects/app.yaml, with: {spec: {applicationTolerations: {resourceRetainPolicy: OnFailure}}}}
steps:
  - {pod: pi-0-driver, phase: Running}
  - {edit: Pod/pi-0-driver, with: {metadata: {annotations: {spark.exit-exception: "java.io.IOException: no\e[2J input"}}}}
  - {pod: pi-0-driver, phase: Failed, exitCode: 1}
  - expect: SparkApplication/pi
    has:
      status:
        stateTransitionHistory:
          "0": {currentStateSummary: Submitted}
          "1": {currentStateSummary: DriverRequested}
          "2": {currentStateSummary: DriverStarted}
          "3": {currentStateSummary: DriverReady}
          "4": {currentStateSummary: RunningHealthy}
          "5": {currentStateSummary: Failed}
          "6": {currentStateSummary: TerminatedWithoutReleaseResources}
          "7": null
  - expect: SparkApplication/pi
    has:
      status:
        currentState:
          currentStateSummary: TerminatedWithoutReleaseResources
          message: {$contains: "IOException: no[2J input"}
  - expect: SparkApplication/pi
    has: {metadata: {annotations: {firesteel.dev/attempts: {$yaml: {attempts: [{id: "0", cause: Failed, exit_code: 1}]}}}}}
  - {expect: ConfigMap, count: 1}
  - {edit: SparkApplication/pi, with: {spec: {applicationTolerations: {resourceRetainPolicy: Never}}}}
  - {expect: ConfigMap, count: 0}
---
name: retained resources lose their hold, and are released after their duration
given:
  - file: objects/app.yaml
    with: {spec: {applicationTolerations: {resourceRetainPolicy: Always, resourceRetainDurationMillis: 10500}}}
steps:
  - {pod: pi-0-driver, phase: Running}
  - {pod: pi-0-driver, phase: Succeeded}
  - advance: 10s
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: TerminatedWithoutReleaseResources}}}}
  - {expect: Service, count: 1}
  - {expect: Pod, count: 0, has: {metadata: {finalizers: [firesteel.dev/hold]}}}
  - advance: 1s
  - expect: SparkApplication/pi
    has:
      status:
        stateTransitionHistory:
          "0": {currentStateSummary: Submitted}
          "1": {currentStateSummary: DriverRequested}
          "2": {currentStateSummary: DriverStarted}
          "3": {currentStateSummary: DriverReady}
          "4": {currentStateSummary: RunningHealthy}
          "5": {currentStateSummary: Succeeded}
          "6": {currentStateSummary: TerminatedWithoutReleaseResources}
          "7": {currentStateSummary: ResourceReleased}
          "8": null
  - {expect: Pod, count: 0}
  - {expect: Service, count: 0}
---
name: the time to live deletes the application, and wins over a longer retention
given:
  - file: objects/app.yaml
    with:
      spec:
        applicationTolerations:
          {resourceRetainPolicy: Always, resourceRetainDurationMillis: 9223372036854775807, ttlAfterStopMillis: 60000}
steps:
  - advance: 2m
  - {pod: pi-0-driver, phase: Succeeded}
  - advance: 59s
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: TerminatedWithoutReleaseResources}}}}
  - advance: 1s
  - {expect: SparkApplication, count: 0}
  - {expect: Pod, count: 0}
---
name: an edit restarts nothing and says so, but new tolerations apply at once
given: [{file: objects/app.yaml}]
steps:
  - {pod: pi-0-driver, phase: Running}
  - {edit: SparkApplication/pi, with: {spec: {applicationTolerations: {ttlAfterStopMillis: 0}}}}
  - events: []
  - {edit: SparkApplication/pi, with: {spec: {sparkConf: {spark.kubernetes.driver.pod.name: other}}}}
  - events: [{reason: FieldIgnored, message: {$contains: The edit of the spec has no effect}}]
  - {expect: Pod, created: 1}
  - {pod: pi-0-driver, phase: Succeeded}
  - {expect: SparkApplication, count: 0}
---
name: a deleted application stops its run, even while a finalizer keeps it
given: [{file: objects/app.yaml, with: {metadata: {finalizers: [example.com/audit]}}}]
steps:
  - {pod: pi-0-driver, phase: Running}
  - delete: SparkApplication/pi
  - expect: SparkApplication/pi
    has: {status: {currentState: {currentStateSummary: ResourceReleased, message: {$contains: was deleted}}}}
  - {expect: Pod, count: 0}
---
name: a launch that a restored status overtakes is stopped
given:
  - {file: objects/app.yaml, with: {spec: {applicationTolerations: {resourceRetainPolicy: Always}}}}
steps:
  - edit: SparkApplication/pi
    with:
      status:
        currentState: &last {currentStateSummary: TerminatedWithoutReleaseResources, lastTransitionTime: "2025-06-01T00:00:01Z"}
        stateTransitionHistory:
          "2": {currentStateSummary: Succeeded, lastTransitionTime: "2025-06-01T00:00:00Z"}
          "3": *last
  - {expect: Pod, count: 0}
  - events: [{reason: SparkApplicationSecondRunStopped}]
