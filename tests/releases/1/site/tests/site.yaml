name: the policies, the copied template and the settings all reach a job
given: [{file: objects/pi.yaml}]
steps:
  - expect: Pod/pi-driver
    has:
      metadata:
        labels:
          example.com/site: north
          sparkoperator.k8s.io/submission-id: {$from: SparkApplication/pi, path: status.submissionID}
  - expect: ConfigMap/*-podspec-conf-map
    has: {data: {podspec-configmap-key: {$yaml: {metadata: {labels: {example.com/site: north}}}}}}
  - expect: ConfigMap/spark-drv-*
    has: {data: {spark.properties: {$properties: {spark.executor.memory: 512m}}}}
  - {expect: Service/pi-ui-svc, has: {spec: {sessionAffinity: ClientIP, ports: [{port: 4040}]}}}
  - {expect: Ingress/pi-ui-ingress, has: {spec: {ingressClassName: internal, rules: [{host: pi.spark.example}]}}}
---
name: an executor over the cap is refused
given: [{file: objects/pi.yaml, with: {spec: {executor: {memory: 17g}}}}]
steps:
  - expect: SparkApplication/pi
    has: {status: {applicationState: {state: FAILED, errorMessage: {$contains: "17g is over this site's cap"}}}}
  - {expect: Pod, created: 0}
---
name: the copied module retries any failure but exit code 64
given:
  - file: objects/pi.yaml
    with: {spec: {restartPolicy: {type: OnFailure, onFailureRetries: 5, onFailureRetryInterval: 10}}}
steps:
  - {pod: pi-driver, phase: Failed, exitCode: 1}
  - advance: 11s
  - {expect: SparkApplication/pi, has: {status: {applicationState: {state: SUBMITTED}, executionAttempts: 2}}}
  - {pod: pi-driver, phase: Failed, exitCode: 64}
  - advance: 1m
  - {expect: SparkApplication/pi, has: {status: {applicationState: {state: FAILED}, executionAttempts: 2}}}
  - {expect: Pod, created: 2}
