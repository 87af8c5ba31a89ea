# The ids and digests here are those of the first release, and clusters have them stored. If one of these scenarios
# fails, the change would restart jobs or servers at an upgrade: mend the rule, and never the value.
name: applications that the first release completed do not run again
given:
  - file: lifecycle/app.yaml
    with:
      metadata: {name: rich}
      status: &completed {applicationState: {state: COMPLETED}, submissionAttempts: 1, submissionID: 5c50fa3b-e543-8e49-abda-d00b5ad29f5a}
      spec:
        arguments: ["", "naïve 数据", "\"quoted\" \\ <a&b>\n"]
        sparkConf: {spark.Z: sorts first, spark.empty: ""}
        deps: {jars: ["local:///opt/extra.jar"], files: []}
        restartPolicy: {type: OnFailure, onFailureRetries: 0, onFailureRetryInterval: 10}
        driver: {cores: 2, hostNetwork: false, sidecars: [{name: logs, image: logs, resources: {limits: {cpu: 0.5}}}]}
        executor: {instances: 3}
  - file: lifecycle/app.yaml
    with:
      metadata: {name: spelt-out}
      status: {<<: *completed, submissionID: 20c59902-29fe-83ad-bfd5-6655cc5b1c02}
      spec:
        mode: cluster
        suspend: false
        timeToLiveSeconds: 3600
        arguments: []
        deps: {}
        proxyUser: ""
        restartPolicy: {type: Never, onFailureRetryInterval: 5, onSubmissionFailureRetryInterval: 5}
        dynamicAllocation: {enabled: false, shuffleTrackingEnabled: true}
        driver: {cores: 1, memory: 1g}
        executor: {cores: 1, memory: 1g, instances: 1}
  - file: lifecycle/app.yaml
    with:
      metadata: {name: over-conf}
      status: {<<: *completed, submissionID: a0092165-6836-87e0-a8ba-3265671eb673}
      spec:
        sparkConf: {spark.driver.cores: "2", spark.executor.memory: 2g, spark.executor.instances: "2"}
        driver: {cores: 1}
        executor: {memory: 1g, instances: 1}
  - file: lifecycle/app.yaml
    with:
      metadata: {name: dynamic}
      status: {<<: *completed, submissionID: 024617cd-87f5-862f-9159-d9ec5d51b82d}
      spec:
        type: Java
        dynamicAllocation: {enabled: true, minExecutors: 0, shuffleTrackingEnabled: false}
        executor: {instances: 1}
steps:
  - {expect: Pod, created: 0}
  - {expect: SparkApplication, count: 4, has: {status: {applicationState: {state: COMPLETED}}}}
---
name: each attempt gets the id that the first release gave it
given:
  - file: lifecycle/app.yaml
    with:
      metadata: {uid: 0b6f5c1e-3a52-4d7e-9c48-7e21d0a4f935}
      spec: {restartPolicy: {type: OnFailure, onFailureRetries: 1}}
steps:
  - expect: SparkApplication/pi
    has: {status: {submissionID: f8951556-8823-867e-b81c-6b694fe0cc21, sparkApplicationId: spark-f89515568823867eb81c6b694fe0cc21}}
  - {expect: Service/pi-ui-svc, has: {metadata: {annotations: {firesteel.dev/pin: "fed48a7cd4395244"}}}}
  - {pod: pi-driver, phase: Failed, exitCode: 1}
  - advance: 1m
  - {expect: SparkApplication/pi, has: {status: {submissionID: 0919b2b1-bbe1-8e99-9468-6b694fe0cc21}}}
---
name: a submit Job gets the name that the first release gave it
given:
  - file: lifecycle/app.yaml
    with: {metadata: {uid: 0b6f5c1e-3a52-4d7e-9c48-7e21d0a4f935, annotations: {firesteel.dev/submitter: job}}}
steps:
  - {expect: Job/pi-submit-a0116d07, count: 1}
---
name: an application that the first release adopted runs on
given:
  - file: lifecycle/kubeflow-app.yaml
    with: {metadata: {annotations: &note {firesteel.dev/adopted-spec: 6f1d2c34-0a7b-4c58-9e21-3b5d7f9a1c20/6655cc5b1c02}}}
  - file: lifecycle/driver.yaml
steps:
  - {expect: SparkApplication/pi, has: {metadata: {annotations: *note}, status: {applicationState: {state: RUNNING}}}}
  - {expect: Pod, created: 0}
---
name: a Connect server gets the pin that the first release gave it
given:
  - file: lifecycle/connect.yaml
    with: {spec: {sparkConf: {spark.empty: ""}, server: {cores: 1, service: {metadata: {name: gateway}}}}}
steps:
  - {expect: Pod/sql-server, has: {metadata: {annotations: {firesteel.dev/pin: "fb03c216a971e2cb"}}}}
---
name: a slot that the first release planned is not lost
given:
  - file: lifecycle/schedule.yaml
    with:
      metadata: {annotations: {firesteel.dev/timetable: "48c1ecf57b28"}}
      status: {scheduleState: Scheduled, nextRun: "2025-12-31T23:00:00Z"}
steps:
  - {expect: SparkApplication/hourly-1767222000000000000, count: 1}
