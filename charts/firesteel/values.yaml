# A value that Kubeflow's spark-operator chart also has keeps its name and meaning.
# These of its values are accepted, and have no effect: `controller.kubeAPIQPS`, `.kubeAPIBurst`, `.workqueueRateLimiter`
# and `.pprof`, and all under `webhook` but the one below.

nameOverride: ""
fullnameOverride: ""
commonLabels: {}

image:
  # A released chart names its own image here. In a checkout, name the registry that you pushed yours to.
  registry: ""
  repository: firesteel
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# --- Reloaded by the running pods, with no rollout ---

# Each policy's Rhai source under its name, and the text of its NAME.yaml, if it has one, under NAME.yaml:
#   --set-file policies.queue=policies/queue.rhai --set-file 'policies.queue\.yaml=policies/queue.yaml'
# The chart grants the rights that a NAME.yaml declares. A namespace that it looks into must exist.
policies: {}

# Any setting of any pack or policy. These win over the Kubeflow-style names further down.
settings:
  kubeflow:
    enabled: true
  stackable:
    enabled: false
    platform: stackable
  apache:
    enabled: false
  # By policy name, and each is optional. Helm's --set reads 1.5 as text; for a fraction use --set-json.
  # policies:
  #   queue: {mode: enforce, namespaces: [], namespaceSelector: "", percent: 100, params: {max: 8}}

bundle:
  # Further files by their path in the bundle, such as `tests/spot.yaml` or `rules/mine/pack.yaml`.
  files: {}
  # The digest of a rejected bundle that you accept all the same; the log says what it would do.
  approved: ""
  # A ConfigMap of your own, from `firesteel configmap DIR`, laid over all of the above.
  # Naming it rolls the pods once; its contents reload. The pods do not start without it.
  # The chart cannot see into it. If a policy there has `lookups` or `children`, give its NAME.yaml under `policies` too,
  # and set the parameters that those depend on under `settings`, so that the chart grants the rights.
  existingConfigMap: ""
  # Whether a policy in that ConfigMap may read `ctx.namespace_labels` or have a `namespaceSelector`.
  # Either takes a ClusterRole.
  readsNamespaceLabels: true

# --- The rest ---

crds:
  # Installs those CRDs of the enabled packs that the cluster lacks, and upgrades those that this release installed.
  # Uninstalling keeps them.
  install: true

admissionPolicies:
  # MutatingAdmissionPolicies that give executors their `memoryLimit`, and their `env` the last word. They need
  # Kubernetes 1.36, or 1.34 with the feature gate MutatingAdmissionPolicy and the API admissionregistration.k8s.io/v1beta1.
  enable: false

hook:
  # After an uninstall, a Job removes firesteel's finalizers, which nothing else would.
  releaseHolds: true
  # An install or upgrade fails unless its bundle goes live. `kubectl logs job/FULLNAME-wait` then says why.
  waitForBundle: false
  # How long that, and `helm test`, waits. Keep it under Helm's own --timeout.
  bundleTimeout: 3m

spark:
  # Where applications are served. These must exist. An empty entry means every namespace.
  jobNamespaces: [default]
  # Also serves the namespaces that match this label selector. It needs cluster-wide rights.
  jobNamespaceSelector: ""
  # For drivers, in each namespace listed. Each application names it in its spec.
  serviceAccount:
    create: true
    # Default: FULLNAME-spark, and beside it the account that each enabled pack's examples name: `spark-operator-spark` for
    # Kubeflow, and `spark` for Apache. Those are left alone where they exist already. `helm template` cannot see that, so
    # there give a name to get only one account.
    name: ""
    annotations: {}
    automountServiceAccountToken: true
  rbac:
    create: true
    annotations: {}

controller:
  # One leads; the others stand by.
  replicas: 1
  workers: 16
  logLevel: info
  # `console` or `json`.
  logEncoder: console
  leaderElection:
    enable: true
    # Default: FULLNAME, in the release's namespace. Name Kubeflow's Lease here to take turns with it.
    lockName: ""
    lockNamespace: ""
    leaseDuration: 15s
    renewDeadline: 10s
    retryPeriod: 2s

  # Settings of the Kubeflow pack; see docs/kubeflow.md. They reload too.
  # For applications and Connect servers that name no service account.
  defaultServiceAccount: ""
  driverPodCreationGracePeriod: 10s
  defaultTimeToLiveSeconds: 0
  maxTrackedExecutorPerApp: 1000
  scheduledSparkApplicationTimestampPrecision: nanos
  uiService:
    enable: true
  uiIngress:
    enable: false
    urlFormat: ""
    ingressClassName: ""
    tls: []
    annotations: {}
  # A Gateway API HTTPRoute in place of the UI's Ingress.
  uiHTTPRoute:
    enable: false
    # Default: that of uiIngress.
    urlFormat: ""
    # Such as [{name: public, namespace: gateways}].
    parentRefs: []
    annotations: {}
  driverPodDisruptionBudget:
    enable: false
  batchScheduler:
    enable: false
    kubeSchedulerNames: []
    default: ""

  serviceAccount:
    create: true
    # Default: FULLNAME.
    name: ""
    annotations: {}
  rbac:
    create: true
    annotations: {}
    # For packs of your own, and settings made in `bundle.existingConfigMap`; `firesteel rbac --bundle DIR` prints what
    # they need. The first list is granted wherever applications are served, the second across the cluster.
    extraRules: []
    extraClusterRules: []

  podDisruptionBudget:
    # Needs more replicas than `minAvailable`.
    enable: false
    minAvailable: 1

  labels: {}
  annotations: {}
  resources:
    requests:
      cpu: 50m
      memory: 64Mi
  env: []
  envFrom: []
  volumes: []
  volumeMounts: []
  sidecars: []
  nodeSelector: {}
  affinity: {}
  tolerations: []
  priorityClassName: ""
  # A constraint with no `labelSelector` gets that of the operator's pods.
  topologySpreadConstraints: []
  # There is no user id, so that OpenShift can assign one. Elsewhere firesteel and its sidecars run as 65532.
  # If you set `runAsUser`, `runAsGroup` defaults to 65532.
  podSecurityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
  securityContext:
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities:
      drop: [ALL]

# There is no webhook: the quota is checked just before each submission.
webhook:
  resourceQuotaEnforcement:
    enable: false

prometheus:
  metrics:
    enable: true
    port: 8080
    portName: metrics
    endpoint: /metrics
    # These four shape the Spark metrics only. Lists may also be comma-separated text; empty buckets mean the pack's.
    prefix: ""
    labels: [app_type]
    jobSubmitLatencyBuckets: []
    jobStartLatencyBuckets: []
  # These two need the Prometheus operator's CRDs.
  podMonitor:
    create: false
    labels: {}
    jobLabel: ""
    podMetricsEndpoint:
      scheme: http
      interval: 30s
  prometheusRule:
    create: false
    labels: {}

grafana:
  # The dashboard as a ConfigMap, for Grafana's sidecar.
  dashboard:
    create: false
    labels:
      grafana_dashboard: "1"
