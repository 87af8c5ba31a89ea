name: a restart follows its back-off, and the last attempt is retained
given:
  - file: objects/app.yaml
    with:
      spec:
        configMapSpecs: [{name: settings, data: {a: b}}]
        applicationTolerations: {resourceRetainPolicy: Always, restartConfig: {restartPolicy: OnFailure, maxRestartAttempts: 1}}
steps:
  - {pod: pi-0-driver, phase: Failed, exitCode: 1}
  - expect: SparkApplication/pi
    has:
      status:
        stateTransitionHistory:
          "3": {currentStateSummary: ScheduledToRestart}
          "4": null
  - expect: SparkApplication/pi
    has:
      status:
        currentAttemptSummary:
          attemptInfo: {id: 1, restartCounter: 1, failureRestartCounter: 1, schedulingFailureRestartCounter: 0}
        previousAttemptSummary:
          attemptInfo: {id: 0, restartCounter: 0}
          stateTransitionHistory: {"0": {currentStateSummary: Submitted}, "2": {currentStateSummary: Failed}}
  - {expect: ConfigMap, count: 0}
  - advance: 29s
  - {expect: Pod, count: 0}
  - advance: 1s
  - {pod: pi-1-driver, phase: Failed, exitCode: 1}
  - expect: SparkApplication/pi
    has:
      status:
        stateTransitionHistory:
          "3": {currentStateSummary: ScheduledToRestart}
          "4": {currentStateSummary: DriverRequested}
          "5": {currentStateSummary: Failed}
          "6": {currentStateSummary: TerminatedWithoutReleaseResources}
          "7": null
  - expect: SparkApplication/pi
    has:
      status:
        currentState:
          currentStateSummary: TerminatedWithoutReleaseResources
          message: {$contains: maxRestartAttempts (1) is used up}
  - {expect: ConfigMap/settings, count: 1}
  - advance: 1h
  - {expect: Pod, created: 2}
---
name: failures in a row have their own limit and back-off, and a success starts the count again
given:
  - file: objects/app.yaml
    with:
      spec:
        applicationTolerations:
          restartConfig:
            restartPolicy: Always
            maxRestartAttempts: 9223372036854775807
            maxRestartOnFailure: 1
            restartBackoffMillis: 0
            restartBackoffMillisForFailure: 60000
steps:
  - {pod: pi-0-driver, phase: Failed, exitCode: 1}
  - advance: 59s
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: ScheduledToRestart}}}}
  - advance: 1s
  - {pod: pi-1-driver, phase: Succeeded}
  - expect: SparkApplication/pi
    has: {status: {currentAttemptSummary: {attemptInfo: {id: 2, restartCounter: 2, failureRestartCounter: 0}}}}
  - {pod: pi-2-driver, phase: Failed, exitCode: 1}
  - advance: 1m
  - {pod: pi-3-driver, phase: Failed, exitCode: 1}
  - expect: SparkApplication/pi
    has:
      status:
        currentState:
          currentStateSummary: ResourceReleased
          message: {$contains: maxRestartOnFailure (1) is used up}
---
name: a refused driver is a scheduling failure, with its own limit and back-off
before: [{refuse: Pod/*, message: exceeded quota}]
given:
  - file: objects/app.yaml
    with:
      spec:
        applicationTolerations:
          restartConfig:
            restartPolicy: OnInfrastructureFailure
            maxRestartOnFailure: 0
            maxRestartOnSchedulingFailure: 1
            restartBackoffMillisForSchedulingFailure: 5000
steps:
  - expect: SparkApplication/pi
    has: {status: {currentState: {currentStateSummary: ScheduledToRestart, message: {$contains: exceeded quota}}}}
  - expect: SparkApplication/pi
    has: {status: {currentAttemptSummary: {attemptInfo: {failureRestartCounter: 1, schedulingFailureRestartCounter: 1}}}}
  - advance: 5s
  - expect: SparkApplication/pi
    has:
      status:
        stateTransitionHistory:
          "2": {currentStateSummary: ScheduledToRestart}
          "3": {currentStateSummary: SchedulingFailure}
          "4": {currentStateSummary: ResourceReleased}
          "5": null
  - expect: SparkApplication/pi
    has:
      status:
        currentState:
          currentStateSummary: ResourceReleased
          message: {$contains: maxRestartOnSchedulingFailure}
  - {expect: Service, count: 0}
---
name: OnInfrastructureFailure restarts a driver that did not start, and not one that failed
given:
  - file: objects/app.yaml
    with: {spec: {applicationTolerations: {restartConfig: {restartPolicy: OnInfrastructureFailure, restartBackoffMillis: 0}}}}
steps:
  - advance: 5m
  - {pod: pi-1-driver, phase: Failed, exitCode: 1}
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: ResourceReleased}}}}
  - {expect: Pod, created: 2}
---
name: a long run resets the counters, and a long back-off does not
given:
  - file: objects/app.yaml
    with:
      spec:
        applicationTolerations:
          restartConfig:
            {restartPolicy: OnFailure, maxRestartAttempts: 1, restartBackoffMillis: 120000, restartCounterResetMillis: 60000}
steps:
  - {pod: pi-0-driver, phase: Failed, exitCode: 1}
  - advance: 3m
  - {pod: pi-1-driver, phase: Failed, exitCode: 1}
  - expect: SparkApplication/pi
    has: {status: {currentAttemptSummary: {attemptInfo: {id: 2, restartCounter: 1, failureRestartCounter: 0}}}}
  - advance: 2m
  - {pod: pi-2-driver, phase: Failed, exitCode: 1}
  - expect: SparkApplication/pi
    has: {status: {currentState: {currentStateSummary: ResourceReleased, message: {$contains: maxRestartAttempts}}}}
---
name: the next driver waits until the last has gone, even under the same name
given:
  - file: objects/app.yaml
    with:
      spec:
        sparkConf: {spark.app.id: fixed}
        driverSpec: {podTemplateSpec: {spec: {nodeName: node, terminationGracePeriodSeconds: 3600}}}
        applicationTolerations:
          restartConfig: {restartPolicy: OnFailure, restartBackoffMillis: 0}
          applicationTimeoutConfig: {driverStartTimeoutMillis: 1000, forceTerminationGracePeriodMillis: 90000}
steps:
  - advance: 90s
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: ScheduledToRestart}}}}
  - {expect: Pod, created: 1}
  - advance: 1s
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: DriverRequested}}}}
  - {expect: Pod/fixed-driver, created: 2}
---
name: a driver that will not go gets a Warning, and no second one starts
given:
  - file: objects/app.yaml
    with: {spec: {applicationTolerations: {restartConfig: {restartPolicy: OnFailure}}}}
steps:
  - {edit: Pod/pi-0-driver, with: {metadata: {finalizers: [firesteel.dev/hold, example.com/keep]}}}
  - {pod: pi-0-driver, phase: Failed, exitCode: 1}
  - advance: 1h
  - events: {$includes: [{reason: SparkApplicationTeardownStuck}]}
  - {expect: Pod, created: 1}
---
name: setting the policy to Never calls off a restart that is waiting
given:
  - {file: objects/app.yaml, with: {spec: {applicationTolerations: {restartConfig: {restartPolicy: Always}}}}}
steps:
  - {pod: pi-0-driver, phase: Succeeded}
  - {edit: SparkApplication/pi, with: {spec: {applicationTolerations: {restartConfig: {restartPolicy: Never}}}}}
  - expect: SparkApplication/pi
    has: {status: {currentState: {currentStateSummary: ResourceReleased, message: {$contains: called off}}}}
  - {expect: Pod, created: 1}
