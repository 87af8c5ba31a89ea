# The two kinds of spark.apache.org, as one List so that they can share their parts.
#
# They take what Apache's CRDs take. Kubernetes' own types are left open here; they are checked when a child is made.
apiVersion: v1
kind: List
items:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: sparkapplications.spark.apache.org
    spec:
      group: spark.apache.org
      scope: Namespaced
      names: {kind: SparkApplication, plural: sparkapplications, singular: sparkapplication, shortNames: [sparkapp]}
      versions:
        - &application
          name: v1
          served: true
          storage: true
          subresources: {status: {}}
          additionalPrinterColumns: &columns
            - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
            - {name: Current State, type: string, jsonPath: .status.currentState.currentStateSummary}
          schema:
            openAPIV3Schema:
              type: object
              description: A Spark job or server, run by a driver pod.
              properties:
                apiVersion: &text {type: string}
                kind: *text
                metadata: {type: object}
                spec:
                  type: object
                  required: [runtimeVersions]
                  properties:
                    runtimeVersions: &versions
                      type: object
                      required: [sparkVersion]
                      properties: {sparkVersion: *text, scalaVersion: *text, jdkVersion: *text}
                    sparkConf: &texts {type: object, additionalProperties: *text}
                    deploymentMode: {type: string, enum: [ClusterMode, ClientMode]}
                    mainClass: *text
                    jars: &files {type: string, description: "URIs, with commas between them. The first is the main file."}
                    pyFiles: *files
                    sparkRFiles: *files
                    files: {type: string, description: "URIs, with commas between them. The default of spark.files."}
                    driverArgs: {type: array, items: *text}
                    proxyUser: *text
                    driverSpec: &role
                      type: object
                      properties:
                        podTemplateSpec: &open {type: object, x-kubernetes-preserve-unknown-fields: true}
                    executorSpec: *role
                    configMapSpecs:
                      type: array
                      items:
                        type: object
                        required: [name]
                        properties: {name: *text, labels: *texts, annotations: *texts, data: *texts}
                    driverServiceIngressList:
                      type: array
                      items:
                        type: object
                        required: [serviceMetadata, serviceSpec, ingressMetadata]
                        properties: {serviceMetadata: *open, serviceSpec: *open, ingressMetadata: *open, ingressSpec: *open}
                    driverHttpRouteList:
                      type: array
                      items:
                        type: object
                        required: [serviceMetadata, serviceSpec, httpRouteMetadata]
                        properties: {serviceMetadata: *open, serviceSpec: *open, httpRouteMetadata: *open, httpRouteSpec: *open}
                    driverGrpcRouteList:
                      type: array
                      items:
                        type: object
                        required: [serviceMetadata, serviceSpec, grpcRouteMetadata]
                        properties: {serviceMetadata: *open, serviceSpec: *open, grpcRouteMetadata: *open, grpcRouteSpec: *open}
                    applicationTolerations:
                      type: object
                      properties:
                        restartConfig:
                          type: object
                          properties:
                            restartPolicy: {type: string, enum: [Never, Always, OnFailure, OnInfrastructureFailure]}
                            maxRestartAttempts: &number {type: integer}
                            maxRestartOnFailure: *number
                            maxRestartOnSchedulingFailure: *number
                            restartBackoffMillis: *number
                            restartBackoffMillisForFailure: *number
                            restartBackoffMillisForSchedulingFailure: *number
                            restartCounterResetMillis: &never {type: integer, default: -1}
                        applicationTimeoutConfig:
                          type: object
                          properties:
                            driverStartTimeoutMillis: *number
                            driverReadyTimeoutMillis: *number
                            executorStartTimeoutMillis: *number
                            forceTerminationGracePeriodMillis: *number
                            terminationRequeuePeriodMillis: *number
                        instanceConfig:
                          type: object
                          properties: {initExecutors: *number, minExecutors: *number, maxExecutors: *number}
                        resourceRetainPolicy: {type: string, enum: [Never, Always, OnFailure]}
                        resourceRetainDurationMillis: *never
                        ttlAfterStopMillis: *never
                status: &status
                  type: object
                  properties:
                    currentState: &state
                      type: object
                      properties:
                        currentStateSummary: *text
                        lastTransitionTime: *text
                        message: *text
                        lastObservedDriverStatus: *open
                    stateTransitionHistory: &history {type: object, additionalProperties: *state}
                    currentAttemptSummary: &attempt
                      type: object
                      properties:
                        attemptInfo:
                          type: object
                          properties:
                            id: *number
                            restartCounter: *number
                            failureRestartCounter: *number
                            schedulingFailureRestartCounter: *number
                        stateTransitionHistory: *history
                    previousAttemptSummary: *attempt
        - {<<: *application, name: v1beta1, storage: false}

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: sparkclusters.spark.apache.org
    spec:
      group: spark.apache.org
      scope: Namespaced
      names: {kind: SparkCluster, plural: sparkclusters, singular: sparkcluster, shortNames: [sparkcluster]}
      versions:
        - &cluster
          name: v1
          served: true
          storage: true
          subresources: {status: {}}
          additionalPrinterColumns: *columns
          schema:
            openAPIV3Schema:
              type: object
              description: A standalone Spark cluster, with one master and its workers.
              properties:
                apiVersion: *text
                kind: *text
                metadata: {type: object}
                spec:
                  type: object
                  required: [runtimeVersions, clusterTolerations]
                  properties:
                    runtimeVersions: *versions
                    sparkConf: *texts
                    clusterTolerations:
                      type: object
                      required: [instanceConfig]
                      properties:
                        instanceConfig:
                          type: object
                          required: [initWorkers, minWorkers, maxWorkers]
                          properties: {initWorkers: *number, minWorkers: *number, maxWorkers: *number}
                    masterSpec:
                      type: object
                      properties: &member
                        statefulSetMetadata: *open
                        statefulSetSpec: *open
                        serviceMetadata: *open
                        serviceSpec: *open
                    workerSpec:
                      type: object
                      properties: {<<: *member, horizontalPodAutoscalerSpec: *open}
                status: *status
        - {<<: *cluster, name: v1beta1, storage: false}
