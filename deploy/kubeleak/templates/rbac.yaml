{{- if and .Values.rbac.create (not .Values.rulesOnly) }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "kubeleak.fullname" . }}
  labels:
    {{- include "kubeleak.labels" . | nindent 4 }}
rules:
  - apiGroups: ['']
    resources: [nodes, pods]
    verbs: [list, watch]
  - apiGroups: ['']
    resources: [nodes/metrics, nodes/stats]
    verbs: [get]
  {{- if (.Values.config).ownerLabels }}
  - apiGroups: ['']
    resources: [namespaces]
    verbs: [list, watch]
  {{- end }}
  # The controller-manager's page.
  - nonResourceURLs: [/metrics]
    verbs: [get]
  {{- if (((.Values.config).cluster).apiServers).enabled }}
  # The addresses of the API server's replicas.
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    resourceNames: [kubernetes]
    verbs: [list, watch]
  {{- end }}
  {{- if (.Values.profiles).enabled }}
  - nonResourceURLs: [/debug/pprof/heap, /debug/pprof/goroutine]
    verbs: [get]
  {{- end }}
  {{- if or (eq .Values.access "proxy") (and (.Values.profiles).enabled (.Values.profiles).kubelets) }}
  # WARNING: this allows running commands in any container on any node.
  - apiGroups: ['']
    resources: [nodes/proxy]
    verbs: [get]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "kubeleak.fullname" . }}
  labels:
    {{- include "kubeleak.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ include "kubeleak.fullname" . }}
subjects:
  - kind: ServiceAccount
    name: {{ include "kubeleak.serviceAccountName" . }}
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
