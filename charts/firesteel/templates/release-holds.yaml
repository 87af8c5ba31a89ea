{{- /*
This runs after the operator is gone, so that no new hold can follow it.
The release's account and bundle are gone by then too, and the hook brings its own.
*/}}
{{- if .Values.hook.releaseHolds }}
{{- $name := printf "%s-release-holds" (include "firesteel.fullname" .) }}
{{- $hook := dict "helm.sh/hook" "post-delete" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
{{- $metadata := dict "root" . "name" $name "namespace" .Release.Namespace "annotations" $hook }}
{{- $account := include "firesteel.serviceAccount" . }}
{{- if or .Values.controller.rbac.create .Values.controller.serviceAccount.create }}
{{- $account = ternary $name $account .Values.controller.rbac.create }}
apiVersion: v1
kind: ServiceAccount
{{ include "firesteel.metadata" (dict "root" . "name" $account "namespace" .Release.Namespace "annotations" $hook) }}
{{- end }}
{{- if .Values.controller.rbac.create }}
{{- include "firesteel.grantPacks" (dict "root" . "name" $name "account" $account "annotations" $hook) }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
{{ include "firesteel.metadata" $metadata }}
{{- /* Policies have no say in what is held. */}}
data: {{- include "firesteel.bundleData" (dict "Values" (omit .Values "policies")) | indent 2 }}
---
apiVersion: batch/v1
kind: Job
{{ include "firesteel.metadata" (set $metadata "annotations" (merge (dict "helm.sh/hook-weight" "1") $hook)) }}
spec:
  backoffLimit: 3
  template:
    metadata:
      labels: {{- merge (include "firesteel.labels" . | fromYaml) .Values.controller.labels | toYaml | nindent 8 }}
    spec:
      restartPolicy: Never
      serviceAccountName: {{ $account | quote }}
      {{- include "firesteel.podSettings" . | nindent 6 }}
      containers:
        - name: release-holds
          {{- include "firesteel.containerSettings" . | nindent 10 }}
          args:
            - release-holds
            {{- include "firesteel.scopeArgs" . | nindent 12 }}
      volumes: {{- include "firesteel.volumes" (dict "root" . "values" $name) | nindent 8 }}
{{- end }}
