{{- if not .Values.rulesOnly }}
{{- if and (eq .Values.kubeletTLS.mode "insecure") .Values.kubeletTLS.caConfigMap }}
{{- fail "kubeletTLS.caConfigMap has no effect while kubeletTLS.mode is insecure. Set kubeletTLS.mode=verify." }}
{{- end }}
{{- if and (.Values.profiles).enabled (.Values.profiles).kubelets (eq .Values.access "direct") }}
{{- $auth := (.Values.config).auth | default dict }}
{{- $risk := "profiles.kubelets gives kubeleak a token that can run commands on any node, and it would be sent to" }}
{{- if or (eq .Values.kubeletTLS.mode "insecure") $auth.insecureSkipVerify (has "--insecure-skip-verify" .Values.extraArgs) }}
{{- fail (print $risk " kubelets that are not verified. Set kubeletTLS.mode=verify if their certificates are signed, or access=proxy to reach them through the API server, or profiles.kubelets=false.") }}
{{- end }}
{{- if or $auth.insecureControllerManager (has "--insecure-controller-manager" .Values.extraArgs) }}
{{- fail (print $risk " controller-managers that are not verified. Set config.auth.insecureControllerManager=false, or profiles.kubelets=false.") }}
{{- end }}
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
