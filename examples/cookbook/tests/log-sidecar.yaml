name: the driver and the executors share their log folder with a native sidecar
given:
  - file: objects/pi.yaml
steps:
  - expect: Pod/pi-driver
    has: &shipped
      spec:
        initContainers: [{name: log-shipper, restartPolicy: Always, volumeMounts: [{name: spark-logs, readOnly: true}]}]
        containers: [{volumeMounts: {$includes: [{name: spark-logs, mountPath: /var/log/spark}]}}]
        volumes: {$includes: [{name: spark-logs}]}
  - expect: ConfigMap/*-podspec-conf-map
    has: {data: {podspec-configmap-key: {$yaml: *shipped}}}
