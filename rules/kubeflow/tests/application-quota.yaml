# The driver and its one executor need 2 CPUs and 2 x 896Mi.
name: an application that fits its quota exactly is submitted, and scoped quotas are not checked
settings: {kubeflow: {resourceQuotaEnforcement: {enable: true}}}
given:
  - apiVersion: v1
    kind: ResourceQuota
    metadata: {name: team}
    spec: {hard: &hard {cpu: 2300m, requests.memory: 2Gi, limits.memory: 1792Mi, services: "10"}}
    status: {hard: *hard, used: {cpu: 300m, requests.memory: 256Mi}}
  - apiVersion: v1
    kind: ResourceQuota
    metadata: {name: scoped}
    spec: {hard: {cpu: "1"}, scopes: [Terminating]}
    status: {hard: {cpu: "1"}}
  - file: lifecycle/app.yaml
steps:
  - {edit: ResourceQuota/team, with: {status: {used: {cpu: 2300m}}}}
  - {pod: pi-driver, phase: Running}
  - expect: SparkApplication/pi
    history: {status.applicationState.state: [SUBMITTED, RUNNING]}
---
name: an application that does not fit is a failed submission, and its retry finds room
settings: {kubeflow: {resourceQuotaEnforcement: {enable: true}}}
given:
  - apiVersion: v1
    kind: ResourceQuota
    metadata: {name: team}
    spec: {hard: {limits.memory: 2Gi}}
    status: {hard: {limits.memory: 2Gi}, used: {limits.memory: 257Mi}}
  - {file: lifecycle/app.yaml, with: {spec: {restartPolicy: {type: OnFailure, onSubmissionFailureRetries: 1}}}}
steps:
  - expect: SparkApplication/pi
    has:
      status:
        applicationState:
          state: SUBMISSION_FAILED
          errorMessage: {$contains: ['failed to validate resource quota "default/team"', 1792Mi of limits.memory]}
  - {expect: ConfigMap, created: 0}
  - {edit: ResourceQuota/team, with: {status: {used: {limits.memory: "0"}}}}
  - advance: 5s
  - {expect: SparkApplication/pi, has: {status: {applicationState: {state: SUBMITTED}}}}
---
name: a rerun waits for its old executors, and is not refused for what they use
settings: {kubeflow: {resourceQuotaEnforcement: {enable: true}}}
given:
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {cpu: "2"}}, status: {hard: {cpu: "2"}}}
  - file: lifecycle/app.yaml
steps:
  - create: {file: lifecycle/executor.yaml, with: {spec: {nodeName: node-1}}}
  - {edit: ResourceQuota/team, with: {status: {used: {cpu: "1"}}}}
  - {edit: SparkApplication/pi, with: {spec: {arguments: ["7"]}}}
  - {expect: SparkApplication/pi, has: {status: {applicationState: {state: PENDING_RERUN}}}}
  - {edit: ResourceQuota/team, with: {status: {used: {cpu: "0"}}}}
  - advance: 31s
  - {expect: SparkApplication/pi, has: {status: {applicationState: {state: SUBMITTED}}}}
---
name: quotas are not checked unless asked
given:
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {cpu: "1"}}, status: {hard: {cpu: "1"}}}
  - file: lifecycle/app.yaml
steps:
  - {expect: SparkApplication/pi, has: {status: {applicationState: {state: SUBMITTED}}}}
