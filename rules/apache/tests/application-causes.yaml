name: a driver that the kubelet evicts is DriverEvicted, though it has no container status
given: [{file: objects/app.yaml}]
steps:
  - {pod: pi-0-driver, phase: Failed, reason: Evicted}
  - expect: SparkApplication/pi
    has:
      status:
        stateTransitionHistory:
          "0": {currentStateSummary: Submitted}
          "1": {currentStateSummary: DriverRequested}
          "2": {currentStateSummary: DriverEvicted}
          "3": {currentStateSummary: ResourceReleased}
          "4": null
  - expect: SparkApplication/pi
    has: {metadata: {annotations: {firesteel.dev/attempts: {$yaml: {attempts: [{cause: Disrupted}]}}}}}
---
name: a drained driver that stops cleanly has not succeeded
given: [{file: objects/app.yaml}]
steps:
  - {edit: Pod/pi-0-driver, with: {spec: {nodeName: node}}}
  - {pod: pi-0-driver, phase: Running}
  - edit: Pod/pi-0-driver
    with: {status: {conditions: [{type: DisruptionTarget, status: "True", reason: EvictionByEvictionAPI}]}}
  - delete: Pod/pi-0-driver
  - advance: 2s
  - edit: Pod/pi-0-driver
    with:
      status:
        phase: Succeeded
        containerStatuses:
          - {name: spark-kubernetes-driver, state: {terminated: {exitCode: 0, finishedAt: "2026-01-01T00:00:02Z"}}}
  - expect: SparkApplication/pi
    has:
      status:
        currentState:
          currentStateSummary: ResourceReleased
          message: {$contains: [DriverEvicted, EvictionByEvictionAPI]}
---
name: a driver that is deleted and never reports is lost
given: [{file: objects/app.yaml}]
steps:
  - {edit: Pod/pi-0-driver, with: {spec: {nodeName: node}}}
  - {pod: pi-0-driver, phase: Running}
  - delete: Pod/pi-0-driver
  - {expect: SparkApplication/pi, has: {status: {currentState: {currentStateSummary: RunningHealthy}}}}
  - advance: 30s
  - expect: SparkApplication/pi
    has:
      status:
        currentState:
          currentStateSummary: ResourceReleased
          message: {$contains: deleted before Spark had ended}
  - expect: SparkApplication/pi
    has: {metadata: {annotations: {firesteel.dev/attempts: {$yaml: {attempts: [{cause: Lost}]}}}}}
  - {expect: Pod, count: 0}
---
name: a driver that runs out of memory says what to raise
given: [{file: objects/app.yaml}]
steps:
  - {pod: pi-0-driver, phase: Failed, exitCode: 137, reason: OOMKilled}
  - expect: SparkApplication/pi
    has: {status: {currentState: {currentStateSummary: ResourceReleased, message: {$contains: raise spark.driver.memory}}}}
  - expect: SparkApplication/pi
    has: {metadata: {annotations: {firesteel.dev/attempts: {$yaml: {attempts: [{cause: OutOfMemory, exit_code: 137}]}}}}}
---
name: an executor that ran out of memory is blamed after its pod has gone
given: [{file: objects/app.yaml}]
steps:
  - {pod: pi-0-driver, phase: Running}
  - create: {file: objects/executor.yaml}
  - {pod: exec-1, phase: Failed, exitCode: 137, reason: OOMKilled}
  - delete: Pod/exec-1
  - {pod: pi-0-driver, phase: Failed, exitCode: 1}
  - expect: SparkApplication/pi
    has:
      status:
        currentState:
          currentStateSummary: ResourceReleased
          message: {$contains: executor exec-1 ran out of memory}
  - expect: SparkApplication/pi
    has: {metadata: {annotations: {firesteel.dev/attempts: {$yaml: {attempts: [{cause: ExecutorsOutOfMemory}]}}}}}
  - {expect: SparkApplication/pi, has: {metadata: {annotations: {firesteel.dev/sightings: null}}}}
---
name: a failed init container is named
given: [{file: objects/app.yaml}]
steps:
  - edit: Pod/pi-0-driver
    with: {status: {phase: Failed, initContainerStatuses: [{name: fetch, state: {terminated: {exitCode: 8}}}]}}
  - expect: SparkApplication/pi
    has:
      status:
        currentState:
          currentStateSummary: ResourceReleased
          message: {$contains: The init container fetch ended with exit code 8}
  - expect: SparkApplication/pi
    has: {metadata: {annotations: {firesteel.dev/attempts: {$yaml: {attempts: [{cause: NotStarted}]}}}}}
