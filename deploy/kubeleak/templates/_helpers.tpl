{{- define "kubeleak.name" -}}
{{- default .Chart.Name .Values.nameOverride | trunc 63 | trimSuffix "-" }}
{{- end }}

{{/* Cut to 52 characters, the most that a StatefulSet's name may have. */}}
{{- define "kubeleak.fullname" -}}
{{- $name := include "kubeleak.name" . }}
{{- $joined := ternary .Release.Name (printf "%s-%s" .Release.Name $name) (contains $name .Release.Name) }}
{{- default $joined .Values.fullnameOverride | trunc 52 | trimSuffix "-" }}
{{- end }}

{{- define "kubeleak.selectorLabels" -}}
app.kubernetes.io/name: {{ include "kubeleak.name" . | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* The chart's own win over commonLabels, since selectors rely on them. */}}
{{- define "kubeleak.labels" -}}
{{- $own := include "kubeleak.selectorLabels" . | fromYaml }}
{{- $_ := set $own "app.kubernetes.io/version" .Chart.AppVersion }}
{{- $_ := set $own "app.kubernetes.io/managed-by" .Release.Service }}
{{- $_ := set $own "helm.sh/chart" (printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_") }}
{{- merge $own (.Values.commonLabels | default dict) | toYaml }}
{{- end }}

{{/* Takes (list $ labels): one object's labels, which win over the others. */}}
{{- define "kubeleak.labelsWith" -}}
{{- mergeOverwrite (include "kubeleak.labels" (first .) | fromYaml) (last . | default dict) | toYaml }}
{{- end }}

{{- define "kubeleak.metadata" -}}
name: {{ include "kubeleak.fullname" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "kubeleak.labels" . | nindent 2 }}
{{- end }}

{{- define "kubeleak.serviceAccountName" -}}
{{- if .Values.serviceAccount.create }}
{{- default (include "kubeleak.fullname" .) .Values.serviceAccount.name }}
{{- else }}
{{- required "Set serviceAccount.name, or leave serviceAccount.create on." .Values.serviceAccount.name }}
{{- end }}
{{- end }}

{{/* Half of a memory quantity, in MiB. The rest is left for TLS connections, buffers, code and the young heap. */}}
{{- define "kubeleak.heapMiB" -}}
{{- $text := toString . }}
{{- $unit := regexFind "[kMGT]i?$|Ki$" $text }}
{{- $sizes := dict "" 1 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 }}
{{- $heap := divf (mulf (trimSuffix $unit $text | float64) (get $sizes $unit) 0.5) 1048576 | floor | int }}
{{- if lt $heap 64 }}
{{- fail "resources.limits.memory must be a quantity of at least 128Mi, such as 512Mi." }}
{{- end }}
{{- $heap }}
{{- end }}
