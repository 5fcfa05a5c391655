{{/*
The lists for which generated/ repeats text, as JSON: the jobs and their selectors, the owner labels, and by cause the `ignore` entries.
They equal those of src/alerting/settings.ts.
*/}}
{{- define "kubeleak.lists" -}}
{{- $defaults := .Files.Get "generated/defaults.json" | fromJson }}
{{- $config := .Values.config | default dict }}
{{- $alerting := $config.alerting | default dict }}
{{- $lists := dict "jobs" list "jobSelectors" list "owners" list }}

{{- $jobs := deepCopy $defaults.jobs }}
{{- range $name, $matchers := $alerting.jobs }}{{ $_ := set $jobs $name $matchers }}{{ end }}
{{- range $name, $matchers := $jobs }}
  {{- if $matchers }}
    {{- $job := dict "name" $name "matchers" $matchers "component" (ternary $name "process" (has $name $defaults.jobComponents)) }}
    {{- $_ := set $lists "jobs" (append $lists.jobs $job) }}
  {{- end }}
{{- end }}

{{- $joined := list }}
{{- range $job := $lists.jobs }}
  {{- if regexMatch `^job="[-\w/]+"$` $job.matchers }}
    {{- $joined = append $joined ($job.matchers | trimPrefix "job=" | trimAll `"`) }}
  {{- else }}
    {{- $_ := set $lists "jobSelectors" (append $lists.jobSelectors (dict "matchers" $job.matchers)) }}
  {{- end }}
{{- end }}
{{- with $joined }}
  {{- $_ := set $lists "jobSelectors" (append $lists.jobSelectors (dict "matchers" (printf `job=~"%s"` (join "|" .)))) }}
{{- end }}

{{- range $index, $key := $config.ownerLabels }}
  {{- $owner := dict "label" (include "kubeleak.labelName" $key) "comma" (ternary ", " "" (gt $index 0)) }}
  {{- $_ := set $lists "owners" (append $lists.owners $owner) }}
{{- end }}

{{- range $cause, $tuning := $config.causes }}
  {{- $entries := list }}
  {{- range $entry := ($tuning).ignore }}
    {{- $matchers := "" }}
    {{- range $field := $defaults.matchFields }}
      {{- with get $entry $field }}{{ $matchers = print $matchers (include "kubeleak.matcher" (list $field .)) }}{{ end }}
    {{- end }}
    {{- $conditions := "" }}
    {{- range $key, $pattern := $entry.labels }}
      {{- if not (has $key ($config.ownerLabels | default list)) }}
        {{- fail (printf "config.causes.%s.ignore matches the label %q. Add it to config.ownerLabels." $cause $key) }}
      {{- end }}
      {{- $conditions = print $conditions (include "kubeleak.matcher" (list (include "kubeleak.labelName" $key) $pattern)) }}
    {{- end }}
    {{- with trimPrefix ", " $conditions }}
      {{- $cluster := $alerting.clusterLabel | default $defaults.clusterLabel }}
      {{- $conditions = printf " and on (%s, namespace, workload) %s{%s}" $cluster $defaults.ownerSeries . }}
    {{- end }}
    {{- with $entry.until }}
      {{- $instant := ternary . (print . "T00:00:00Z") (contains "T" .) }}
      {{- $conditions = printf "%s and on () vector(time()) < %s" $conditions (mustToDate "2006-01-02T15:04:05Z07:00" $instant | unixEpoch) }}
    {{- end }}
    {{- $entries = append $entries (dict "matchers" $matchers "conditions" $conditions) }}
  {{- end }}
  {{- $_ := set $lists $cause $entries }}
{{- end }}
{{- toJson $lists }}
{{- end }}

{{- define "kubeleak.labelName" -}}
{{- regexReplaceAll "([a-z0-9])([A-Z])" (regexReplaceAll "[^a-zA-Z0-9_]" . "_") "${1}_${2}" | lower }}
{{- end }}

{{/* Takes (list label pattern). */}}
{{- define "kubeleak.matcher" -}}
{{- $regex := ternary ".+" (regexQuoteMeta (last .) | replace "\\*" ".*") (eq (last .) "*") }}
{{- printf ", %s=~%s" (first .) (toRawJson $regex) }}
{{- end }}
