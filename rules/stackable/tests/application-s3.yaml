name: referenced S3 objects give endpoints, credentials, a truststore and an event log
given:
  - file: objects/store.yaml
  - file: objects/application.yaml
    with:
      spec:
        s3connection: {reference: store}
        logFileDirectory: {s3: {prefix: spark/, bucket: {reference: events}}}
        driver: {config: {requestedSecretLifetime: 7d}}
steps:
  - expect: Job/pi
    has:
      spec:
        template:
          spec:
            containers:
              - env:
                  $includes:
                    - name: SPARK_SUBMIT_OPTS
                      value: -Djavax.net.ssl.trustStore=/stackable/truststore/truststore.p12 -Djavax.net.ssl.trustStorePassword=changeit
                args:
                  - $contains:
                      - --pkcs12 /stackable/mount_server_tls/authority/truststore.p12
                      - spark.hadoop.fs.s3a.endpoint=https://store.example:9000/
                      - spark.hadoop.fs.s3a.path.style.access=true
                      - --conf "spark.hadoop.fs.s3a.access.key=$(cat /stackable/secrets/login/accessKey)"
                      - --conf "spark.hadoop.fs.s3a.bucket.event-logs.secret.key=$(cat /stackable/secrets/login/secretKey)"
                      - spark.hadoop.fs.s3a.bucket.event-logs.endpoint.region=north-2
                      - spark.eventLog.dir=s3a://event-logs/spark/
                      - -Djavax.net.ssl.trustStoreType=pkcs12
  - expect: ConfigMap/pi-driver-pod-template
    has:
      data:
        template.yaml:
          $yaml:
            spec:
              initContainers: [{name: tls, volumeMounts: [name: authority, name: stackable-truststore]}]
              volumes:
                $includes:
                  - name: authority
                    ephemeral:
                      volumeClaimTemplate:
                        metadata:
                          annotations:
                            $exactly:
                              secrets.stackable.tech/class: authority
                              secrets.stackable.tech/provision-parts: public
                              secrets.stackable.tech/format: tls-pkcs12
                              secrets.stackable.tech/backend.autotls.cert.lifetime: 7d
                  - name: login
                    ephemeral:
                      volumeClaimTemplate:
                        spec: {storageClassName: secrets.stackable.tech}
                        metadata:
                          annotations:
                            $exactly:
                              secrets.stackable.tech/class: login
                              secrets.stackable.tech/provision-parts: public-private
                              secrets.stackable.tech/scope: pod,service=gateway
---
name: an anonymous connection leaves out the usual port and brackets an IPv6 address
given:
  - file: objects/application.yaml
    with:
      spec:
        s3connection: {inline: {host: "fd00::1", port: 443, tls: {verification: {server: {caCert: {webPki: {}}}}}}}
        logFileDirectory: {customLogDirectory: "hdfs:///events"}
steps:
  - expect: Job/pi
    has:
      spec:
        template:
          spec:
            containers:
              - args:
                  - $all:
                      - $contains: ["endpoint=https://[fd00::1]/", region=us-east-1, style.access=false, AnonymousAWS, "spark.eventLog.dir=hdfs:///events"]
                      - $not: {$contains: trustStore}
---
name: on the plain platform an application waits for its Secrets, and never shows their values
settings: {stackable: {platform: plain}}
given:
  - file: objects/store.yaml
  - {file: objects/application.yaml, with: {spec: {s3connection: {reference: store}}}}
steps:
  - events: {$includes: [{type: Warning, message: {$contains: ["S3Connection store: spec.credentials.secretClass", secrets.stackable.tech/class=login]}}]}
  - {expect: ServiceAccount, count: 0}
  - create: {file: objects/store-secrets.yaml}
  - expect: Job/pi
    has:
      spec:
        template:
          spec:
            volumes:
              $includes:
                - {name: authority, secret: {secretName: authority, items: [{key: ca.crt}]}}
                - {name: login, secret: {$exactly: {secretName: store-keys}}}
            containers:
              - args:
                  - $all:
                      - $contains: -alias authority -file /stackable/mount_server_tls/authority/ca.crt
                      - $not: {$matches: cert-tools|not-for-printing}
---
name: one class can hold both the keys and the authority
given:
  - file: objects/application.yaml
    with:
      spec:
        s3connection:
          inline: {host: s3, credentials: {secretClass: both}, tls: {verification: {server: {caCert: {secretClass: both}}}}}
steps:
  - expect: Job/pi
    has:
      spec:
        template:
          spec:
            containers:
              - volumeMounts:
                  $includes:
                    - {name: both, mountPath: /stackable/secrets/both}
                    - {name: both-ca, mountPath: /stackable/mount_server_tls/both}
---
name: a missing bucket creates nothing, and the application starts once it exists
given:
  - {file: objects/application.yaml, with: {spec: {logFileDirectory: {s3: {prefix: "", bucket: {reference: events}}}}}}
steps:
  - events: {$includes: [{type: Warning, message: {$contains: [spec.logFileDirectory.s3.bucket.reference, S3Bucket "events", s3buckets.s3.stackable.tech]}}]}
  - {expect: ServiceAccount, count: 0}
  - {expect: SparkApplication.spark.stackable.tech/pi, has: {status: null}}
  - create: {file: objects/store.yaml}
  - {expect: SparkApplication.spark.stackable.tech/pi, has: {status: {phase: Unknown}}}
