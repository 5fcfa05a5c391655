{{- if and .Values.networkPolicy.enabled (not .Values.rulesOnly) }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "kubeleak.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "kubeleak.selectorLabels" . | nindent 6 }}
  policyTypes: [Ingress{{ if .Values.networkPolicy.egress }}, Egress{{ end }}]
  ingress:
    - ports:
        - port: metrics
      from:
        {{- toYaml (default (list (dict "podSelector" dict)) .Values.networkPolicy.from) | nindent 8 }}
  {{- with .Values.networkPolicy.egress }}
  egress:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
