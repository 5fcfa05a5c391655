{{/*
Rules and dashboards come from generated/, which `npm run regenerate` writes with a blank, such as
@kubelet@, for each setting. Filled in, they equal what `kubeleak generate` writes.
*/}}

{{- define "kubeleak.generated" -}}
generated/{{ ternary "rulesOnly" "exporter" (eq .Values.rulesOnly true) }}
{{- end }}

{{/* Takes (list $ jsonText), and gives the text with its blanks filled in. */}}
{{- define "kubeleak.fillIn" -}}
{{- $root := first . }}
{{- $text := last . }}
{{- $defaults := $root.Files.Get "generated/defaults.json" | fromJson }}
{{- $alerting := ($root.Values.config).alerting | default dict }}
{{- range $name, $threshold := $defaults.thresholds }}
  {{- $text = replace (printf "@%s@" $name) (dig "alerts" $name "threshold" $threshold $alerting | toJson) $text }}
{{- end }}
{{- range $key := list "clusterLabel" "interval" "manyNodes" }}
  {{- $text = replace (printf "@%s@" $key) (dig $key (get $defaults $key) $alerting | toString) $text }}
{{- end }}
{{- range $job, $default := $defaults.selectors }}
  {{- $blank := printf "@%s@" $job }}
  {{- with dig "selectors" $job $default $alerting }}
    {{- $text = replace $blank (toRawJson . | trimPrefix "\"" | trimSuffix "\"") $text }}
  {{- else }}
    {{- $text = $text | replace (printf "{%s}" $blank) "" | replace (printf ", %s" $blank) "" }}
  {{- end }}
{{- end }}
{{- $text }}
{{- end }}

{{/* A JSON object: the text of each dashboard, by file name. */}}
{{- define "kubeleak.dashboards" -}}
{{- $files := dict }}
{{- range $path, $bytes := .Files.Glob (printf "%s/dashboards/*.json" (include "kubeleak.generated" .)) }}
  {{- $_ := set $files (base $path) (include "kubeleak.fillIn" (list $ (toString $bytes))) }}
{{- end }}
{{- toJson $files }}
{{- end }}

{{/* A PrometheusRule's spec, with each alert tuned. */}}
{{- define "kubeleak.ruleSpec" -}}
{{- $alerting := (.Values.config).alerting | default dict }}
{{- $url := $alerting.runbookUrl | default (.Files.Get "generated/defaults.json" | fromJson).runbookUrl }}
{{- $url = ternary $url (printf "%s{alert}" $url) (contains "{alert}" $url) }}
{{- $spec := include "kubeleak.fillIn" (list . (.Files.Get (printf "%s/rules.json" (include "kubeleak.generated" .)))) | fromJson }}
{{- range $group := $spec.groups }}
  {{- $rules := list }}
  {{- range $rule := $group.rules }}
    {{- $tuning := dig "alerts" ($rule.alert | default ($rule.labels).alertname | default "") dict $alerting | deepCopy }}
    {{- if $rule.alert }}
      {{- $_ := set $rule "for" ($tuning.for | default $rule.for) }}
      {{- $_ := set $rule.labels "severity" ($tuning.severity | default $rule.labels.severity) }}
      {{- $annotations := $tuning.annotations | default dict }}
      {{- $_ := set $annotations "runbook_url" (dig "runbook_url" (replace "{alert}" $rule.alert $url) $annotations) }}
      {{- range $field, $texts := dict "labels" $tuning.labels "annotations" $annotations }}
        {{- range $key, $text := $texts }}
          {{- $_ := set (get $rule $field) $key (replace "{{" "{{ \"{{\" }}" $text) }}
        {{- end }}
      {{- end }}
    {{- end }}
    {{- if dig "enabled" true $tuning }}
      {{- $rules = append $rules $rule }}
    {{- end }}
  {{- end }}
  {{- $_ := set $group "rules" $rules }}
{{- end }}
{{- toYaml $spec }}
{{- end }}
