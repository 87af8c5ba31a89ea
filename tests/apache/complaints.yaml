# Each case is a merge patch over a minimal `app` or `cluster`, and a part of the message that it must get.
refused:
  - {app: {spec: null}, says: 'spec.runtimeVersions.sparkVersion: "" is not a version'}
  - {app: {spec: {runtimeVersions: {sparkVersion: "4 0"}}}, says: 'spec.runtimeVersions.sparkVersion: "4 0" is not a version'}
  - {app: {spec: {jars: null, mainClass: null}}, says: spec.mainClass is missing}
  - {app: {spec: {jars: /opt/pi.jar}}, says: 'spec.jars: "/opt/pi.jar" is a file on the operator''s disk; write local:///'}
  - {app: {spec: {jars: null, mainClass: null, pyFiles: "local:///a.py,b.py"}}, says: 'spec.pyFiles: "b.py" is a file'}
  - {app: {spec: {sparkConf: {spark.archives: "file:///a.zip"}}}, says: 'spec.sparkConf["spark.archives"]: "file:///a.zip"'}
  - {app: {spec: {driverArgs: [a, null]}}, says: "spec.driverArgs[1] is null"}
  - {app: {spec: {sparkConf: {spark.kubernetes.container.image: null}}}, says: 'container.image"]: it is missing'}
  - {app: {spec: {sparkConf: {spark.kubernetes.container.image: "spark: 4"}}}, says: 'container.image"]: "spark: 4" is not'}
  - {app: {spec: {sparkConf: {spark.kubernetes.container.image.pullPolicy: always}}}, says: 'pullPolicy"]: Kubernetes refuses'}
  - {app: {spec: {sparkConf: {spark.app.id: My App}}}, says: 'spec.sparkConf["spark.app.id"]: Kubernetes refuses "My App"'}
  - {app: {spec: {sparkConf: {spark.kubernetes.driver.pod.name: a/b}}}, says: 'driver.pod.name"]: Kubernetes refuses "a/b"'}
  - app: {spec: {sparkConf: {spark.kubernetes.authenticate.executor.serviceAccountName: Our Jobs}}}
    says: 'executor.serviceAccountName"]: Kubernetes refuses "Our Jobs"'
  - {app: {spec: {sparkConf: {spark.kubernetes.node.selector.pool: a b}}}, says: 'node.selector.*["pool"]: Kubernetes refuses'}
  - {app: {spec: {sparkConf: {spark.driver.host: a}}}, says: 'spec.sparkConf["spark.driver.host"]'}
  - {app: {spec: {sparkConf: {spark.driver.cores: "0.5"}}}, says: 'spec.sparkConf["spark.driver.cores"]: "0.5" is not a whole'}
  - {app: {spec: {sparkConf: {spark.kubernetes.executor.limit.cores: 500m}}}, says: 'limit.cores"]: it is below the request'}
  - {app: {spec: {sparkConf: {spark.kubernetes.executor.label.team: a b}}}, says: 'executor.label.*["team"]: Kubernetes refuses'}
  - {app: {spec: {sparkConf: {spark.kubernetes.driver.pod.featureSteps: a.B}}}, says: 'featureSteps"] names classes to run'}
  - app: {spec: {sparkConf: {spark.kubernetes.executor.podTemplateFile: "s3a://t.yaml"}}}
    says: put the template in spec.executorSpec.podTemplateSpec
  - app: {spec: {driverSpec: {podTemplateSpec: {spec: {hostNetwork: "yes"}}}}}
    says: "spec.driverSpec.podTemplateSpec.spec.hostNetwork: expected true or false"
  - app: {spec: {executorSpec: {podTemplateSpec: {spec: {containers: [{}, {name: shipper}]}}}}}
    says: "spec.executorSpec.podTemplateSpec.spec.containers[1] has no image"
  - app: {spec: {executorSpec: {podTemplateSpec: {spec: {volumes: [{name: a}, {name: a}]}}}}}
    says: "spec.executorSpec.podTemplateSpec.spec.volumes[1] is named a, and so is"
  - app: {spec: {executorSpec: {podTemplateSpec: {spec: {containers: [{volumeMounts: [{name: absent, mountPath: /a}]}]}}}}}
    says: "spec.executorSpec.podTemplateSpec.spec.containers[0].volumeMounts[0]: there is no volume absent"
  - app: {spec: {executorSpec: {podTemplateSpec: {spec: {containers: [{volumeMounts: [{name: spark-data, mountPath: /a}]}]}}}}}
    says: there is no volume spark-data
  - app: {spec: {executorSpec: {podTemplateSpec: {spec: {containers: [{resources: {limits: {cpu: 500m}}}]}}}}}
    says: "containers[0].resources.limits.cpu: 500m is below the request of 1"
  - {app: {spec: {jars: null, mainClass: org.apache.spark.deploy.PythonRunner}}, says: name it in spec.pyFiles}
  - {app: {spec: {configMapSpecs: [{name: My_Map}]}}, says: 'spec.configMapSpecs[0].name: Kubernetes refuses "My_Map"'}
  - {app: {spec: {configMapSpecs: [{name: a, data: {a/b: c}}]}}, says: 'spec.configMapSpecs[0].data: Kubernetes refuses the key'}
  - app: {spec: {driverServiceIngressList: [{serviceMetadata: {name: ui}, serviceSpec: {}, ingressMetadata: {name: ui}}]}}
    says: "spec.driverServiceIngressList[0].serviceSpec.ports is missing"
  - app: {spec: {driverServiceIngressList: [{serviceMetadata: {name: a.b}, serviceSpec: &port {ports: [{port: 80}]}, ingressMetadata: {}}]}}
    says: 'spec.driverServiceIngressList[0].serviceMetadata.name: Kubernetes refuses "a.b"'
  - app: {spec: {driverGrpcRouteList: [{serviceMetadata: {name: a}, serviceSpec: *port, grpcRouteMetadata: {name: a}}]}}
    says: "spec.driverGrpcRouteList[0].grpcRouteSpec.parentRefs is missing"
  - {app: {spec: {applicationTolerations: {instanceConfig: {minExecutors: -1}}}}, says: "instanceConfig.minExecutors: -1 is negative"}
  - app: {metadata: {name: a-name-that-is-longer-than-the-sixty-three-characters-of-a-labels-value}}
    says: metadata.name has 71 characters
  - {cluster: {metadata: {name: a.b}}, says: 'metadata.name: "a.b" cannot start the names of Services'}
  - {cluster: {spec: {clusterTolerations: {instanceConfig: {maxWorkers: 5000000000}}}}, says: "maxWorkers: 5000000000 is not"}
  - {cluster: {spec: {masterSpec: {serviceMetadata: {labels: {a: b c}}}}}, says: 'spec.masterSpec.serviceMetadata.labels["a"]'}
  - cluster: {spec: {workerSpec: {statefulSetSpec: {template: {spec: {containers: [{name: spark}]}}}}}}
    says: "spec.workerSpec.statefulSetSpec.template.spec.containers[0] has no image"
  - {cluster: {spec: {masterSpec: {serviceSpec: {ports: [{name: web, port: 80}]}}}}, says: "serviceSpec.ports[0].name: one of"}
  - cluster:
      spec:
        workerSpec:
          statefulSetSpec:
            template: {spec: {containers: [{name: worker, env: [{name: SPARK_WORKER_OPTS, valueFrom: {secretKeyRef: {key: a}}}]}]}}
    says: "containers[0].env[0]: the operator sets SPARK_WORKER_OPTS"

