{{- define "firesteel.name" -}}
{{ .Values.nameOverride | default .Chart.Name | trunc 63 | trimSuffix "-" }}
{{- end }}

{{/* Short enough for the longest suffix, "-release-holds", to make a valid Job name. */}}
{{- define "firesteel.fullname" -}}
{{- $name := include "firesteel.name" . }}
{{- $full := ternary .Release.Name (printf "%s-%s" .Release.Name $name) (contains $name .Release.Name) }}
{{- $full = .Values.fullnameOverride | default $full }}
{{- if gt (len $full) 49 }}
{{- $full = printf "%s-%s" (trunc 40 $full | trimSuffix "-") (sha256sum $full | trunc 8) }}
{{- end }}
{{- $full }}
{{- end }}

{{- define "firesteel.serviceAccount" -}}
{{ .Values.controller.serviceAccount.name | default (include "firesteel.fullname" .) }}
{{- end }}

{{- define "firesteel.jobServiceAccount" -}}
{{ .Values.spark.serviceAccount.name | default (printf "%s-spark" (include "firesteel.fullname" .)) }}
{{- end }}

{{/*
Takes root and namespace. The accounts for jobs there, as a JSON list. Kubeflow's SDK always names `spark-operator-spark`,
and Apache's examples `spark`. So a site that has left the accounts to the chart gets those of its enabled packs too,
unless somebody else has made them.
*/}}
{{- define "firesteel.jobServiceAccounts" -}}
{{- $accounts := list (include "firesteel.jobServiceAccount" .root) }}
{{- $spark := .root.Values.spark }}
{{- $isLeftToChart := and $spark.serviceAccount.create $spark.rbac.create (not $spark.serviceAccount.name) }}
{{- range $setting, $account := dict "kubeflow.enabled" "spark-operator-spark" "apache.enabled" "spark" }}
{{- if and $isLeftToChart (include "firesteel.settingsAre" (dict "root" $.root "when" (dict $setting true))) }}
{{- if include "firesteel.mayManage" (dict "root" $.root "object" (lookup "v1" "ServiceAccount" $.namespace $account)) }}
{{- $accounts = append $accounts $account }}
{{- end }}
{{- end }}
{{- end }}
{{- uniq $accounts | toJson }}
{{- end }}

{{- define "firesteel.lockName" -}}
{{ .Values.controller.leaderElection.lockName | default (include "firesteel.fullname" .) }}
{{- end }}

{{- define "firesteel.lockNamespace" -}}
{{ .Values.controller.leaderElection.lockNamespace | default .Release.Namespace }}
{{- end }}

{{- define "firesteel.image" -}}
{{ list .Values.image.registry .Values.image.repository | compact | join "/" }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{- define "firesteel.labels" -}}
{{- $ours := dict
  "app.kubernetes.io/name" (include "firesteel.name" .)
  "app.kubernetes.io/instance" .Release.Name
  "app.kubernetes.io/version" .Chart.AppVersion
  "app.kubernetes.io/managed-by" .Release.Service }}
{{- merge $ours .Values.commonLabels | toYaml }}
{{- end }}

{{- define "firesteel.selector" -}}
app.kubernetes.io/name: {{ include "firesteel.name" . | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/component: controller
{{- end }}

{{/* Takes root and name; and namespace, labels and annotations if there are any. */}}
{{- define "firesteel.metadata" -}}
metadata:
  name: {{ .name | quote }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- merge (include "firesteel.labels" .root | fromYaml) (.labels | default dict) | toYaml | nindent 4 }}
  {{- with .annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
