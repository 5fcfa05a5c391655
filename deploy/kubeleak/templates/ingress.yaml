{{- if and (.Values.ingress).enabled (not .Values.rulesOnly) }}
{{- $ingress := .Values.ingress }}
{{- if not $ingress.hosts }}
{{- fail "Set ingress.hosts, such as [kubeleak.example.com]. The alerts link to the first." }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "kubeleak.fullname" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "kubeleak.labelsWith" (list . $ingress.labels) | nindent 4 }}
  {{- with $ingress.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with $ingress.ingressClassName }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tls }}
  tls:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  rules:
    {{- range $ingress.hosts }}
    - host: {{ quote . }}
      http:
        paths:
          - path: {{ quote $ingress.path }}
            pathType: {{ $ingress.pathType }}
            backend:
              service:
                name: {{ include "kubeleak.fullname" $ }}
                port: { name: metrics }
    {{- end }}
{{- end }}
