{{/*
Rules and dashboards come from generated/, which `npm run regenerate` writes with a blank, such as
@kubelet@, for each setting. Filled in, they equal what `kubeleak generate` writes.
*/}}

{{- define "kubeleak.generated" -}}
generated/{{ ternary "rulesOnly" "exporter" (eq .Values.rulesOnly true) }}
{{- end }}

{{- define "kubeleak.inJson" -}}
{{- toRawJson . | trimPrefix "\"" | trimSuffix "\"" }}
{{- end }}

{{/* The status page's address, if the values tell it: the config's, or else the Ingress's first host. */}}
{{- define "kubeleak.url" -}}
{{- $url := ((.Values.config).alerting).url | default "" }}
{{- if and (not $url) (.Values.ingress).enabled (not .Values.rulesOnly) }}
  {{- $host := first .Values.ingress.hosts | default "" }}
  {{- if and $host (not (hasPrefix "*" $host)) }}
    {{- $url = printf "%s://%s%s" (ternary "http" "https" (empty .Values.ingress.tls)) $host .Values.ingress.path }}
  {{- end }}
{{- end }}
{{- regexReplaceAll "/+$" $url "" }}
{{- end }}

{{/* Takes (list $ jsonText), and gives the text with its blanks filled in. */}}
{{- define "kubeleak.fillIn" -}}
{{- $root := first . }}
{{- $text := last . }}
{{- $defaults := $root.Files.Get "generated/defaults.json" | fromJson }}
{{- $alerting := ($root.Values.config).alerting | default dict }}
{{- $lists := include "kubeleak.lists" $root | fromJson }}
{{- $text = regexReplaceAll "@ifOwners@(.*?)@endIf@" $text (ternary "" "${1}" (empty $lists.owners)) }}
{{- range $marked := regexFindAll "@each:.*?@end@" $text -1 | uniq }}
  {{- $parts := trimPrefix "@each:" $marked | trimSuffix "@end@" | splitn "@" 2 }}
  {{- $repeats := "" }}
  {{- range $item := get $lists $parts._0 | default list }}
    {{- $one := $parts._1 }}
    {{- range $field, $value := $item }}
      {{- $one = replace (printf "@%s@" $field) (include "kubeleak.inJson" $value) $one }}
    {{- end }}
    {{- $repeats = print $repeats $one }}
  {{- end }}
  {{- $text = replace $marked $repeats $text }}
{{- end }}
{{- $page := include "kubeleak.url" $root | default $defaults.page }}
{{- $text = replace "@page@" (include "kubeleak.inJson" $page) $text }}
{{- range $name, $threshold := $defaults.thresholds }}
  {{- $text = replace (printf "@%s@" $name) (dig "alerts" $name "threshold" $threshold $alerting | toJson) $text }}
{{- end }}
{{- range $key := list "clusterLabel" "interval" "manyNodes" }}
  {{- $text = replace (printf "@%s@" $key) (dig $key (get $defaults $key) $alerting | toString) $text }}
{{- end }}
{{- range $job, $default := $defaults.selectors }}
  {{- $blank := printf "@%s@" $job }}
  {{- with dig "selectors" $job $default $alerting }}
    {{- $text = replace $blank (include "kubeleak.inJson" .) $text }}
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

{{/* A PrometheusRule's spec, with each alert tuned and each group under its comment. */}}
{{- define "kubeleak.ruleSpec" -}}
{{- $alerting := (.Values.config).alerting | default dict }}
{{- $url := $alerting.runbookUrl | default "" }}
{{- $served := or (not .Values.rulesOnly) (include "kubeleak.url" .) }}
{{- $spec := include "kubeleak.fillIn" (list . (.Files.Get (printf "%s/rules.json" (include "kubeleak.generated" .)))) | fromJson }}
groups:
{{- range $group := $spec.groups }}
  {{- $rules := list }}
  {{- range $rule := $group.rules }}
    {{- $tuning := dig "alerts" ($rule.alert | default $rule.serves | default "") dict $alerting }}
    {{- if $rule.alert }}
      {{- $_ := set $rule "for" ($tuning.for | default $rule.for) }}
      {{- $_ := set $rule.labels "severity" ($tuning.severity | default $rule.labels.severity) }}
      {{- include "kubeleak.setAsText" (list $rule.labels $tuning.labels) }}
      {{- if $url }}
        {{- $link := ternary (replace "{alert}" $rule.alert $url) (print $url $rule.alert) (contains "{alert}" $url) }}
        {{- include "kubeleak.setAsText" (list $rule.annotations (dict "runbook_url" $link)) }}
      {{- else if not $served }}
        {{- $_ := unset $rule.annotations "runbook_url" }}
      {{- end }}
      {{- range $key, $text := $alerting.annotationTemplates }}{{ $_ := set $rule.annotations $key $text }}{{ end }}
      {{- include "kubeleak.setAsText" (list $rule.annotations $tuning.annotations) }}
      {{- range $key, $text := $tuning.annotationTemplates }}{{ $_ := set $rule.annotations $key $text }}{{ end }}
    {{- end }}
    {{- if and $rule.expr (dig "enabled" true $tuning) }}
      {{- $rules = append $rules (omit $rule "serves") }}
    {{- end }}
  {{- end }}
  {{- if $rules }}
# {{ replace "\n" "\n# " $group.comment }}
{{ toYaml (list (set (omit $group "comment") "rules" $rules)) }}
  {{- end }}
{{- end }}
{{- end }}

{{/* Takes (list target texts), and copies the texts so that Prometheus does not read them as templates. */}}
{{- define "kubeleak.setAsText" -}}
{{- $target := first . }}
{{- range $key, $text := last . }}{{ $_ := set $target $key (replace "{{" "{{ \"{{\" }}" $text) }}{{ end }}
{{- end }}
