name: the 2022 shape has one ConfigMap, Spark's sizes and its own labels
given:
  - file: objects/application-2022.yaml
    with:
      spec:
        version: "1.0"
        image: jobs:1
        sparkImagePullPolicy: Always
        deps: {requirements: [pandas>=2], packages: ["a:b:1"], excludePackages: ["e:f"]}
        sparkConf: {spark.driver.memory: 9g, spark.z: two words, spark.a: first}
        volumes: [{name: shared, emptyDir: {}}]
        driver: {cores: 1, coreLimit: 1200m, memory: 512m, nodeSelector: {pool: a}, volumeMounts: [{name: shared, mountPath: /shared}]}
        executor: {instances: 3}
steps:
  - {expect: ConfigMap, count: 1}
  - expect: Job/pi
    has:
      metadata:
        labels:
          $exactly:
            app.kubernetes.io/name: spark-k8s
            app.kubernetes.io/instance: pi
            app.kubernetes.io/managed-by: spark-k8s-operator
            app.kubernetes.io/version: "1.0"
      spec:
        backoffLimit: null
        template:
          spec:
            securityContext: {fsGroup: 1000, runAsUser: 1000, runAsGroup: 0}
            nodeSelector: {pool: a}
            initContainers: [name: job]
            volumes: [name: shared, name: pod-template, name: job-files, name: req-files]
            containers:
              - command: [/bin/sh]
                volumeMounts: {$includes: [name: shared]}
                args:
                  - -c
                  - $all:
                      - $contains: ["--packages a:b:1", "spark.jars.excludes=e:f", spark.executor.instances=3, image.pullPolicy=Always]
                      - $matches: 'spark.a=first.*spark.driver.memory=512m.*spark.kubernetes.driver.limit.cores=1200m.*"spark.z=two words"'
                      - $not: {$matches: executor.limit.cores|JavaOptions|9g}
  - expect: ConfigMap/pi-pod-template
    has:
      data:
        driver.yml: {$yaml: {kind: Pod, metadata: {name: spark-driver, finalizers: [firesteel.dev/hold]}}}
        executor.yml:
          $yaml:
            metadata: {ownerReferences: [name: pi], finalizers: null}
            spec:
              nodeSelector: null
              initContainers: [name: job, {name: requirements, args: [$contains: "'pandas>=2'"]}]
              containers: [{name: spark-executor, image: null}]
---
name: a 2022 application runs once, and keeps its driver
given: [file: objects/application-2022.yaml]
steps:
  - create: {file: objects/driver.yaml, with: {metadata: {labels: {app.kubernetes.io/managed-by: spark-k8s-operator}}}}
  - {pod: pi-1-driver, phase: Succeeded}
  - {expect: Pod/pi-1-driver, has: {metadata: {finalizers: null, deletionTimestamp: null}}}
  - delete: Job/pi
  - delete: Pod/pi-1-driver
  - advance: 1h
  - {expect: Job, created: 1}
  - {expect: SparkApplication.spark.stackable.tech/pi, has: {status: {phase: Succeeded}}}
---
name: a 2022 application waits for its bucket, and reads the keys of that time
settings: {stackable: {platform: plain}}
given:
  - file: objects/store-secrets.yaml
  - {file: objects/application-2022.yaml, with: {spec: {s3bucket: {reference: data}}}}
steps:
  - events: {$includes: [{type: Warning, message: {$contains: spec.s3bucket.reference}}]}
  - {expect: Job, count: 0}
  - create:
      apiVersion: s3.stackable.tech/v1alpha1
      kind: S3Bucket
      metadata: {name: data}
      spec: {connection: {inline: {host: minio, port: 80, credentials: {secretClass: login}}}}
  - expect: Job/pi
    has:
      spec:
        template:
          spec:
            securityContext: {$exactly: {fsGroup: 1000}}
            volumes: {$includes: [{name: s3-credentials, secret: {secretName: store-keys}}]}
            containers:
              - args:
                  - -c
                  - $all:
                      - $matches: 'access.key=\$\(cat /stackable/secrets/accessKeyId\).*endpoint=http://minio:80[^/]'
                      - $not: {$matches: region|provider|path.style}
---
name: a 2022 application cannot have its own certificate authority
given:
  - file: objects/store.yaml
  - {file: objects/application-2022.yaml, with: {spec: {s3bucket: {reference: events}}}}
steps:
  - events: {$includes: [{type: Warning, message: {$contains: caCert.secretClass}}]}
  - {expect: ServiceAccount, count: 0}
---
name: a 2022 application is refused a Kubernetes quantity as its memory
given:
  - {file: objects/application-2022.yaml, with: {spec: {executor: {memory: 2Gi}}}}
steps:
  - events: {$includes: [{type: Warning, message: {$contains: [spec.executor.memory, 2g]}}]}
  - {expect: ServiceAccount, count: 0}
