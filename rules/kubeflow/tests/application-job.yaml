# The states of an application that a Job submits. The scenario plays spark-submit and the Job controller.
name: an application is SUBMITTED once spark-submit has made its driver and ended
settings: {kubeflow: {submitter: {mode: job}}}
given: [{file: lifecycle/app.yaml}]
steps:
  - create:
      file: lifecycle/driver.yaml
      with:
        metadata:
          finalizers: [firesteel.dev/hold]
          labels: {sparkoperator.k8s.io/submission-id: &id {$from: Job, path: metadata.labels.sparkoperator.k8s.io/submission-id}}
        status: {phase: Pending}
  - {expect: SparkApplication/pi, has: {status: null}}
  - {edit: Job, with: {status: {conditions: [{type: Complete, status: "True"}]}}}
  - {expect: SparkApplication/pi, has: {status: {submissionID: *id, sparkApplicationId: spark-0123456789abcdef0123456789abcdef}}}
  - {expect: Job, has: {metadata: {finalizers: null}}}
  - delete: Job
  - {pod: pi-driver, phase: Succeeded}
  - expect: SparkApplication/pi
    history: {status.applicationState.state: [SUBMITTED, SUCCEEDING, COMPLETED]}
  - {expect: Job, created: 1}
---
name: a failed spark-submit is a failed submission in its own words, and a retry gets a new Job
settings: {kubeflow: {submitter: {mode: job}}}
given: [{file: lifecycle/app.yaml, with: {spec: {restartPolicy: {type: OnFailure, onSubmissionFailureRetries: 1}}}}]
steps:
  - create:
      file: lifecycle/submitter.yaml
      with:
        metadata: {labels: {sparkoperator.k8s.io/submission-id: {$from: Job, path: metadata.labels.sparkoperator.k8s.io/submission-id}}}
  - {edit: Job, with: {status: {conditions: [{type: Failed, status: "True"}]}}}
  - {expect: SparkApplication/pi, has: {status: null}}
  - edit: Pod/pi-submitter
    with: {status: {phase: Failed, containerStatuses: [{name: spark-submit, state: {terminated: {exitCode: 1, message: "Error: no such bucket"}}}]}}
  - expect: SparkApplication/pi
    has: {status: {applicationState: {state: SUBMISSION_FAILED, errorMessage: {$contains: ["failed to run spark-submit", no such bucket]}}}}
  - {expect: Job, has: {metadata: {finalizers: null}}}
  - advance: 5s
  - {expect: Job, created: 2}
  - {edit: Job, with: {status: {conditions: [{type: Failed, status: "True", reason: DeadlineExceeded}]}}}
  - expect: SparkApplication/pi
    has: {status: {applicationState: {state: FAILED, errorMessage: {$contains: DeadlineExceeded}}, submissionAttempts: 2, executionAttempts: null}}
---
name: a driver that a failed spark-submit left in place is the run, and is not submitted again
settings: {kubeflow: {submitter: {mode: job}}}
given: [{file: lifecycle/app.yaml, with: {spec: {restartPolicy: {type: Always}}}}]
steps:
  - create:
      file: lifecycle/driver.yaml
      with:
        metadata: {labels: {sparkoperator.k8s.io/submission-id: {$from: Job, path: metadata.labels.sparkoperator.k8s.io/submission-id}}}
        status: {phase: Pending}
  - {edit: Job, with: {status: {conditions: [{type: Failed, status: "True"}]}}}
  - advance: 1m
  - {expect: SparkApplication/pi, history: {status.applicationState.state: [SUBMITTED]}}
  - {expect: Job, created: 1}
  - events: {$includes: [{type: Warning, reason: SparkSubmitterFailed}]}
---
name: a driver that spark-submit took back is a failed submission
settings: {kubeflow: {submitter: {mode: job}}}
given: [{file: lifecycle/app.yaml}]
steps:
  - create:
      file: lifecycle/driver.yaml
      with:
        metadata:
          finalizers: [firesteel.dev/hold]
          labels: {sparkoperator.k8s.io/submission-id: {$from: Job, path: metadata.labels.sparkoperator.k8s.io/submission-id}}
        status: {phase: Pending}
  - delete: Pod/pi-driver
  - {edit: Job, with: {status: {conditions: [{type: Failed, status: "True"}]}}}
  - {expect: SparkApplication/pi, history: {status.applicationState.state: [SUBMISSION_FAILED, FAILED]}}
  - {expect: Pod, count: 0}
---
name: a deleted Job is a failed submission, and a driver that turns up afterwards is stopped
settings: {kubeflow: {submitter: {mode: job}}}
given: [{file: lifecycle/app.yaml}]
steps:
  - delete: Job
  - {expect: SparkApplication/pi, has: {status: {applicationState: {state: FAILED, errorMessage: {$contains: was deleted}}}}}
  - create:
      file: lifecycle/driver.yaml
      with:
        metadata:
          finalizers: [firesteel.dev/hold]
          labels: {sparkoperator.k8s.io/submission-id: {$from: SparkApplication/pi, path: status.submissionID}}
  - {expect: Pod, count: 0}
  - {expect: Job, created: 1}
---
name: a Job that ends without a driver is a failed submission
settings: {kubeflow: {submitter: {mode: job}}}
given: [{file: lifecycle/app.yaml}]
steps:
  - {edit: Job, with: {status: {conditions: [{type: Complete, status: "True"}]}}}
  - {expect: SparkApplication/pi, has: {status: {applicationState: {state: FAILED, errorMessage: {$contains: without creating pod pi-driver}}}}}
---
name: an edit replaces a Job only after its spark-submit, and any driver that it made, have gone
settings: {kubeflow: {submitter: {mode: job}}}
given: [{file: lifecycle/app.yaml}]
steps:
  - create:
      file: lifecycle/submitter.yaml
      with:
        metadata: {labels: {sparkoperator.k8s.io/submission-id: {$from: Job, path: metadata.labels.sparkoperator.k8s.io/submission-id}}}
  - {edit: SparkApplication/pi, with: {spec: {arguments: ["7"]}}}
  - {expect: Job, count: 0}
  - create:
      file: lifecycle/driver.yaml
      with: {metadata: {labels: {sparkoperator.k8s.io/submission-id: {$from: SparkApplication/pi, path: status.submissionID}}}}
  - delete: Pod/pi-submitter
  - {expect: Pod, count: 0}
  - {expect: Job, has: {spec: {template: {spec: {containers: [{args: {$includes: ["7"]}}]}}}}}
  - {expect: SparkApplication/pi, history: {status.applicationState.state: [INVALIDATING, PENDING_RERUN]}}
---
name: a Job that cannot start is reported, and can be suspended
settings: {kubeflow: {submitter: {mode: job}}}
given: [{file: lifecycle/app.yaml}]
steps:
  - advance: 2m
  - create:
      file: lifecycle/submitter.yaml
      with:
        metadata: {labels: {sparkoperator.k8s.io/submission-id: {$from: Job, path: metadata.labels.sparkoperator.k8s.io/submission-id}}}
        status: {phase: Pending, containerStatuses: [{name: spark-submit, state: {waiting: {reason: ErrImagePull}}}]}
  - events:
      $includes:
        - {reason: SparkSubmitterNotStarting, message: {$contains: kubectl describe job}}
        - {reason: SparkSubmitterNotStarting, message: {$contains: ErrImagePull}}
  - {edit: SparkApplication/pi, with: {spec: {suspend: true}}}
  - {expect: SparkApplication/pi, has: {status: {applicationState: {state: SUSPENDED}, submissionAttempts: 1}}}
  - {expect: Job, count: 0}
