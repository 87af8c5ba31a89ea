{{- with .Values.controller.podDisruptionBudget }}
{{- if .enable }}
{{- if and (not (kindIs "string" .minAvailable)) (le (int $.Values.controller.replicas) (int .minAvailable)) }}
{{- fail "controller.podDisruptionBudget: this would block every drain; raise controller.replicas above minAvailable" }}
{{- end }}
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "firesteel.metadata" (dict "root" $ "name" (include "firesteel.fullname" $) "namespace" $.Release.Namespace) }}
spec:
  minAvailable: {{ .minAvailable }}
  selector:
    matchLabels: {{- include "firesteel.selector" $ | nindent 6 }}
{{- end }}
{{- end }}
