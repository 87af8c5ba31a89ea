name: the driver, its Services and the executors carry the namespace's cost labels
settings:
  policies:
    cost-labels:
      {mode: enforce, namespaces: [], namespaceSelector: "", percent: 100,
       params: {labels: [team, cost-center]}}
given:
  - {apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {team: risk, cost-center: "4711", tier: gold}}}
  - file: objects/pi.yaml
steps:
  - expect: Pod/pi-driver
    has: {metadata: {labels: {team: risk, cost-center: "4711", tier: null}}}
  - expect: Service/pi-ui-svc
    has: {metadata: {labels: {team: risk}}}
  - expect: ConfigMap/*-podspec-conf-map
    has: {data: {podspec-configmap-key: {$yaml: {metadata: {labels: {team: risk, cost-center: "4711"}}}}}}
---
name: a job cannot bill another team
settings:
  policies:
    cost-labels:
      {mode: enforce, namespaces: [], namespaceSelector: "", percent: 100,
       params: {labels: [team, cost-center]}}
given:
  - {apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {team: risk}}}
  - file: objects/pi.yaml
    with:
      metadata: {labels: {team: sales}}
      spec: {driver: {labels: {team: sales}}, executor: {labels: {team: sales}}}
steps:
  - expect: Pod/pi-driver
    has: {metadata: {labels: {team: risk}}}
  - expect: Service/*-driver-svc
    has: {spec: {selector: {team: null, spark-role: driver}}}
  - expect: ConfigMap/spark-drv-*
    has: {data: {spark.properties: {$properties: {spark.kubernetes.executor.label.team: null}}}}
---
name: nor can a job of the Apache pack, whose Services still find its driver
settings:
  policies:
    cost-labels:
      {mode: enforce, namespaces: [], namespaceSelector: "", percent: 100,
       params: {labels: [team, cost-center]}}
given:
  - {apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {team: risk}}}
  - apiVersion: spark.apache.org/v1
    kind: SparkApplication
    metadata: {name: pi}
    spec:
      runtimeVersions: {sparkVersion: "4.0.1"}
      pyFiles: local:///pi.py
      sparkConf:
        spark.kubernetes.container.image: docker.io/apache/spark:4.0.1
        spark.kubernetes.driver.label.team: sales
        spark.kubernetes.executor.label.team: sales
      driverServiceIngressList:
        - {serviceMetadata: {name: ui}, serviceSpec: {ports: [{port: 4040}]}, ingressMetadata: {name: ui}}
steps:
  - expect: Pod/pi-0-driver
    has: {metadata: {labels: {team: risk}}}
  - {expect: Service, count: 2, has: {spec: {selector: {team: null, spark-role: driver}}}}
  - expect: ConfigMap/pi-0-spark-drv-conf-map
    has: {data: {spark.properties: {$properties: {spark.kubernetes.executor.label.team: null}}}}
  - events: []
