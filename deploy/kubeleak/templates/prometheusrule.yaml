{{- if .Values.prometheusRule.enabled }}
{{- $resource := ((.Values.config).alerting).resource | default dict }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ printf "%s%s" ($resource.name | default (include "kubeleak.fullname" .)) (ternary "-rules-only" "" (eq .Values.rulesOnly true)) | quote }}
  namespace: {{ .Values.prometheusRule.namespace | default $resource.namespace | default .Release.Namespace | quote }}
  labels:
    {{- merge (dict) (.Values.prometheusRule.labels | default dict) ($resource.labels | default dict) (include "kubeleak.labels" . | fromYaml) | toYaml | nindent 4 }}
spec:
  {{- include "kubeleak.ruleSpec" . | nindent 2 }}
{{- end }}
