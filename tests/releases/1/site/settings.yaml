kubeflow:
  driverPodCreationGracePeriod: 30s
  driverPodDisruptionBudget: {enable: true}
  uiIngress: {enable: true, urlFormat: "{{$appName}}.spark.example", ingressClassName: internal}
  submitter: {timeoutSeconds: 900}
stackable:
  enabled: true
  platform: plain
notebook:
  image: registry.example/notebook:7
