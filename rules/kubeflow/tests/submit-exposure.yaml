name: a UI under a path gets a rewriting Ingress, and conf that agrees with it
settings:
  kubeflow:
    uiIngress:
      enable: true
      urlFormat: "https://spark.example.com/{{ $appNamespace }}/{{$appName}}/{{$appId}}"
      ingressClassName: nginx
      annotations: {site: default}
      tls: [{secretName: site}]
given:
  - file: objects/minimal.yaml
    with: {spec: {sparkConf: {spark.ui.port: "4041"}}}
steps:
  - expect: Service/pi-ui-svc
    has:
      spec:
        type: ClusterIP
        selector: {$exactly: {sparkoperator.k8s.io/app-name: pi, spark-role: driver}}
        ports: [{port: 4041, targetPort: 4041}]
  - expect: Ingress/pi-ui-ingress
    has:
      metadata: {annotations: {site: default, nginx.ingress.kubernetes.io/rewrite-target: /$2}}
      spec:
        ingressClassName: nginx
        tls: [{secretName: site}]
        rules:
          - host: spark.example.com
            http:
              paths:
                - path: {$contains: [/default/pi/, {$from: Pod/pi-driver, path: metadata.labels.spark-app-selector}, "(/|$)(.*)"]}
                  backend: {service: {name: pi-ui-svc, port: {number: 4041}}}
  - expect: ConfigMap/spark-drv-*
    has:
      data:
        spark.properties:
          $properties:
            spark.ui.proxyBase: {$contains: [/default/pi/, {$from: Pod/pi-driver, path: metadata.labels.spark-app-selector}]}
            spark.ui.proxyRedirectUri: /
  - expect: SparkApplication/pi
    has:
      status:
        driverInfo:
          webUIServiceName: pi-ui-svc
          webUIPort: 4041
          webUIIngressName: pi-ui-ingress
          webUIIngressAddress: {$matches: "^https://spark.example.com/default/pi/spark-[0-9a-f]{32}$"}
---
name: an application's UI options replace the site's
settings:
  kubeflow:
    uiIngress: {enable: true, urlFormat: "{{$appName}}.example.com:8443", annotations: {site: default}, tls: [{secretName: site}]}
given:
  - file: objects/minimal.yaml
    with:
      spec:
        sparkUIOptions:
          servicePort: 80
          servicePortName: http
          serviceType: NodePort
          ingressAnnotations: {own: "yes"}
          ingressTLS: [{secretName: own}]
steps:
  - expect: Service/pi-ui-svc
    has: {spec: {type: NodePort, ports: [{name: http, port: 80, targetPort: 4040}]}}
  - expect: Ingress/pi-ui-ingress
    has:
      metadata: {annotations: {own: "yes", site: null, nginx.ingress.kubernetes.io/rewrite-target: null}}
      spec: {tls: [{secretName: own}], rules: [{host: pi.example.com}]}
  - expect: ConfigMap/spark-drv-*
    has: {data: {spark.properties: {$properties: {spark.ui.proxyBase: null}}}}
---
name: driver ports are exposed even with the UI Service off
settings: {kubeflow: {uiService: {enable: false}}}
given:
  - file: objects/minimal.yaml
    with:
      spec:
        driverIngressOptions: [{servicePort: 8080, servicePortName: "", ingressURLFormat: "{{$appName}}.example.com/"}]
steps:
  - {expect: Service/pi-ui-svc, count: 0}
  - expect: Service/pi-driver-8080
    has: {spec: {ports: [{name: driver-ing-8080, port: 8080, targetPort: 8080}]}}
  - expect: Ingress/pi-ing-8080
    has: {spec: {rules: [{host: pi.example.com, http: {paths: [{path: /, backend: {service: {name: pi-driver-8080}}}]}}]}}
---
name: a refused UI Service does not hold up the run
before:
  - {refuse: Service/pi-ui-svc, message: exceeded quota}
given:
  - file: objects/minimal.yaml
steps:
  - {pod: pi-driver, phase: Running}
  - expect: SparkApplication/pi
    has: {status: {applicationState: {state: RUNNING}, driverInfo: {webUIServiceName: null}}}
  - events: {$includes: [{type: Warning, message: {$contains: exceeded quota}}]}
---
name: a live run's UI Service and disruption budget come back when deleted
settings: {kubeflow: {driverPodDisruptionBudget: {enable: true}}}
given:
  - file: objects/minimal.yaml
    with: {spec: {driverPodDisruptionBudget: true}}
steps:
  - {pod: pi-driver, phase: Running}
  - delete: Service/pi-ui-svc
  - delete: PodDisruptionBudget/pi-driver
  - {expect: Service/pi-ui-svc, count: 1}
  - expect: PodDisruptionBudget/pi-driver
    has: {spec: {minAvailable: 1, selector: {matchLabels: {sparkoperator.k8s.io/app-name: pi, spark-role: driver}}}}
