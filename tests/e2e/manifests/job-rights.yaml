apiVersion: v1
kind: ServiceAccount
metadata: {name: spark-operator-spark}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: spark-operator-spark}
rules:
  - apiGroups: [""]
    resources: [pods, configmaps, persistentvolumeclaims, services]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: spark-operator-spark}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: spark-operator-spark}
subjects: [{kind: ServiceAccount, name: spark-operator-spark}]
