apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: sparkapplications.spark.apache.org
spec:
  group: spark.apache.org
  names:
    kind: SparkApplication
    plural: sparkapplications
    shortNames:
    - sparkapp
    singular: sparkapplication
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.currentState.currentStateSummary
      name: Current State
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: A Spark job or server, run by a driver pod.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            properties:
              applicationTolerations:
                properties:
                  applicationTimeoutConfig:
                    properties:
                      driverReadyTimeoutMillis:
                        type: integer
                      driverStartTimeoutMillis:
                        type: integer
                      executorStartTimeoutMillis:
                        type: integer
                      forceTerminationGracePeriodMillis:
                        type: integer
                      terminationRequeuePeriodMillis:
                        type: integer
                    type: object
                  instanceConfig:
                    properties:
                      initExecutors:
                        type: integer
                      maxExecutors:
                        type: integer
                      minExecutors:
                        type: integer
                    type: object
                  resourceRetainDurationMillis:
                    default: -1
                    type: integer
                  resourceRetainPolicy:
                    enum:
                    - Never
                    - Always
                    - OnFailure
                    type: string
                  restartConfig:
                    properties:
                      maxRestartAttempts:
                        type: integer
                      maxRestartOnFailure:
                        type: integer
                      maxRestartOnSchedulingFailure:
                        type: integer
                      restartBackoffMillis:
                        type: integer
                      restartBackoffMillisForFailure:
                        type: integer
                      restartBackoffMillisForSchedulingFailure:
                        type: integer
                      restartCounterResetMillis:
                        default: -1
                        type: integer
                      restartPolicy:
                        enum:
                        - Never
                        - Always
                        - OnFailure
                        - OnInfrastructureFailure
                        type: string
                    type: object
                  ttlAfterStopMillis:
                    default: -1
                    type: integer
                type: object
              configMapSpecs:
                items:
                  properties:
                    annotations:
                      additionalProperties:
                        type: string
                      type: object
                    data:
                      additionalProperties:
                        type: string
                      type: object
                    labels:
                      additionalProperties:
                        type: string
                      type: object
                    name:
                      type: string
                  required:
                  - name
                  type: object
                type: array
              deploymentMode:
                enum:
                - ClusterMode
                - ClientMode
                type: string
              driverArgs:
                items:
                  type: string
                type: array
              driverGrpcRouteList:
                items:
                  properties:
                    grpcRouteMetadata:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    grpcRouteSpec:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceMetadata:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceSpec:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - serviceMetadata
                  - serviceSpec
                  - grpcRouteMetadata
                  type: object
                type: array
              driverHttpRouteList:
                items:
                  properties:
                    httpRouteMetadata:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    httpRouteSpec:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceMetadata:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceSpec:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - serviceMetadata
                  - serviceSpec
                  - httpRouteMetadata
                  type: object
                type: array
              driverServiceIngressList:
                items:
                  properties:
                    ingressMetadata:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    ingressSpec:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceMetadata:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceSpec:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - serviceMetadata
                  - serviceSpec
                  - ingressMetadata
                  type: object
                type: array
              driverSpec:
                properties:
                  podTemplateSpec:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              executorSpec:
                properties:
                  podTemplateSpec:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              files:
                description: URIs, with commas between them. The default of spark.files.
                type: string
              jars:
                description: URIs, with commas between them. The first is the main file.
                type: string
              mainClass:
                type: string
              proxyUser:
                type: string
              pyFiles:
                description: URIs, with commas between them. The first is the main file.
                type: string
              runtimeVersions:
                properties:
                  jdkVersion:
                    type: string
                  scalaVersion:
                    type: string
                  sparkVersion:
                    type: string
                required:
                - sparkVersion
                type: object
              sparkConf:
                additionalProperties:
                  type: string
                type: object
              sparkRFiles:
                description: URIs, with commas between them. The first is the main file.
                type: string
            required:
            - runtimeVersions
            type: object
          status:
            properties:
              currentAttemptSummary:
                properties:
                  attemptInfo:
                    properties:
                      failureRestartCounter:
                        type: integer
                      id:
                        type: integer
                      restartCounter:
                        type: integer
                      schedulingFailureRestartCounter:
                        type: integer
                    type: object
                  stateTransitionHistory:
                    additionalProperties:
                      properties:
                        currentStateSummary:
                          type: string
                        lastObservedDriverStatus:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        lastTransitionTime:
                          type: string
                        message:
                          type: string
                      type: object
                    type: object
                type: object
              currentState:
                properties:
                  currentStateSummary:
                    type: string
                  lastObservedDriverStatus:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  lastTransitionTime:
                    type: string
                  message:
                    type: string
                type: object
              previousAttemptSummary:
                properties:
                  attemptInfo:
                    properties:
                      failureRestartCounter:
                        type: integer
                      id:
                        type: integer
                      restartCounter:
                        type: integer
                      schedulingFailureRestartCounter:
                        type: integer
                    type: object
                  stateTransitionHistory:
                    additionalProperties:
                      properties:
                        currentStateSummary:
                          type: string
                        lastObservedDriverStatus:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        lastTransitionTime:
                          type: string
                        message:
                          type: string
                      type: object
                    type: object
                type: object
              stateTransitionHistory:
                additionalProperties:
                  properties:
                    currentStateSummary:
                      type: string
                    lastObservedDriverStatus:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    lastTransitionTime:
                      type: string
                    message:
                      type: string
                  type: object
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.currentState.currentStateSummary
      name: Current State
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: A Spark job or server, run by a driver pod.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            properties:
              applicationTolerations:
                properties:
                  applicationTimeoutConfig:
                    properties:
                      driverReadyTimeoutMillis:
                        type: integer
                      driverStartTimeoutMillis:
                        type: integer
                      executorStartTimeoutMillis:
                        type: integer
                      forceTerminationGracePeriodMillis:
                        type: integer
                      terminationRequeuePeriodMillis:
                        type: integer
                    type: object
                  instanceConfig:
                    properties:
                      initExecutors:
                        type: integer
                      maxExecutors:
                        type: integer
                      minExecutors:
                        type: integer
                    type: object
                  resourceRetainDurationMillis:
                    default: -1
                    type: integer
                  resourceRetainPolicy:
                    enum:
                    - Never
                    - Always
                    - OnFailure
                    type: string
                  restartConfig:
                    properties:
                      maxRestartAttempts:
                        type: integer
                      maxRestartOnFailure:
                        type: integer
                      maxRestartOnSchedulingFailure:
                        type: integer
                      restartBackoffMillis:
                        type: integer
                      restartBackoffMillisForFailure:
                        type: integer
                      restartBackoffMillisForSchedulingFailure:
                        type: integer
                      restartCounterResetMillis:
                        default: -1
                        type: integer
                      restartPolicy:
                        enum:
                        - Never
                        - Always
                        - OnFailure
                        - OnInfrastructureFailure
                        type: string
                    type: object
                  ttlAfterStopMillis:
                    default: -1
                    type: integer
                type: object
              configMapSpecs:
                items:
                  properties:
                    annotations:
                      additionalProperties:
                        type: string
                      type: object
                    data:
                      additionalProperties:
                        type: string
                      type: object
                    labels:
                      additionalProperties:
                        type: string
                      type: object
                    name:
                      type: string
                  required:
                  - name
                  type: object
                type: array
              deploymentMode:
                enum:
                - ClusterMode
                - ClientMode
                type: string
              driverArgs:
                items:
                  type: string
                type: array
              driverGrpcRouteList:
                items:
                  properties:
                    grpcRouteMetadata:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    grpcRouteSpec:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceMetadata:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceSpec:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - serviceMetadata
                  - serviceSpec
                  - grpcRouteMetadata
                  type: object
                type: array
              driverHttpRouteList:
                items:
                  properties:
                    httpRouteMetadata:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    httpRouteSpec:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceMetadata:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceSpec:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - serviceMetadata
                  - serviceSpec
                  - httpRouteMetadata
                  type: object
                type: array
              driverServiceIngressList:
                items:
                  properties:
                    ingressMetadata:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    ingressSpec:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceMetadata:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceSpec:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - serviceMetadata
                  - serviceSpec
                  - ingressMetadata
                  type: object
                type: array
              driverSpec:
                properties:
                  podTemplateSpec:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              executorSpec:
                properties:
                  podTemplateSpec:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              files:
                description: URIs, with commas between them. The default of spark.files.
                type: string
              jars:
                description: URIs, with commas between them. The first is the main file.
                type: string
              mainClass:
                type: string
              proxyUser:
                type: string
              pyFiles:
                description: URIs, with commas between them. The first is the main file.
                type: string
              runtimeVersions:
                properties:
                  jdkVersion:
                    type: string
                  scalaVersion:
                    type: string
                  sparkVersion:
                    type: string
                required:
                - sparkVersion
                type: object
              sparkConf:
                additionalProperties:
                  type: string
                type: object
              sparkRFiles:
                description: URIs, with commas between them. The first is the main file.
                type: string
            required:
            - runtimeVersions
            type: object
          status:
            properties:
              currentAttemptSummary:
                properties:
                  attemptInfo:
                    properties:
                      failureRestartCounter:
                        type: integer
                      id:
                        type: integer
                      restartCounter:
                        type: integer
                      schedulingFailureRestartCounter:
                        type: integer
                    type: object
                  stateTransitionHistory:
                    additionalProperties:
                      properties:
                        currentStateSummary:
                          type: string
                        lastObservedDriverStatus:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        lastTransitionTime:
                          type: string
                        message:
                          type: string
                      type: object
                    type: object
                type: object
              currentState:
                properties:
                  currentStateSummary:
                    type: string
                  lastObservedDriverStatus:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  lastTransitionTime:
                    type: string
                  message:
                    type: string
                type: object
              previousAttemptSummary:
                properties:
                  attemptInfo:
                    properties:
                      failureRestartCounter:
                        type: integer
                      id:
                        type: integer
                      restartCounter:
                        type: integer
                      schedulingFailureRestartCounter:
                        type: integer
                    type: object
                  stateTransitionHistory:
                    additionalProperties:
                      properties:
                        currentStateSummary:
                          type: string
                        lastObservedDriverStatus:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        lastTransitionTime:
                          type: string
                        message:
                          type: string
                      type: object
                    type: object
                type: object
              stateTransitionHistory:
                additionalProperties:
                  properties:
                    currentStateSummary:
                      type: string
                    lastObservedDriverStatus:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    lastTransitionTime:
                      type: string
                    message:
                      type: string
                  type: object
                type: object
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: sparkclusters.spark.apache.org
spec:
  group: spark.apache.org
  names:
    kind: SparkCluster
    plural: sparkclusters
    shortNames:
    - sparkcluster
    singular: sparkcluster
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.currentState.currentStateSummary
      name: Current State
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: A standalone Spark cluster, with one master and its workers.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            properties:
              clusterTolerations:
                properties:
                  instanceConfig:
                    properties:
                      initWorkers:
                        type: integer
                      maxWorkers:
                        type: integer
                      minWorkers:
                        type: integer
                    required:
                    - initWorkers
                    - minWorkers
                    - maxWorkers
                    type: object
                required:
                - instanceConfig
                type: object
              masterSpec:
                properties:
                  serviceMetadata:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  serviceSpec:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  statefulSetMetadata:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  statefulSetSpec:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              runtimeVersions:
                properties:
                  jdkVersion:
                    type: string
                  scalaVersion:
                    type: string
                  sparkVersion:
                    type: string
                required:
                - sparkVersion
                type: object
              sparkConf:
                additionalProperties:
                  type: string
                type: object
              workerSpec:
                properties:
                  horizontalPodAutoscalerSpec:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  serviceMetadata:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  serviceSpec:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  statefulSetMetadata:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  statefulSetSpec:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
            required:
            - runtimeVersions
            - clusterTolerations
            type: object
          status:
            properties:
              currentAttemptSummary:
                properties:
                  attemptInfo:
                    properties:
                      failureRestartCounter:
                        type: integer
                      id:
                        type: integer
                      restartCounter:
                        type: integer
                      schedulingFailureRestartCounter:
                        type: integer
                    type: object
                  stateTransitionHistory:
                    additionalProperties:
                      properties:
                        currentStateSummary:
                          type: string
                        lastObservedDriverStatus:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        lastTransitionTime:
                          type: string
                        message:
                          type: string
                      type: object
                    type: object
                type: object
              currentState:
                properties:
                  currentStateSummary:
                    type: string
                  lastObservedDriverStatus:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  lastTransitionTime:
                    type: string
                  message:
                    type: string
                type: object
              previousAttemptSummary:
                properties:
                  attemptInfo:
                    properties:
                      failureRestartCounter:
                        type: integer
                      id:
                        type: integer
                      restartCounter:
                        type: integer
                      schedulingFailureRestartCounter:
                        type: integer
                    type: object
                  stateTransitionHistory:
                    additionalProperties:
                      properties:
                        currentStateSummary:
                          type: string
                        lastObservedDriverStatus:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        lastTransitionTime:
                          type: string
                        message:
                          type: string
                      type: object
                    type: object
                type: object
              stateTransitionHistory:
                additionalProperties:
                  properties:
                    currentStateSummary:
                      type: string
                    lastObservedDriverStatus:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    lastTransitionTime:
                      type: string
                    message:
                      type: string
                  type: object
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.currentState.currentStateSummary
      name: Current State
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: A standalone Spark cluster, with one master and its workers.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            properties:
              clusterTolerations:
                properties:
                  instanceConfig:
                    properties:
                      initWorkers:
                        type: integer
                      maxWorkers:
                        type: integer
                      minWorkers:
                        type: integer
                    required:
                    - initWorkers
                    - minWorkers
                    - maxWorkers
                    type: object
                required:
                - instanceConfig
                type: object
              masterSpec:
                properties:
                  serviceMetadata:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  serviceSpec:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  statefulSetMetadata:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  statefulSetSpec:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              runtimeVersions:
                properties:
                  jdkVersion:
                    type: string
                  scalaVersion:
                    type: string
                  sparkVersion:
                    type: string
                required:
                - sparkVersion
                type: object
              sparkConf:
                additionalProperties:
                  type: string
                type: object
              workerSpec:
                properties:
                  horizontalPodAutoscalerSpec:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  serviceMetadata:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  serviceSpec:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  statefulSetMetadata:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  statefulSetSpec:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
            required:
            - runtimeVersions
            - clusterTolerations
            type: object
          status:
            properties:
              currentAttemptSummary:
                properties:
                  attemptInfo:
                    properties:
                      failureRestartCounter:
                        type: integer
                      id:
                        type: integer
                      restartCounter:
                        type: integer
                      schedulingFailureRestartCounter:
                        type: integer
                    type: object
                  stateTransitionHistory:
                    additionalProperties:
                      properties:
                        currentStateSummary:
                          type: string
                        lastObservedDriverStatus:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        lastTransitionTime:
                          type: string
                        message:
                          type: string
                      type: object
                    type: object
                type: object
              currentState:
                properties:
                  currentStateSummary:
                    type: string
                  lastObservedDriverStatus:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  lastTransitionTime:
                    type: string
                  message:
                    type: string
                type: object
              previousAttemptSummary:
                properties:
                  attemptInfo:
                    properties:
                      failureRestartCounter:
                        type: integer
                      id:
                        type: integer
                      restartCounter:
                        type: integer
                      schedulingFailureRestartCounter:
                        type: integer
                    type: object
                  stateTransitionHistory:
                    additionalProperties:
                      properties:
                        currentStateSummary:
                          type: string
                        lastObservedDriverStatus:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        lastTransitionTime:
                          type: string
                        message:
                          type: string
                      type: object
                    type: object
                type: object
              stateTransitionHistory:
                additionalProperties:
                  properties:
                    currentStateSummary:
                      type: string
                    lastObservedDriverStatus:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    lastTransitionTime:
                      type: string
                    message:
                      type: string
                  type: object
                type: object
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
