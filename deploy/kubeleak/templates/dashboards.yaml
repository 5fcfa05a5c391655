{{- if .Values.dashboards.enabled }}
{{- range $file, $json := include "kubeleak.dashboards" . | fromJson }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "kubeleak.fullname" $ }}-{{ $file | trimSuffix ".json" | trimPrefix "kubeleak-" }}
  namespace: {{ default $.Release.Namespace $.Values.dashboards.namespace | quote }}
  labels:
    {{- include "kubeleak.labelsWith" (list $ $.Values.dashboards.labels) | nindent 4 }}
  {{- with $.Values.dashboards.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  {{ $file }}: |
    {{- $json | nindent 4 }}
{{- end }}
{{- end }}
