# What the packs need, by setting. A test keeps this equal to `firesteel rbac`.

- when: {kubeflow.enabled: true}
  namespaced:
    - apiGroups: [sparkoperator.k8s.io]
      resources: [sparkapplications]
      verbs: &manage [get, list, watch, create, patch, delete]
    - apiGroups: [sparkoperator.k8s.io]
      resources: [scheduledsparkapplications, sparkconnects]
      verbs: &serve [get, list, watch, patch, delete]
    - apiGroups: [sparkoperator.k8s.io]
      resources:
        - sparkapplications/status
        - sparkapplications/finalizers
        - scheduledsparkapplications/status
        - scheduledsparkapplications/finalizers
        - sparkconnects/status
        - sparkconnects/finalizers
      verbs: [update]
    - {apiGroups: [""], resources: [pods, configmaps, services, persistentvolumeclaims], verbs: *manage}
    - {apiGroups: [batch], resources: [jobs], verbs: *manage}
    - {apiGroups: [networking.k8s.io], resources: [ingresses, networkpolicies], verbs: *manage}
    - {apiGroups: [""], resources: [events], verbs: [create]}

- when: {kubeflow.enabled: true, kubeflow.driverPodDisruptionBudget.enable: true}
  namespaced:
    - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: *manage}

- when: {kubeflow.enabled: true, kubeflow.uiHTTPRoute.enable: true}
  namespaced:
    - {apiGroups: [gateway.networking.k8s.io], resources: [httproutes], verbs: *manage}

- when: {kubeflow.enabled: true, kubeflow.batchScheduler.enable: true}
  namespaced:
    - {apiGroups: [scheduling.volcano.sh, scheduling.x-k8s.io], resources: [podgroups], verbs: *manage}

- when: {kubeflow.enabled: true, kubeflow.resourceQuotaEnforcement.enable: true}
  namespaced:
    - {apiGroups: [""], resources: [resourcequotas], verbs: &read [get, list, watch]}

- when: {stackable.enabled: true}
  namespaced:
    - apiGroups: [spark.stackable.tech]
      resources: [sparkapplications, sparkconnectservers, sparkhistoryservers]
      verbs: *serve
    - apiGroups: [spark.stackable.tech]
      resources:
        - sparkapplications/status
        - sparkapplications/finalizers
        - sparkconnectservers/status
        - sparkconnectservers/finalizers
        - sparkhistoryservers/status
        - sparkhistoryservers/finalizers
      verbs: [update]
    - {apiGroups: [""], resources: [pods, configmaps, services, serviceaccounts], verbs: *manage}
    - {apiGroups: [apps], resources: [statefulsets], verbs: *manage}
    - {apiGroups: [batch], resources: [jobs], verbs: *manage}
    - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: *manage}
    - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: *manage}
    - {apiGroups: [listeners.stackable.tech], resources: [listeners], verbs: *manage}
    - {apiGroups: [s3.stackable.tech], resources: [s3buckets, s3connections], verbs: *read}
    - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: *manage}
    - apiGroups: [rbac.authorization.k8s.io]
      resources: [clusterroles]
      resourceNames: [spark-k8s-clusterrole, spark-connect-clusterrole, spark-history-clusterrole]
      verbs: [bind]
    - {apiGroups: [""], resources: [events], verbs: [create]}
  cluster:
    - {apiGroups: [spark.stackable.tech], resources: [sparkapptemplates], verbs: *read}

- when: {stackable.enabled: true, stackable.platform: plain}
  namespaced:
    - {apiGroups: [""], resources: [secrets], verbs: *read}

- when: {apache.enabled: true}
  namespaced:
    - {apiGroups: [spark.apache.org], resources: [sparkapplications, sparkclusters], verbs: *serve}
    - apiGroups: [spark.apache.org]
      resources: [sparkapplications/status, sparkapplications/finalizers, sparkclusters/status, sparkclusters/finalizers]
      verbs: [update]
    - {apiGroups: [""], resources: [pods, configmaps, services, persistentvolumeclaims], verbs: *manage}
    - {apiGroups: [apps], resources: [statefulsets], verbs: *manage}
    - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: *manage}
    - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: *manage}
    - {apiGroups: [networking.k8s.io], resources: [ingresses, networkpolicies], verbs: *manage}
    - {apiGroups: [gateway.networking.k8s.io], resources: [httproutes, grpcroutes], verbs: *manage}
    - {apiGroups: [""], resources: [events], verbs: [create]}
