{{/*
The Prometheus that refills the history of a new pod, as JSON: its `url`, if there is one, and `guessed` if the
stack's was not found. `lookup` finds nothing under `helm template`, and so under Argo CD.
*/}}
{{- define "kubeleak.prometheus" -}}
{{- $values := .Values.prometheus | default dict }}
{{- $result := dict "url" ($values.url | default ((.Values.config).prometheus).url | default "") }}
{{- if and $values.fromStack (not $result.url) }}
  {{- $release := (.Values.serviceMonitor.labels).release | default "" }}
  {{- $found := list }}
  {{- range $service := (lookup "v1" "Service" "" "").items }}
    {{- $labels := $service.metadata.labels | default dict }}
    {{- if and (eq (get $labels "release") $release) (eq (get $labels "app") "kube-prometheus-stack-prometheus") }}
      {{- range $service.spec.ports }}
        {{- if eq (toString .name) "http-web" }}
          {{- $found = append $found (printf "http://%s.%s.svc:%d" $service.metadata.name $service.metadata.namespace (int .port)) }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- /* Anyone can label a Service, so of several, none is trusted. */}}
  {{- if eq (len $found) 1 }}
    {{- $result = dict "url" (first $found) }}
  {{- else }}
    {{- $result = dict "url" "http://prometheus-operated.monitoring.svc:9090" "guessed" true }}
  {{- end }}
{{- end }}
{{- toJson $result }}
{{- end }}
