name: the conf has Apache's defaults, and the user's values win over them
given:
  - file: objects/app.yaml
    with:
      spec:
        jars: local:///main.jar, s3a://libs/extra.jar
        files: s3a://data/lookup.csv
        driverArgs: ["$(HOME) a\nb", ""]
        sparkConf: {spark.authenticate: "false", spark.app.name: Nightly  Report, spark.sql.x: "{{SPARK_VERSION}}"}
steps:
  - expect: ConfigMap/pi-0-spark-drv-conf-map
    has:
      data:
        spark.properties:
          $properties:
            spark.app.id: pi-0
            spark.app.name: Nightly  Report
            spark.authenticate: "false"
            spark.io.encryption.enabled: "true"
            spark.kubernetes.executor.deleteOnTermination: "false"
            spark.kubernetes.executor.label.spark.operator/spark-app-name: pi
            spark.kubernetes.executor.podTemplateFile: null
            spark.jars: local:///main.jar,s3a://libs/extra.jar
            spark.files: s3a://data/lookup.csv
            spark.sql.x: "{{SPARK_VERSION}}"
  - expect: Pod/pi-0-driver
    has:
      metadata: {labels: {spark-app-name: nightly-report}}
      spec: {containers: [{args: {$includes: [local:///main.jar, "$(HOME) a\nb", ""]}}]}
  - events: []
---
name: a job for a standalone cluster is not made to authenticate, unless it has a secret
given:
  - {file: objects/app.yaml, with: {spec: {sparkConf: {spark.master: "spark://qa-master-svc:7077"}}}}
  - file: objects/app.yaml
    with: {metadata: {name: safe}, spec: {sparkConf: {spark.master: "spark://qa-master-svc:7077", spark.authenticate.secret: s}}}
steps:
  - {expect: ConfigMap/pi-0-*, has: {data: {spark.properties: {$properties: {spark.authenticate: null}}}}}
  - {expect: ConfigMap/safe-0-*, has: {data: {spark.properties: {$properties: {spark.authenticate: "true"}}}}}
---
name: a script's other files are its libraries
given:
  - file: objects/app.yaml
    with: {spec: {mainClass: org.apache.spark.deploy.PythonRunner, pyFiles: "local:///job.py,local:///lib.zip"}}
  - file: objects/app.yaml
    with: {metadata: {name: r}, spec: {mainClass: null, jars: null, sparkRFiles: "local:///job.R,local:///lib.R"}}
steps:
  - {expect: Pod/pi-0-driver, has: {spec: {containers: [{args: {$includes: [local:///job.py]}}]}}}
  - expect: ConfigMap/pi-0-spark-drv-conf-map
    has:
      data:
        spark.properties:
          $properties: {spark.submit.pyFiles: local:///lib.zip, spark.jars: {$contains: spark-examples.jar}}
  - expect: ConfigMap/r-0-spark-drv-conf-map
    has: {data: {spark.properties: {$properties: {spark.kubernetes.resource.type: r, spark.files: local:///lib.R}}}}
---
name: a Connect server runs from the image, with its port in the Service
given:
  - file: objects/app.yaml
    with: {spec: {jars: null, mainClass: org.apache.spark.sql.connect.service.SparkConnectServer}}
steps:
  - {expect: Pod/pi-0-driver, has: {spec: {containers: [{args: {$includes: [spark-internal]}}]}}}
  - {expect: Service/pi-0-driver-svc, has: {spec: {ports: {$includes: [{name: spark-connect, port: 15002}]}}}}
---
name: a long name is hashed as Apache's operator does, and a name with a dot gets a valid Service
given:
  - {file: objects/app.yaml, with: {metadata: {name: a-very-long-name-that-leaves-no-room-for-an-executor}}}
  - {file: objects/app.yaml, with: {metadata: {name: team.etl.daily-aggregation-of-customer-orders-v2}}}
steps:
  - {expect: Pod/a-very-lo-3k7mx67jiy4ucibr0zlh0rojo1jo8hnrydc4-driver, count: 1}
  - {expect: Pod/team.etl-*-driver, count: 1}
  - {expect: Service/spark-*-driver-svc, count: 1}
---
name: ConfigMaps, an Ingress and routes come with the driver, and go with it
given:
  - file: objects/app.yaml
    with:
      spec:
        configMapSpecs: [{name: log4j, labels: {team: a}, data: {log4j2.properties: "rootLogger.level = warn"}}]
        driverServiceIngressList:
          - serviceMetadata: &ui {name: ui}
            serviceSpec: &ports {ports: [{port: 80, targetPort: 4040}]}
            ingressMetadata: {name: ui, annotations: {a: b}}
            ingressSpec: {ingressClassName: nginx}
        driverHttpRouteList:
          - {serviceMetadata: *ui, serviceSpec: *ports, httpRouteMetadata: *ui, httpRouteSpec: {parentRefs: [{name: gate}]}}
        driverGrpcRouteList:
          - serviceMetadata: {name: connect}
            serviceSpec: {selector: {mine: "yes"}, ports: [{port: 15002}]}
            grpcRouteMetadata: {name: connect}
            grpcRouteSpec: {parentRefs: [{name: gate}]}
steps:
  - {expect: ConfigMap/log4j, has: {metadata: {labels: {team: a, spark-app-selector: pi-0}}}}
  - {expect: Service/ui, has: {spec: {selector: {spark-app-selector: pi-0, spark-role: driver}}}}
  - {expect: Service/connect, has: {spec: {selector: {$exactly: {mine: "yes"}}}}}
  - expect: Ingress/ui
    has:
      metadata: {annotations: {a: b}}
      spec: {ingressClassName: nginx, rules: [{http: {paths: [{backend: {service: {name: ui, port: {number: 80}}}}]}}]}
  - {expect: HTTPRoute/ui, has: {spec: {parentRefs: [{name: gate}], rules: [{backendRefs: [{name: ui, port: 80}]}]}}}
  - {expect: GRPCRoute/connect, has: {spec: {rules: [{backendRefs: [{name: connect, port: 15002}]}]}}}
  - events: []
  - {pod: pi-0-driver, phase: Succeeded}
  - {expect: Service, count: 0}
  - {expect: Ingress, count: 0}
  - {expect: HTTPRoute, count: 0}
  - {expect: GRPCRoute, count: 0}
---
name: a ConfigMap of someone else's is neither used nor taken
given:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: theirs}}
  - {file: objects/app.yaml, with: {spec: {configMapSpecs: [{name: settings, data: {a: ours}}]}}}
steps:
  - expect: SparkApplication/pi
    has:
      status:
        currentState:
          currentStateSummary: ResourceReleased
          message: {$contains: [SchedulingFailure, settings already exists]}
  - {expect: ConfigMap, has: {data: {a: theirs}}}
  - {expect: Pod, created: 0}
---
name: the executors' template is mounted in the driver
given:
  - {file: objects/app.yaml, with: {spec: {executorSpec: {podTemplateSpec: {spec: {priorityClassName: low}}}}}}
steps:
  - expect: ConfigMap/pi-0-driver-podspec-conf-map
    has: {data: {podspec-configmap-key: {$yaml: {spec: {priorityClassName: low}}}}}
  - {expect: Pod/pi-0-driver, has: {spec: {volumes: {$includes: [{configMap: {name: pi-0-driver-podspec-conf-map}}]}}}}
---
name: a bad value names its field, and creates nothing
given:
  - {file: objects/app.yaml, with: {spec: {sparkConf: {spark.executor.memory: 2Gi}}}}
steps:
  - expect: SparkApplication/pi
    has:
      status:
        stateTransitionHistory:
          "0": {currentStateSummary: Submitted}
          "1": {currentStateSummary: SchedulingFailure}
          "2": {currentStateSummary: ResourceReleased}
          "3": null
  - expect: SparkApplication/pi
    has:
      status:
        currentState:
          currentStateSummary: ResourceReleased
          message: {$contains: 'spec.sparkConf["spark.executor.memory"]: "2Gi" is not a Spark size; write "2g"'}
  - expect: SparkApplication/pi
    has: {metadata: {annotations: {firesteel.dev/attempts: {$yaml: {attempts: [{cause: Refused}]}}}}}
  - {expect: Service, created: 0}
  - {expect: Pod, created: 0}
---
name: client mode fails once
given: [{file: objects/app.yaml, with: {spec: {deploymentMode: ClientMode}}}]
steps:
  - expect: SparkApplication/pi
    has:
      status:
        stateTransitionHistory:
          "0": {currentStateSummary: Submitted}
          "1": {currentStateSummary: Failed}
          "2": {currentStateSummary: ResourceReleased}
          "3": null
  - expect: SparkApplication/pi
    has: {status: {currentState: {currentStateSummary: ResourceReleased, message: {$contains: spec.deploymentMode}}}}
  - expect: SparkApplication/pi
    has: {metadata: {annotations: {firesteel.dev/attempts: {$yaml: {attempts: [{cause: Refused}]}}}}}
