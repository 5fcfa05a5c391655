{{- define "kubeleak.pod" -}}
{{- $scheme := ternary "HTTPS" "HTTP" (not (empty .Values.server.tlsSecret)) -}}
metadata:
  labels:
    {{- include "kubeleak.labelsWith" (list . .Values.podLabels) | nindent 4 }}
  {{- with .Values.podAnnotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  serviceAccountName: {{ include "kubeleak.serviceAccountName" . }}
  enableServiceLinks: false
  securityContext:
    {{- toYaml .Values.podSecurityContext | nindent 4 }}
  {{- range $key := list "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
  {{- with get $.Values $key }}
  {{- toYaml (dict $key .) | nindent 2 }}
  {{- end }}
  {{- end }}
  containers:
    - name: kubeleak
      {{- $repository := required "Set image.repository. Only a released chart names an image: build the Dockerfile and push it to your registry (docs/install.md), or set rulesOnly=true." .Values.image.repository }}
      {{- $image := printf "%s:%s" $repository (default .Chart.AppVersion .Values.image.tag | toString) }}
      image: {{ list $image .Values.image.digest | compact | join "@" | quote }}
      imagePullPolicy: {{ .Values.image.pullPolicy }}
      args:
        - serve
        - --config=/etc/kubeleak/config/config.yaml
        - --listen=:9847
        - --state-dir=/var/lib/kubeleak
        - --access={{ .Values.access }}
        {{- if eq .Values.kubeletTLS.mode "insecure" }}
        - --insecure-skip-verify
        {{- else if .Values.kubeletTLS.caConfigMap }}
        - --ca-file=/etc/kubeleak/kubelet-ca/ca.crt
        {{- end }}
        {{- if .Values.server.tlsSecret }}
        - --server-cert-file=/etc/kubeleak/tls/tls.crt
        - --server-key-file=/etc/kubeleak/tls/tls.key
        {{- end }}
        {{- if .Values.server.tokenSecret }}
        - --server-token-file=/etc/kubeleak/token/token
        {{- end }}
        {{- with (include "kubeleak.prometheus" . | fromJson).url }}
        - {{ printf "--prometheus=%s" . | quote }}
        {{- end }}
        {{- if gt (int .Values.shards) 1 }}
        - --shard=$(POD_NAME)
        - --total-shards={{ int .Values.shards }}
        {{- end }}
        {{- range .Values.extraArgs }}
        - {{ quote . }}
        {{- end }}
      env:
        - name: POD_NAME
          valueFrom:
            fieldRef:
              fieldPath: metadata.name
        {{- $limit := dig "limits" "memory" "" (default dict .Values.resources) }}
        {{- range .Values.extraEnv }}{{ if eq .name "NODE_OPTIONS" }}{{ $limit = "" }}{{ end }}{{ end }}
        {{- with $limit }}
        - name: NODE_OPTIONS
          value: --max-old-space-size={{ include "kubeleak.heapMiB" . }}
        {{- end }}
        {{- with .Values.extraEnv }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      ports:
        - name: metrics
          containerPort: 9847
      # A restart can cost history, so liveness is slow to give up.
      livenessProbe:
        httpGet: { path: /healthz, port: metrics, scheme: {{ $scheme }} }
        periodSeconds: 20
        timeoutSeconds: 10
        failureThreshold: 6
      readinessProbe:
        httpGet: { path: /readyz, port: metrics, scheme: {{ $scheme }} }
        periodSeconds: 10
        timeoutSeconds: 5
      resources:
        {{- toYaml .Values.resources | nindent 8 }}
      securityContext:
        {{- toYaml .Values.securityContext | nindent 8 }}
      volumeMounts:
        # A folder, not a subPath: only then does the kubelet pass on a changed ConfigMap.
        - { name: config, mountPath: /etc/kubeleak/config, readOnly: true }
        - { name: state, mountPath: /var/lib/kubeleak }
        {{- if .Values.kubeletTLS.caConfigMap }}
        - { name: kubelet-ca, mountPath: /etc/kubeleak/kubelet-ca, readOnly: true }
        {{- end }}
        {{- if .Values.server.tlsSecret }}
        - { name: tls, mountPath: /etc/kubeleak/tls, readOnly: true }
        {{- end }}
        {{- if .Values.server.tokenSecret }}
        - { name: token, mountPath: /etc/kubeleak/token, readOnly: true }
        {{- end }}
        {{- with .Values.extraVolumeMounts }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
  volumes:
    - name: config
      configMap:
        name: {{ include "kubeleak.fullname" . }}
    {{- if not .Values.persistence.enabled }}
    - name: state
      emptyDir: {}
    {{- end }}
    {{- with .Values.kubeletTLS.caConfigMap }}
    - name: kubelet-ca
      configMap:
        name: {{ quote . }}
    {{- end }}
    {{- with .Values.server.tlsSecret }}
    - name: tls
      secret:
        secretName: {{ quote . }}
    {{- end }}
    {{- with .Values.server.tokenSecret }}
    - name: token
      secret:
        secretName: {{ quote . }}
    {{- end }}
    {{- with .Values.extraVolumes }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
