{{- if and .Values.serviceMonitor.enabled (not .Values.rulesOnly) }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "kubeleak.fullname" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "kubeleak.labelsWith" (list . .Values.serviceMonitor.labels) | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "kubeleak.selectorLabels" . | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ .Values.serviceMonitor.interval }}
      scrapeTimeout: {{ .Values.serviceMonitor.scrapeTimeout }}
      # A finding's namespace, pod and container are those of the leak, never kubeleak's own.
      honorLabels: true
      relabelings:
        - action: labeldrop
          regex: namespace|pod|container|service|endpoint
        # The rules select by this, whatever the release is named.
        - action: replace
          targetLabel: job
          replacement: kubeleak
        {{- with .Values.serviceMonitor.relabelings }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- with .Values.serviceMonitor.metricRelabelings }}
      metricRelabelings:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.server.tlsSecret }}
      scheme: https
      tlsConfig:
        serverName: {{ include "kubeleak.fullname" $ }}.{{ $.Release.Namespace }}.svc
        ca:
          secret: { name: {{ quote . }}, key: ca.crt }
      {{- end }}
      {{- with .Values.server.tokenSecret }}
      authorization:
        credentials: { name: {{ quote . }}, key: token }
      {{- end }}
{{- end }}
