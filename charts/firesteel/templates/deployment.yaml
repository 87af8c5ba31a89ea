{{- $name := include "firesteel.fullname" . }}
{{- $controller := .Values.controller }}
{{- $election := $controller.leaderElection }}
{{- $metrics := .Values.prometheus.metrics }}
{{- $selector := include "firesteel.selector" . | fromYaml }}
{{- if and (gt (int $controller.replicas) 1) (not $election.enable) }}
{{- fail "controller.replicas: more than one needs controller.leaderElection.enable=true" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
{{ include "firesteel.metadata" (dict "root" . "name" $name "namespace" .Release.Namespace) }}
spec:
  replicas: {{ $controller.replicas }}
  {{- if not $election.enable }}
  # With no Lease, only this keeps an old pod and a new one from working at once.
  strategy:
    type: Recreate
  {{- end }}
  selector:
    matchLabels: {{- toYaml $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- merge dict $selector $controller.labels .Values.commonLabels | toYaml | nindent 8 }}
      {{- $scrape := dict "prometheus.io/scrape" "true" "prometheus.io/port" (toString $metrics.port) "prometheus.io/path" $metrics.endpoint }}
      {{- with merge dict $controller.annotations (ternary $scrape dict $metrics.enable) }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "firesteel.serviceAccount" . | quote }}
      {{- include "firesteel.podSettings" . | nindent 6 }}
      {{- with $controller.affinity }}
      affinity: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with $controller.topologySpreadConstraints }}
      topologySpreadConstraints:
        {{- range . }}
        - {{- set (deepCopy .) "labelSelector" (.labelSelector | default (dict "matchLabels" $selector)) | toYaml | nindent 10 }}
        {{- end }}
      {{- end }}
      containers:
        - name: firesteel
          {{- include "firesteel.containerSettings" . | nindent 10 }}
          args:
            - run
            {{- include "firesteel.scopeArgs" . | nindent 12 }}
            - --own-namespace={{ .Release.Namespace }}
            - --state-configmap={{ $name }}-last-good
            - --workers={{ $controller.workers }}
            - --log-format={{ ternary "json" "text" (eq $controller.logEncoder "json") }}
            - --health-probe-bind-address=:8081
            {{- if $metrics.enable }}
            - --metrics-bind-address=:{{ $metrics.port }}
            - {{ printf "--metrics-endpoint=%s" $metrics.endpoint | quote }}
            {{- else }}
            - --metrics-bind-address=0
            {{- end }}
            {{- if $election.enable }}
            - --leader-election
            - --leader-election-lock-name={{ include "firesteel.lockName" . }}
            - --leader-election-lock-namespace={{ include "firesteel.lockNamespace" . }}
            - --leader-election-lease-duration={{ $election.leaseDuration }}
            - --leader-election-renew-deadline={{ $election.renewDeadline }}
            - --leader-election-retry-period={{ $election.retryPeriod }}
            {{- end }}
          ports:
            - name: probes
              containerPort: 8081
            {{- if $metrics.enable }}
            - name: {{ $metrics.portName | quote }}
              containerPort: {{ $metrics.port }}
            {{- end }}
          # The bundle's tests run at start-up.
          startupProbe:
            httpGet: {path: /healthz, port: probes}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: probes}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: probes}
            periodSeconds: 5
            timeoutSeconds: 5
        {{- with $controller.sidecars }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      volumes: {{- include "firesteel.volumes" (dict "root" . "values" (printf "%s-values" $name)) | nindent 8 }}
