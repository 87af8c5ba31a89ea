apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: pod-templates
  namespace: spark-jobs
spec:
  type: Scala
  sparkVersion: 4.0.5
  mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
  mainClass: org.apache.spark.examples.SparkPi
  image: registry.example.com/spark:test
  imagePullSecrets:
  - from-conf
  nodeSelector:
    pool: from-conf
  driver:
    cores: 1
    memory: 512m
    serviceAccount: spark
    labels:
      both: conf
    envVars:
      BOTH: conf
    template:
      metadata:
        annotations:
          id: '{{APP_ID}}'
          note: template
        labels:
          both: template
          only: template
          spark-role: template
        name: ignored
      spec:
        containers:
        - image: registry.example.com/sidecar:1
          name: before
        - args:
          - template-arg
          command:
          - /custom-entrypoint.sh
          env:
          - name: BOTH
            value: template
          - name: SPARK_USER
            value: template
          envFrom:
          - secretRef:
              name: app-env
          image: registry.example.com/ignored:1
          imagePullPolicy: Never
          name: spark-kubernetes-driver
          ports:
          - containerPort: 8090
            name: metrics
          resources:
            limits:
              cpu: '4'
              memory: 10Gi
            requests:
              cpu: '3'
              ephemeral-storage: 1Gi
              memory: 9Gi
          volumeMounts:
          - mountPath: /etc/app
            name: config
        - image: registry.example.com/sidecar:2
          name: after
        imagePullSecrets:
        - name: from-template
        initContainers:
        - image: registry.example.com/init:1
          name: init
        nodeSelector:
          pool: template
          zone: a
        priorityClassName: batch-high
        restartPolicy: Always
        schedulerName: template-scheduler
        securityContext:
          fsGroup: 185
          runAsUser: 185
        serviceAccountName: etl-runner
        tolerations:
        - effect: NoSchedule
          key: spot
          operator: Exists
        volumes:
        - configMap:
            name: app-config
          name: config
  executor:
    instances: 1
    cores: 1
    memory: 512m
    template:
      metadata:
        labels:
          role: worker
      spec:
        containers:
        - env:
          - name: A
            value: b
          name: spark-kubernetes-executor
        tolerations:
        - key: spot
          operator: Exists
