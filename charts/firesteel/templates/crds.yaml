{{- /*
files/crds/PACK.yaml is what `firesteel crds` prints for that pack. Helm's own crds/ folder can neither follow the
settings nor upgrade, so they are templates. One that exists and is not this release's is left alone.
*/}}
{{- range $pack, $settings := .Values.settings }}
{{- if and $.Values.crds.install $settings.enabled }}
{{- range $text := regexSplit "(?m)^---$" ($.Files.Get (printf "files/crds/%s.yaml" $pack)) -1 }}
{{- with $object := fromYaml $text }}
{{- $live := lookup .apiVersion .kind "" .metadata.name }}
{{- $notes := dig "metadata" "annotations" dict $live }}
{{- $owner := list (get $notes "meta.helm.sh/release-namespace") (get $notes "meta.helm.sh/release-name") }}
{{- if or (not $live) (deepEqual $owner (list $.Release.Namespace $.Release.Name)) }}
---
{{ merge $object (dict "metadata" (dict "annotations" (dict "helm.sh/resource-policy" "keep"))) | toYaml }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
