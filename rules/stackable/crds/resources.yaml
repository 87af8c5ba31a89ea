# For clusters without Stackable's own CRDs. One List, so that the kinds can share their schemas.
# Defaults are the rules' business, and the rules check the Kubernetes types that are left open here.
apiVersion: v1
kind: List
items:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: s3connections.s3.stackable.tech}
    spec:
      group: s3.stackable.tech
      scope: Namespaced
      names: {kind: S3Connection, plural: s3connections, singular: s3connection}
      versions:
        - name: v1alpha1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              required: [spec]
              properties:
                spec: &connection
                  type: object
                  properties:
                    host: {type: string}
                    port: &count {type: integer, minimum: 0, maximum: 65535}
                    accessStyle: {type: string, enum: [Path, VirtualHosted]}
                    region: {type: object, properties: {name: {type: string}}}
                    credentials:
                      type: object
                      required: [secretClass]
                      properties:
                        secretClass: {type: string}
                        scope:
                          type: object
                          properties:
                            pod: {type: boolean}
                            node: {type: boolean}
                            services: &texts {type: array, items: {type: string}}
                            listenerVolumes: *texts
                    tls:
                      type: object
                      required: [verification]
                      properties:
                        verification:
                          type: object
                          oneOf: [{required: [none]}, {required: [server]}]
                          properties:
                            none: {type: object}
                            server:
                              type: object
                              required: [caCert]
                              properties:
                                caCert:
                                  type: object
                                  oneOf: [{required: [webPki]}, {required: [secretClass]}]
                                  properties: {webPki: {type: object}, secretClass: {type: string}}

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: s3buckets.s3.stackable.tech}
    spec:
      group: s3.stackable.tech
      scope: Namespaced
      names: {kind: S3Bucket, plural: s3buckets, singular: s3bucket}
      versions:
        - name: v1alpha1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              required: [spec]
              properties:
                spec: &bucket
                  type: object
                  properties:
                    bucketName: {type: string}
                    connection: &some-connection
                      type: object
                      oneOf: &inline-or-reference [{required: [inline]}, {required: [reference]}]
                      properties: {inline: *connection, reference: {type: string}}

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: sparkconnectservers.spark.stackable.tech}
    spec:
      group: spark.stackable.tech
      scope: Namespaced
      names: {kind: SparkConnectServer, plural: sparkconnectservers, singular: sparkconnectserver, shortNames: [sparkconnect]}
      versions:
        - name: v1alpha1
          served: true
          storage: true
          subresources: {status: {}}
          additionalPrinterColumns:
            - {name: Available, type: string, jsonPath: '.status.conditions[?(@.type=="Available")].status'}
            - &age {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
          schema:
            openAPIV3Schema:
              type: object
              required: [spec]
              properties:
                spec:
                  type: object
                  required: [image]
                  properties:
                    image: &image
                      type: object
                      properties: &image-fields
                        productVersion: {type: string}
                        custom: {type: string}
                        repo: {type: string}
                        stackableVersion: {type: string}
                        pullPolicy: &pull-policy {type: string, enum: [Always, IfNotPresent, Never]}
                        pullSecrets: &pull-secrets
                          type: array
                          items: {type: object, properties: {name: {type: string}}}
                    args: *texts
                    vectorAggregatorConfigMapName: {type: string}
                    objectOverrides: &open-list
                      type: array
                      items: &open {type: object, x-kubernetes-preserve-unknown-fields: true}
                    clusterOperation:
                      type: object
                      properties: {stopped: {type: boolean}, reconciliationPaused: {type: boolean}}
                    connectors:
                      type: object
                      properties:
                        s3connection: *some-connection
                        s3buckets:
                          type: array
                          items: &some-bucket
                            type: object
                            oneOf: *inline-or-reference
                            properties: {inline: *bucket, reference: {type: string}}
                    executor:
                      type: object
                      properties: &role
                        envOverrides: &text-map {type: object, additionalProperties: {type: string}}
                        cliOverrides: *text-map
                        podOverrides: *open
                        jvmArgumentOverrides:
                          type: object
                          properties: {add: *texts, remove: *texts, removeRegex: *texts}
                        configOverrides:
                          type: object
                          properties: {spark-defaults.conf: *text-map, metrics.properties: *text-map, security.properties: *text-map}
                        config:
                          type: object
                          properties: &config
                            requestedSecretLifetime: {type: string}
                            resources: &resources
                              type: object
                              properties:
                                cpu:
                                  type: object
                                  properties:
                                    min: &quantity {x-kubernetes-int-or-string: true}
                                    max: *quantity
                                memory: {type: object, properties: {limit: *quantity, runtimeLimits: {type: object}}}
                                storage: {type: object}
                            affinity: &affinity
                              type: object
                              properties: {nodeAffinity: *open, podAffinity: *open, podAntiAffinity: *open, nodeSelector: *text-map}
                            logging: &logging
                              type: object
                              properties:
                                enableVectorAgent: {type: boolean}
                                containers:
                                  type: object
                                  additionalProperties:
                                    type: object
                                    properties:
                                      custom: {type: object, properties: {configMap: {type: string}}}
                                      console: &level
                                        type: object
                                        properties:
                                          level: {type: string, enum: [TRACE, DEBUG, INFO, WARN, ERROR, FATAL, NONE]}
                                      file: *level
                                      loggers: {type: object, additionalProperties: *level}
                    server:
                      type: object
                      properties:
                        <<: *role
                        config:
                          type: object
                          properties: {requestedSecretLifetime: {type: string}, resources: *resources, logging: *logging}
                        roleConfig: {type: object, properties: {listenerClass: {type: string}}}
                status:
                  type: object
                  properties:
                    conditions:
                      type: array
                      items:
                        type: object
                        required: [type, status]
                        properties:
                          type: {type: string}
                          status: {type: string, enum: ["True", "False", Unknown]}
                          reason: {type: string}
                          message: {type: string}
                          lastTransitionTime: {type: string, format: date-time}

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: sparkhistoryservers.spark.stackable.tech}
    spec:
      group: spark.stackable.tech
      scope: Namespaced
      names: {kind: SparkHistoryServer, plural: sparkhistoryservers, singular: sparkhistoryserver, shortNames: [sparkhistory, shs]}
      versions:
        - name: v1alpha1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              required: [spec]
              properties:
                spec:
                  type: object
                  required: [image, logFileDirectory, nodes]
                  properties:
                    image: *image
                    sparkConf: *text-map
                    vectorAggregatorConfigMapName: {type: string}
                    objectOverrides: *open-list
                    logFileDirectory: &log-directory
                      type: object
                      oneOf: [{required: [s3]}, {required: [customLogDirectory]}]
                      properties:
                        customLogDirectory: {type: string}
                        s3:
                          type: object
                          required: [bucket, prefix]
                          properties: {bucket: *some-bucket, prefix: {type: string}}
                    nodes:
                      type: object
                      required: [roleGroups]
                      properties:
                        <<: *role
                        configOverrides: &history-files
                          type: object
                          properties: {spark-defaults.conf: *text-map, spark-env.sh: *text-map, security.properties: *text-map}
                        config: &history-config
                          type: object
                          properties: {<<: *config, cleaner: {type: boolean}}
                        roleConfig:
                          type: object
                          properties:
                            listenerClass: {type: string}
                            podDisruptionBudget: {type: object, properties: {enabled: {type: boolean}, maxUnavailable: *count}}
                        roleGroups:
                          type: object
                          additionalProperties:
                            type: object
                            properties: {<<: *role, configOverrides: *history-files, config: *history-config, replicas: *count}

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: sparkapptemplates.spark.stackable.tech}
    spec:
      group: spark.stackable.tech
      scope: Cluster
      names: {kind: SparkApplicationTemplate, plural: sparkapptemplates, singular: sparkapplicationtemplate, shortNames: [sparkapptemplate]}
      versions:
        - name: v1alpha1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              required: [spec]
              properties:
                spec:
                  type: object
                  properties: &application
                    sparkImage: *image
                    image: {type: string}
                    mode: {type: string, enum: [cluster, client]}
                    mainApplicationFile: {type: string}
                    mainClass: {type: string}
                    args: *texts
                    sparkConf: *text-map
                    env: *open-list
                    volumes: *open-list
                    deps:
                      type: object
                      properties: {requirements: *texts, packages: *texts, repositories: *texts, excludePackages: *texts}
                    s3connection: *some-connection
                    logFileDirectory: *log-directory
                    vectorAggregatorConfigMapName: {type: string}
                    driver:
                      type: object
                      properties: &application-role
                        <<: *role
                        configOverrides:
                          type: object
                          properties: {spark-env.sh: *text-map, security.properties: *text-map}
                        config:
                          type: object
                          properties: {<<: *config, volumeMounts: *open-list}
                    executor:
                      type: object
                      properties: {<<: *application-role, replicas: *count}
                    job:
                      type: object
                      properties:
                        <<: *application-role
                        config:
                          type: object
                          properties:
                            requestedSecretLifetime: {type: string}
                            resources: *resources
                            affinity: *affinity
                            volumeMounts: *open-list
                            retryOnFailureCount: *count

  # Today's fields, plus those of 2022. The rule refuses a mixture.
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: sparkapplications.spark.stackable.tech}
    spec:
      group: spark.stackable.tech
      scope: Namespaced
      # Kubeflow's kind of the same name has the short name sparkapp.
      names: {kind: SparkApplication, plural: sparkapplications, singular: sparkapplication}
      versions:
        - name: v1alpha1
          served: true
          storage: true
          subresources: {status: {}}
          additionalPrinterColumns:
            - {name: Phase, type: string, jsonPath: .status.phase}
            - *age
          schema:
            openAPIV3Schema:
              type: object
              required: [spec]
              properties:
                spec:
                  type: object
                  properties:
                    <<: *application
                    # An object today, text in 2022.
                    sparkImage: {x-kubernetes-preserve-unknown-fields: true, properties: *image-fields}
                    sparkImagePullPolicy: *pull-policy
                    sparkImagePullSecrets: *pull-secrets
                    version: {type: string}
                    s3bucket: *some-bucket
                    stopped: {type: boolean}
                    config: *open
                    configOverrides: *open
                    envOverrides: *text-map
                    cliOverrides: *text-map
                    driver:
                      type: object
                      properties:
                        <<: *application-role
                        cores: *count
                        coreLimit: {type: string}
                        memory: {type: string}
                        nodeSelector: *text-map
                        volumeMounts: *open-list
                    executor:
                      type: object
                      properties:
                        <<: *application-role
                        replicas: *count
                        instances: *count
                        cores: *count
                        memory: {type: string}
                        nodeSelector: *text-map
                        volumeMounts: *open-list
                status:
                  type: object
                  required: [phase]
                  properties:
                    phase: {type: string}
                    resolvedTemplateRef:
                      type: array
                      items: {type: object, required: [name], properties: {name: {type: string}, uid: {type: string}}}
