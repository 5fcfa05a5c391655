{{- if not .Values.rulesOnly }}
{{- if and (eq .Values.kubeletTLS.mode "insecure") .Values.kubeletTLS.caConfigMap }}
{{- fail "kubeletTLS.caConfigMap has no effect while kubeletTLS.mode is insecure. Set kubeletTLS.mode=verify." }}
{{- end }}
{{- $stateful := or (gt (int .Values.shards) 1) .Values.persistence.enabled }}
apiVersion: apps/v1
kind: {{ ternary "StatefulSet" "Deployment" $stateful }}
metadata:
  {{- include "kubeleak.metadata" . | nindent 2 }}
spec:
  replicas: {{ int .Values.shards }}
  selector:
    matchLabels:
      {{- include "kubeleak.selectorLabels" . | nindent 6 }}
  {{- if $stateful }}
  serviceName: {{ include "kubeleak.fullname" . }}
  podManagementPolicy: Parallel
  {{- end }}
  template:
    {{- include "kubeleak.pod" . | nindent 4 }}
  {{- if .Values.persistence.enabled }}
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.persistence.storageClassName }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests:
            storage: {{ .Values.persistence.size }}
  {{- end }}
{{- end }}
