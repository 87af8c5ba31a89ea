apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: firesteel
rules:
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
- apiGroups:
  - ""
  resources:
  - configmaps
  - persistentvolumeclaims
  - pods
  - serviceaccounts
  - services
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - apps
  resources:
  - statefulsets
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - listeners.stackable.tech
  resources:
  - listeners
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - networking.k8s.io
  resources:
  - ingresses
  - networkpolicies
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - policy
  resources:
  - poddisruptionbudgets
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - rbac.authorization.k8s.io
  resources:
  - rolebindings
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - s3.stackable.tech
  resources:
  - s3buckets
  - s3connections
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - spark.stackable.tech
  resources:
  - sparkapplications
  - sparkconnectservers
  - sparkhistoryservers
  verbs:
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - spark.stackable.tech
  resources:
  - sparkapptemplates
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - spark.stackable.tech
  resources:
  - sparkapplications/finalizers
  - sparkapplications/status
  - sparkconnectservers/finalizers
  - sparkconnectservers/status
  - sparkhistoryservers/finalizers
  - sparkhistoryservers/status
  verbs:
  - update
- apiGroups:
  - sparkoperator.k8s.io
  resources:
  - sparkapplications
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - sparkoperator.k8s.io
  resources:
  - scheduledsparkapplications
  - sparkconnects
  verbs:
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - sparkoperator.k8s.io
  resources:
  - scheduledsparkapplications/finalizers
  - scheduledsparkapplications/status
  - sparkapplications/finalizers
  - sparkapplications/status
  - sparkconnects/finalizers
  - sparkconnects/status
  verbs:
  - update
- apiGroups:
  - rbac.authorization.k8s.io
  resourceNames:
  - spark-k8s-clusterrole
  - spark-connect-clusterrole
  - spark-history-clusterrole
  resources:
  - clusterroles
  verbs:
  - bind
