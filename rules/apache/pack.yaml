# The two kinds of the Apache Spark Kubernetes operator. See docs/apache.md.

# Its SparkApplication has the same plural and short name as Kubeflow's, so its CRDs are not installed unasked.
optIn: true

settings:
  enabled: false                            # so that it never fights an installed Apache operator
  operatorName: spark-kubernetes-operator   # the label spark.operator/name, by which clients may select

# The decisions that a policy can edit, in `fn on_NAME(ctx, decision)`.
hooks:
  retry:
    help: An application's attempt has ended. Whether another follows, after how many seconds, and whether this one counts.
    reads: [cause, exit_code, ran_seconds, failures]
    sets: {again: boolean, delay: number, counts: boolean}

# How `firesteel status` and `firesteel why` read each kind.
summaries:
  SparkApplication:
    state: &state status.currentState.currentStateSummary
    message: &message status.currentState.message
    failed: [Failed, SchedulingFailure, DriverEvicted, DriverStartTimedOut, DriverReadyTimedOut, ExecutorsStartTimedOut]
    attempts: metadata.annotations.firesteel.dev/attempts
    details:
      Attempt: status.currentAttemptSummary.attemptInfo.id
      Since: status.currentState.lastTransitionTime
    timers:
      ScheduledToRestart: its next attempt
      DriverRequested: its driver's start timeout
      DriverStarted: its driver's ready timeout
      DriverReady: &executors its executors' start timeout
      InitializedBelowThresholdExecutors: *executors
      TerminatedWithoutReleaseResources: the release of its resources
      ResourceReleased: its resources to go, or its time to live to end
    stuck:
      states: {RunningWithBelowThresholdExecutors: 10m}
      warnings: {SparkDriverNotStarting: 1m, SparkExecutorNotStarting: 10m, SparkApplicationTeardownStuck: 0s}
  SparkCluster:
    state: *state
    message: *message
    failed: [SchedulingFailure, Failed]
    stuck:
      states: {SchedulingFailure: 0s}
      warnings: {SparkClusterNotReady: 5m, SparkClusterRefused: 0s}

rules:
  - script: application.rhai
    for: {apiVersion: spark.apache.org/v1, kind: SparkApplication}
    component: spark-application-controller
    formerFinalizers: [sparkapplications.spark.apache.org/finalizer]
    children:
      - apiVersion: v1
        kind: Pod
        hold: true
        selector: spark.operator/spark-app-name,spark-role=driver
        fields:
          - metadata.annotations.firesteel.dev/attempt
          - metadata.annotations.firesteel.dev/spec
          - metadata.annotations.spark.exit-exception
          - spec.containers.name
          - spec.containers.ports.name
          - spec.terminationGracePeriodSeconds
          - status                           # copied whole into lastObservedDriverStatus
      - &part
        apiVersion: v1
        kind: ConfigMap
        selector: spark.operator/spark-app-name
        fields: [metadata.annotations.firesteel.dev/attempt]
      - {<<: *part, kind: Service}
      - {<<: *part, kind: PersistentVolumeClaim, optional: true}
      - {<<: *part, apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, optional: true}
      - {<<: *part, apiVersion: networking.k8s.io/v1, kind: Ingress, optional: true}
      - {<<: *part, apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, optional: true}
      - {<<: *part, apiVersion: gateway.networking.k8s.io/v1, kind: GRPCRoute, optional: true}
    observes:
      - name: executors
        apiVersion: v1
        kind: Pod
        label: spark.operator/spark-app-name
        selector: spark.operator/spark-app-name,spark-role=executor
        fields:
          - metadata.labels.spark-app-selector
          - status.phase
          - status.conditions.type
          - status.conditions.status
          - status.conditions.reason
          - status.conditions.message
          - status.containerStatuses.name
          - status.containerStatuses.state.terminated.exitCode
          - status.containerStatuses.state.terminated.reason
          - status.containerStatuses.state.terminated.finishedAt
          - status.containerStatuses.state.waiting
          - status.initContainerStatuses.name
          - status.initContainerStatuses.state.waiting

  - script: cluster.rhai
    for: {apiVersion: spark.apache.org/v1, kind: SparkCluster}
    component: spark-cluster-controller
    formerFinalizers: [sparkclusters.spark.apache.org/finalizer]
    children:
      - &member
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        selector: spark.operator/spark-cluster-name
        fields: []
        formerManagers: [fabric8]
      - {<<: *member, apiVersion: v1, kind: Service, fields: [spec.clusterIP]}
      - {<<: *member, apiVersion: policy/v1, kind: PodDisruptionBudget}
      - {<<: *member, apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler}
      - <<: *member
        apiVersion: apps/v1
        kind: StatefulSet
        fields:
          - metadata.annotations.firesteel.dev/init-workers
          - spec.replicas
          - spec.selector
          - status.readyReplicas
    observes:
      - name: pods
        apiVersion: v1
        kind: Pod
        label: spark.operator/spark-cluster-name
        selector: spark.operator/spark-cluster-name
        fields:
          - status.conditions.type
          - status.conditions.status
          - status.conditions.reason
          - status.conditions.message
          - status.containerStatuses.name
          - status.containerStatuses.state.waiting
          - status.initContainerStatuses.name
          - status.initContainerStatuses.state.waiting