warned:
  - {app: {spec: {jars: "local:///a.jar,local:///b.jar", sparkConf: {spark.jars: "local:///c.jar"}}}, says: b.jar" in spec.jars}
  - {app: {spec: {driverSpec: {podTemplateSpec: {spec: {serviceAccountName: b}}}}}, says: serviceAccountName has no effect}
  - app:
      spec:
        sparkConf: {spark.kubernetes.driver.podTemplateContainerName: mian}
        driverSpec: {podTemplateSpec: {spec: {containers: [{name: main}]}}}
    says: has no such container
  - app: {spec: {applicationTolerations: {instanceConfig: {initExecutors: 1, minExecutors: 9, maxExecutors: 2}}}}
    says: maxExecutors has no effect
  - {cluster: {spec: {clusterTolerations: {instanceConfig: {initWorkers: 1}}}}, says: minWorkers has no effect}
  - cluster: {spec: {workerSpec: {statefulSetSpec: {selector: {matchLabels: {a: b}}}}}}
    says: statefulSetSpec.selector.matchLabels.a has no effect
  - {cluster: {spec: {masterSpec: {statefulSetSpec: {template: {spec: {restartPolicy: Never}}}}}}, says: restartPolicy has no effect}
  - {app: {spec: {pyFiles: "local:///a.py"}}, says: spec.pyFiles has no effect}
  - {app: {spec: {jars: null, pyFiles: "local:///a.py"}}, says: spec.mainClass has no effect}
  - {app: {spec: {files: /data/a.csv}}, says: '"/data/a.csv" in spec.files has no effect'}
  - {app: {spec: {files: "s3a://a", sparkConf: {spark.files: "s3a://b"}}}, says: '"s3a://a" in spec.files has no effect'}
  - {app: {spec: {runtimeVersions: {jdkVersion: "21"}}}, says: spec.runtimeVersions.jdkVersion has no effect}
  - {app: {spec: {sparkConf: {spark.kubernetes.namespace: other}}}, says: 'spark.kubernetes.namespace"] has no effect'}
  - app: {spec: {sparkConf: {spark.kubernetes.driver.podTemplateFile: /t.yaml}, driverSpec: {podTemplateSpec: {}}}}
    says: 'podTemplateFile"] has no effect'
  - app: {spec: {driverSpec: {podTemplateSpec: {spec: {nodeSelectr: {a: b}}}}}}
    says: spec.driverSpec.podTemplateSpec.spec.nodeSelectr has no effect
  - app: {spec: {driverSpec: {podTemplateSpec: {metadata: {namespace: other}}}}}
    says: spec.driverSpec.podTemplateSpec.metadata.namespace has no effect
  - app: {spec: {executorSpec: {podTemplateSpec: {spec: {containers: [{resources: {limits: {memory: 8Gi}}}]}}}}}
    says: "resources.limits.memory has no effect: Spark overwrites it; set spark.executor.memory instead"
  - {app: {spec: {configMapSpecs: [{name: a}, {name: a, data: {b: c}}]}}, says: The second ConfigMap a has no effect}
  - {app: {spec: {applicationTolerations: {instanceConfig: {minExecutors: 3}}}}, says: only if initExecutors is 1 or more}
  - {app: {spec: {applicationTolerations: {resourceRetainDurationMillis: 1}}}, says: resourceRetainPolicy is Never}
  - {app: {spec: {applicationTolerations: {restartConfig: {maxRestartAttempts: 5}}}}, says: restartPolicy is Never}
  - app: {spec: {applicationTolerations: {applicationTimeoutConfig: {terminationRequeuePeriodMillis: 1}}}}
    says: terminationRequeuePeriodMillis has no effect
  - {cluster: {spec: {masterSpec: {statefulSetSpec: {replicas: 3}}}}, says: spec.masterSpec.statefulSetSpec.replicas has no effect}
  - {cluster: {spec: {workerSpec: {serviceMetadata: {name: mine}}}}, says: spec.workerSpec.serviceMetadata.name has no effect}
  - cluster: {spec: {workerSpec: {statefulSetSpec: {template: {spec: {containers: [{name: worker, command: [sleep]}]}}}}}}
    says: "spec.workerSpec.statefulSetSpec.template.spec.containers[0].command has no effect"
  - {cluster: {spec: {workerSpec: {horizontalPodAutoscalerSpec: {metrics: []}}}}, says: only if maxWorkers is above minWorkers}
  - {cluster: {spec: {clusterTolerations: {instanceConfig: {maxWorkers: 5}}}}, says: the container worker must request some}
