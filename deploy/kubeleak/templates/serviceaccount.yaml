{{- if and .Values.serviceAccount.create (not .Values.rulesOnly) }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "kubeleak.serviceAccountName" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "kubeleak.labels" . | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
