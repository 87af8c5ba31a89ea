name: an application follows its driver to success, and the driver is then deleted
given: [file: objects/application.yaml]
steps:
  - expect: SparkApplication.spark.stackable.tech/pi
    has: {status: {$exactly: {phase: Unknown}}}
  - create: {file: objects/driver.yaml}
  - {pod: pi-1-driver, phase: Running}
  - {expect: Job/pi, has: {metadata: {finalizers: null}}}
  - {pod: pi-1-driver, phase: Succeeded}
  - {expect: Pod, count: 0}
  - expect: SparkApplication.spark.stackable.tech/pi
    history: {status.phase: [Unknown, Pending, Running, Succeeded]}
  - {expect: ConfigMap, count: 3}
---
name: a failed driver leaves its exit code in an event
given: [file: objects/application.yaml]
steps:
  - create: {file: objects/driver.yaml}
  - {pod: pi-1-driver, phase: Failed, exitCode: 137, reason: OOMKilled}
  - {expect: SparkApplication.spark.stackable.tech/pi, has: {status: {phase: Failed}}}
  - {expect: Pod, count: 0}
  - events: {$includes: [{type: Warning, reason: Failed, message: {$contains: "code 137 (OOMKilled)"}}]}
---
name: an application runs once, though its Job expires, its spec changes and firesteel restarts
given: [file: objects/application.yaml]
steps:
  - edit: Job/pi
    with: {status: {conditions: [{type: Complete, status: "True"}]}}
  - delete: Job/pi
  - offline:
      - {edit: SparkApplication.spark.stackable.tech/pi, with: {spec: {driver: {envOverrides: {LATE: "yes"}}}}}
      - delete: ConfigMap/pi-submit-job
  - advance: 1h
  - {expect: Job, count: 0}
  - {expect: Job, created: 1}
  - {expect: ConfigMap/pi-submit-job, count: 0}
  - {expect: ConfigMap/pi-driver-pod-template, has: {data: {template.yaml: {$not: {$contains: LATE}}}}}
  - {expect: SparkApplication.spark.stackable.tech/pi, history: {status.phase: [Unknown]}}
---
name: a Job that was created but never recorded is not created again, even if it has expired
given:
  - file: objects/application.yaml
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: pi
      labels: {app.kubernetes.io/managed-by: spark.stackable.tech_sparkapplication}
      annotations: {firesteel.dev/templates: '[{"name":"since-deleted","uid":"1"}]'}
      ownerReferences: [{apiVersion: spark.stackable.tech/v1alpha1, kind: SparkApplication, name: pi, controller: true}]
      finalizers: [firesteel.dev/hold]
      deletionTimestamp: "2025-12-31T23:00:00Z"
    status: {conditions: [{type: Failed, status: "True"}]}
steps:
  - {expect: SparkApplication.spark.stackable.tech/pi, has: {status: {phase: Failed, resolvedTemplateRef: [{name: since-deleted}]}}}
  - {expect: Job, count: 0}
  - {expect: Job, created: 0}
---
name: an outcome survives the deletion of the driver while firesteel is away
given: [file: objects/application.yaml]
steps:
  - offline:
      - create: {file: objects/driver.yaml}
      - {pod: pi-1-driver, phase: Succeeded}
      - delete: Pod/pi-1-driver
      - delete: Job/pi
  - {expect: SparkApplication.spark.stackable.tech/pi, history: {status.phase: [Unknown, Succeeded]}}
  - {expect: Pod, count: 0}
  - {expect: Job, count: 0}
---
name: a failed spark-submit fails the application
given: [file: objects/application.yaml]
steps:
  - edit: Job/pi
    with: {status: {failed: 1, conditions: [{type: Failed, status: "True", reason: BackoffLimitExceeded}]}}
  - {expect: SparkApplication.spark.stackable.tech/pi, has: {status: {phase: Failed}}}
  - {expect: Job/pi, has: {metadata: {finalizers: null}}}
  - events: {$includes: [{type: Warning, message: {$contains: [BackoffLimitExceeded, kubectl logs job/pi]}}]}
---
name: a deleted driver fails the application once its grace period is over
given: [file: objects/application.yaml]
steps:
  - create: {file: objects/driver.yaml}
  - {pod: pi-1-driver, phase: Running}
  - delete: Pod/pi-1-driver
  - {expect: SparkApplication.spark.stackable.tech/pi, has: {status: {phase: Running}}}
  - advance: 60s
  - {expect: SparkApplication.spark.stackable.tech/pi, has: {status: {phase: Failed}}}
  - {expect: Pod, count: 0}
  - {expect: Job, created: 1}
---
name: a lost driver does not fail the application while the Job retries
given:
  - {file: objects/application.yaml, with: {spec: {job: {config: {retryOnFailureCount: 2}}}}}
