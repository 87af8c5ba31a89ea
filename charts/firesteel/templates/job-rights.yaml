{{- $spark := .Values.spark }}
{{- range $namespace := include "firesteel.namespaces" . | fromJsonArray }}
{{- $accounts := include "firesteel.jobServiceAccounts" (dict "root" $ "namespace" $namespace) | fromJsonArray }}
{{- if $spark.serviceAccount.create }}
{{- range $account := $accounts }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "firesteel.metadata" (dict "root" $ "name" $account "namespace" $namespace "annotations" $spark.serviceAccount.annotations) }}
automountServiceAccountToken: {{ $spark.serviceAccount.automountServiceAccountToken }}
{{- end }}
{{- end }}
{{- if $spark.rbac.create }}
{{- include "firesteel.grant" (dict "root" $ "name" (printf "%s-spark" (include "firesteel.fullname" $)) "namespace" $namespace
  "accounts" $accounts "accountNamespace" $namespace "annotations" $spark.rbac.annotations
  "rules" (include "firesteel.driverRules" $ | fromYamlArray)) }}
{{- end }}
{{- end }}

{{- /* A driver makes its executors, and removes them by label when it stops. */}}
{{- define "firesteel.driverRules" }}
- apiGroups: [""]
  resources: [pods, configmaps, persistentvolumeclaims, services]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
{{- /* From Spark 4.2 on, spark-submit in a submit Job applies a NetworkPolicy. */}}
{{- if not (include "firesteel.settingsAre" (dict "root" . "when" (dict "kubeflow.submitter.mode" "native"))) }}
- apiGroups: [networking.k8s.io]
  resources: [networkpolicies]
  verbs: [create, patch]
{{- end }}
{{- /* Apache's chart lets a driver keep its executors in a StatefulSet, and one of its examples does. */}}
{{- if include "firesteel.settingsAre" (dict "root" . "when" (dict "apache.enabled" true)) }}
- apiGroups: [apps]
  resources: [statefulsets]
  verbs: [get, list, watch, create, update, patch, delete]
{{- end }}
{{- end }}
