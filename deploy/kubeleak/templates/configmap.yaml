{{- if not .Values.rulesOnly }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "kubeleak.metadata" . | nindent 2 }}
data:
  config.yaml: |
    {{- toYaml (default dict .Values.config) | nindent 4 }}
{{- end }}
