# Serves Stackable's Spark resources. See docs/stackable.md.
settings:
  enabled: false                   # so that it never fights an installed Stackable operator
  platform: stackable              # or `plain`: Apache's image, ordinary Secrets and Services
  imageRepository: oci.stackable.tech/sdp
  stackableVersion: "26.3.0"

rules:
  - script: application.rhai
    for: {apiVersion: spark.stackable.tech/v1alpha1, kind: SparkApplication}
    children:
      - apiVersion: v1
        kind: ServiceAccount
        selector: &application app.kubernetes.io/managed-by in (spark.stackable.tech_sparkapplication,spark-k8s-operator)
        fields: [metadata.name]
      - {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, selector: *application, fields: [metadata.name]}
      - {apiVersion: v1, kind: ConfigMap, selector: *application, fields: [metadata.name]}
      - apiVersion: batch/v1
        kind: Job
        selector: *application
        hold: true
        fields: [metadata.annotations.firesteel.dev/templates, status.conditions, status.failed]
      # Spark creates the driver, from a template that carries the owner reference and the hold.
      - apiVersion: v1
        kind: Pod
        selector: &driver spark-role=driver,app.kubernetes.io/managed-by in (spark.stackable.tech_sparkapplication,spark-k8s-operator)
        hold: true
        fields: [status.phase, status.reason, status.containerStatuses.name, status.containerStatuses.state.terminated]
    observes:
      # A driver that Stackable's operator started has no owner.
      - name: drivers
        apiVersion: v1
        kind: Pod
        label: app.kubernetes.io/instance
        selector: *driver
        fields: [metadata.creationTimestamp, metadata.ownerReferences, status.phase]
        verbs: [delete]
    lookups:
      - apiVersion: spark.stackable.tech/v1alpha1
        kind: SparkApplicationTemplate
        plural: sparkapptemplates
        scope: Cluster
        optional: true
      - &connections {apiVersion: s3.stackable.tech/v1alpha1, kind: S3Connection, optional: true}
      - &buckets {apiVersion: s3.stackable.tech/v1alpha1, kind: S3Bucket, optional: true}
      - &secrets {apiVersion: v1, kind: Secret, fields: [metadata.name], when: $settings.platform == plain}

  - script: connect.rhai
    for: {apiVersion: spark.stackable.tech/v1alpha1, kind: SparkConnectServer}
    children:
      - {apiVersion: v1, kind: ServiceAccount, selector: &connect app.kubernetes.io/managed-by=spark.stackable.tech_connect}
      - {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, selector: *connect}
      - {apiVersion: v1, kind: Service, selector: *connect}
      - {apiVersion: v1, kind: ConfigMap, selector: *connect}
      - {apiVersion: apps/v1, kind: StatefulSet, selector: *connect}
      - {apiVersion: listeners.stackable.tech/v1alpha1, kind: Listener, selector: *connect, optional: true}
    lookups: [*connections, *buckets, *secrets]

  - script: history.rhai
    for: {apiVersion: spark.stackable.tech/v1alpha1, kind: SparkHistoryServer}
    children:
      - {apiVersion: v1, kind: ServiceAccount, selector: &history app.kubernetes.io/managed-by=spark.stackable.tech_history}
      - {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, selector: *history}
      - {apiVersion: v1, kind: Service, selector: *history}
      - {apiVersion: v1, kind: ConfigMap, selector: *history}
      - {apiVersion: apps/v1, kind: StatefulSet, selector: *history}
      - {apiVersion: policy/v1, kind: PodDisruptionBudget, selector: *history}
      - {apiVersion: listeners.stackable.tech/v1alpha1, kind: Listener, selector: *history, optional: true}
    lookups: [*connections, *buckets, *secrets]

rbac:
  # With `bind`, firesteel can grant these roles without holding their rights itself.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [spark-k8s-clusterrole, spark-connect-clusterrole, spark-history-clusterrole]
    verbs: [bind]
