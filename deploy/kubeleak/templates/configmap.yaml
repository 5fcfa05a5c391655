{{- if not .Values.rulesOnly }}
{{- $config := deepCopy (default dict .Values.config) }}
{{- with concat (default list .Values.targets) (default list $config.targets) }}
{{- /* Listed targets alone would turn discovery off. */}}
{{- $cluster := default dict $config.cluster }}
{{- if not (or (hasKey $cluster "discover") $config.kubelets $config.controllerManagers) }}
{{- $_ := set $config "cluster" (set $cluster "discover" true) }}
{{- end }}
{{- $_ := set $config "targets" . }}
{{- end }}
{{- if (.Values.profiles).enabled }}
{{- $_ := set $config "profiles" (dict "enabled" true "kubelets" (default false .Values.profiles.kubelets)) }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "kubeleak.metadata" . | nindent 2 }}
data:
  config.yaml: |
    {{- toYaml $config | nindent 4 }}
{{- end }}
