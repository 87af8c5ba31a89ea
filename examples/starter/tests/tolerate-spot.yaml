name: executors tolerate spot nodes, and the driver does not
given:
  - file: objects/pi.yaml
steps:
  # Spark makes the executors itself, from the pod template in this ConfigMap.
  - expect: ConfigMap/*-podspec-conf-map
    has: {data: {podspec-configmap-key: {$yaml: {spec: {tolerations: {$includes: [{key: spot}]}}}}}}
  - expect: Pod/pi-driver
    has: {spec: {tolerations: {$not: {$includes: [{key: spot}]}}}}
