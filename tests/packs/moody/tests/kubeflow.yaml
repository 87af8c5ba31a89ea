name: a refusal fails a new application with its reason, and a running one is tracked to its end
given:
  - {apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {policy: allow}}}
  - file: objects/app.yaml
steps:
  - {edit: Namespace/default, with: {metadata: {labels: {policy: refuse-input}}}}
  - create: {file: objects/app.yaml, with: {metadata: {name: late}}}
  - {expect: SparkApplication/late, has: {status: {applicationState: {state: FAILED, errorMessage: {$contains: frozen}}}}}
  - {pod: pi-driver, phase: Succeeded}
  - {expect: SparkApplication/pi, history: {status.applicationState.state: [SUBMITTED, SUCCEEDING, COMPLETED]}}
  - {expect: Service, count: 0}
  - {expect: Pod, has: {metadata: {finalizers: null}}}
---
name: a policy's bug fails no application, and it is launched once the policy works
given:
  - {apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {policy: bug}}}
  - file: objects/app.yaml
steps:
  - {expect: SparkApplication/pi, has: {status: null}}
  - events: {$includes: [{type: Warning, message: {$contains: a slip}}]}
  - {edit: Namespace/default, with: {metadata: {labels: {policy: allow}}}}
  - {expect: SparkApplication/pi, history: {status.applicationState.state: [SUBMITTED]}}
---
name: Replace keeps the old run while a policy refuses the new one
given:
  - {apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {policy: allow}}}
  - {file: objects/schedule.yaml, with: {spec: {concurrencyPolicy: Replace}}}
steps:
  - advance: 1h
  - {edit: Namespace/default, with: {metadata: {labels: {policy: refuse-child}}}}
  - advance: 1h
  - {expect: SparkApplication, has: {metadata: {name: hourly-1767229200000000000}}}
  - {expect: ScheduledSparkApplication, has: {status: {scheduleState: Scheduled, reason: {$contains: no new work}}}}
  - {edit: Namespace/default, with: {metadata: {labels: {policy: allow}}}}
  - {expect: SparkApplication, has: {metadata: {name: hourly-1767232800000000000}}}
---
name: a schedule that a policy refuses is FailedValidation, and one that meets a bug is not
given:
  - {apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {policy: allow}}}
  - file: objects/schedule.yaml
steps:
  - {edit: Namespace/default, with: {metadata: {labels: {policy: bug}}}}
  - advance: 1h
  - {expect: ScheduledSparkApplication, has: {status: {scheduleState: Scheduled, nextRun: "2026-01-01T01:00:00Z"}}}
  - {edit: Namespace/default, with: {metadata: {labels: {policy: refuse-input}}}}
  - {expect: ScheduledSparkApplication, has: {status: {scheduleState: FailedValidation, reason: {$contains: frozen}}}}
  - {expect: SparkApplication, created: 0}
---
name: a Connect server is neither restarted by a new policy nor given up for a pod that is refused
given:
  - {apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {policy: allow}}}
  - file: objects/connect.yaml
steps:
  - {edit: Pod/sql-server, with: {status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}}
  - {edit: Namespace/default, with: {metadata: {labels: {policy: tolerate}}}}
  - {edit: Namespace/default, with: {metadata: {labels: {policy: refuse-child}}}}
  - {edit: SparkConnect, with: {spec: {executor: {instances: 3}}}}
  - {expect: SparkConnect, has: {status: {state: Ready}}}
  - {expect: Pod, created: 1}
  - {edit: Namespace/default, with: {metadata: {labels: {policy: tolerate}}}}
  - {expect: Pod, has: {spec: {tolerations: [{key: spot}], containers: [{args: [{$contains: podTemplateFile}]}]}}}
  - {expect: ConfigMap, has: {data: {executor-pod-template.yaml: {$yaml: {spec: {tolerations: [{key: spot}]}}}}}}
