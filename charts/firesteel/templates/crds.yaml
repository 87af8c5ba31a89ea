{{- /*
Helm's crds/ folder can neither follow the settings nor upgrade, so these are templates.
One that exists and is not this release's is left alone.
*/}}
{{- if .Values.crds.install }}
{{- range $path, $_ := .Files.Glob "files/crds/*/*.yaml" }}
{{- if include "firesteel.allOn" (dict "root" $ "paths" (list (printf "%s.enabled" (dir $path | base)))) }}
{{- $object := $.Files.Get $path | fromYaml }}
{{- $live := lookup $object.apiVersion $object.kind "" $object.metadata.name }}
{{- $notes := dig "metadata" "annotations" dict $live }}
{{- $owner := list (get $notes "meta.helm.sh/release-namespace") (get $notes "meta.helm.sh/release-name") }}
{{- if or (not $live) (deepEqual $owner (list $.Release.Namespace $.Release.Name)) }}
---
{{ merge $object (dict "metadata" (dict "annotations" (dict "helm.sh/resource-policy" "keep"))) | toYaml }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