steps:
  - {expect: Job/pi, has: {spec: {backoffLimit: 2}}}
  - create: {file: objects/driver.yaml}
  - {pod: pi-1-driver, phase: Running}
  - {edit: Job/pi, with: {status: {failed: 1}}}
  - delete: Pod/pi-1-driver
  - advance: 60s
  - {expect: Pod, count: 0}
  - {expect: SparkApplication.spark.stackable.tech/pi, has: {status: {phase: Running}}}
  - {edit: Job/pi, with: {status: {failed: 3, conditions: [{type: Failed, status: "True"}]}}}
  - {expect: SparkApplication.spark.stackable.tech/pi, has: {status: {phase: Failed}}}
---
name: the driver of a retry moves the phase again
given:
  - {file: objects/application.yaml, with: {spec: {job: {config: {retryOnFailureCount: 1}}}}}
steps:
  - create: {file: objects/driver.yaml}
  - {pod: pi-1-driver, phase: Failed, exitCode: 1}
  - advance: 10s
  - create: {file: objects/driver.yaml, with: {metadata: {name: pi-2-driver}}}
  - {pod: pi-2-driver, phase: Succeeded}
  - {expect: SparkApplication.spark.stackable.tech/pi, history: {status.phase: [Unknown, Pending, Failed, Pending, Succeeded]}}
---
name: the newest driver counts, and an older one cannot undo its outcome
given: [file: objects/application.yaml]
steps:
  - create: {file: objects/driver.yaml, with: {metadata: {name: pi-z-driver}}}
  - {pod: pi-z-driver, phase: Running}
  - advance: 10s
  - create: {file: objects/driver.yaml}
  - {pod: pi-1-driver, phase: Succeeded}
  - advance: 60s
  - {expect: Pod, count: 0}
  - {expect: SparkApplication.spark.stackable.tech/pi, history: {status.phase: [Unknown, Pending, Running, Pending, Succeeded]}}
---
name: the drivers of a namesake are ignored
given:
  - file: objects/driver.yaml
    with: {metadata: {name: older, ownerReferences: null, finalizers: null}, status: {phase: Failed}}
steps:
  - advance: 10s
  - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: other-owner}}
  - create:
      file: objects/driver.yaml
      with:
        metadata: {name: foreign, finalizers: null, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: other-owner}]}
        status: {phase: Succeeded}
  - create: {file: objects/application.yaml}
  - advance: 10s
  - {expect: SparkApplication.spark.stackable.tech/pi, history: {status.phase: [Unknown]}}
  - {expect: Pod, count: 2}
---
name: a run that Stackable's operator started is followed to its end
given:
  - {file: objects/application.yaml, with: {status: {phase: Running}}}
  - file: objects/driver.yaml
    with: {metadata: {ownerReferences: null, finalizers: null}, status: {phase: Running}}
steps:
  - {pod: pi-1-driver, phase: Succeeded}
  - advance: 2s
  - {expect: SparkApplication.spark.stackable.tech/pi, has: {status: {phase: Succeeded}}}
  - {expect: Pod, count: 0}
  - {expect: Job, created: 0}
---
name: a running application whose driver is gone has failed
given:
  - {file: objects/application.yaml, with: {status: {phase: Running}}}
steps:
  - {expect: SparkApplication.spark.stackable.tech/pi, has: {status: {phase: Failed}}}
  - {expect: Job, created: 0}
---
name: deleting a running application deletes its driver
given: [file: objects/application.yaml]
steps:
  - expect: ConfigMap/pi-driver-pod-template
    has:
      data:
        template.yaml:
          $yaml:
            metadata:
              ownerReferences: [{uid: {$from: SparkApplication.spark.stackable.tech/pi, path: metadata.uid}, controller: {$not: true}}]
              finalizers: [firesteel.dev/hold]
  - expect: ConfigMap/pi-executor-pod-template
    has: {data: {template.yaml: {$yaml: {metadata: {ownerReferences: null, finalizers: null}}}}}
  - create: {file: objects/driver.yaml}
  - {pod: pi-1-driver, phase: Running}
  - delete: SparkApplication.spark.stackable.tech/pi
  - advance: 60s
  - {expect: Pod, count: 0}
  - {expect: Job, count: 0}
---
name: a Job that the API server refuses leaves the phase empty, and is tried again
before: [{refuse: Job/pi, message: exceeded quota}]
given: [file: objects/application.yaml]
steps:
  - {expect: SparkApplication.spark.stackable.tech/pi, has: {status: null}}
  - events: {$includes: [{type: Warning, message: {$contains: [Job pi, exceeded quota]}}]}
  - allow: Job/pi
  - advance: 10m
  - {expect: SparkApplication.spark.stackable.tech/pi, has: {status: {phase: Unknown}}}
---
name: the first status does not hide a driver that is already running
given:
  - file: objects/application.yaml
  - {file: objects/driver.yaml, with: {status: {phase: Running}}}
steps:
  - {expect: SparkApplication.spark.stackable.tech/pi, history: {status.phase: [Running]}}
  - {expect: Job, created: 0}
