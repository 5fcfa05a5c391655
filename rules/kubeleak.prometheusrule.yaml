# Written by `kubeleak generate`. To change it, set `alerting` in the config and run that again.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: kubeleak
  labels:
    app.kubernetes.io/name: kubeleak
spec:
  groups:
    - name: kubeleak
      interval: 1m
      rules:
        - record: cluster:kubeleak_shards:complete
          expr: |-
            group by (cluster) (kubeleak_shards or kubeleak_target_up)
            unless count by (cluster) (group by (cluster, shard) (kubeleak_shards)) < min by (cluster) (kubeleak_shards)
        - record: cluster:kubeleak_nodes:listed
          expr: cluster:kubeleak_shards:complete unless max by (cluster) (kubeleak_source_up{source="nodes"}) == 0
        - record: process:kubeleak_target:polled
          expr: group by (cluster, node, component, target) (kubeleak_target_up or kubeleak_target_resident_memory_bytes)
        - record: process:kubeleak_finding:lost
          expr: |-
            ((process:kubeleak_finding:held and on (cluster, node, component, target, cause) kubeleak_unknown{reason="warming-up"}) * time()
            or process:kubeleak_finding:lost > time() - 18000)
            unless on (cluster, node, component, target, cause) kubeleak_finding
        - record: process:kubeleak_finding:held
          expr: |-
            group by (cluster, node, component, target, cause) (kubeleak_finding{component!="", container=""} == 1)
            or process:kubeleak_finding:held and on (cluster, node, component, target, cause) kubeleak_unknown == 1
            or process:kubeleak_finding:held and process:kubeleak_finding:lost and on (cluster, node, component, target) process:kubeleak_target:polled
            # A target that is not reported counts as removed only after a while, and only if kubeleak is whole.
            or process:kubeleak_finding:held unless on (cluster, node, component, target) process:kubeleak_target:polled unless (
              process:kubeleak_finding:held and on (cluster) (cluster:kubeleak_nodes:listed and cluster:kubeleak_nodes:listed offset 10m)
              unless on (cluster, node, component, target) present_over_time(process:kubeleak_target:polled[15m])
            )
        - record: container:kubeleak_finding:held
          expr: |-
            group by (cluster, namespace, workload, container, node, cause) (label_replace(kubeleak_finding{container!=""}, "cause", "container-leak", "component", ".+") == 1)
            # Unknown is by node, and may be about another container, so it holds for a limited time.
            or container:kubeleak_finding:held
              and on (cluster, namespace, workload, container, node, cause) label_replace(present_over_time(kubeleak_finding{container!=""}[6h]), "cause", "container-leak", "component", ".+")
              and (container:kubeleak_finding:held and on (cluster, node, cause) kubeleak_unknown{reason!~"no-limit|few-samples"} == 1 or container:kubeleak_finding:held and on (cluster, cause) kubeleak_unknown{node=""} == 1)
            # A target that is not reported counts as removed only after a while, and only if kubeleak is whole.
            or container:kubeleak_finding:held unless on (cluster, node) process:kubeleak_target:polled{component="kubelet"} unless (
              container:kubeleak_finding:held and on (cluster) (cluster:kubeleak_nodes:listed and cluster:kubeleak_nodes:listed offset 10m)
              unless on (cluster, node) present_over_time(process:kubeleak_target:polled{component="kubelet"}[15m])
            )
        - record: component:kubeleak_target:covered
          expr: group by (cluster, component, target) (kubeleak_target_up == 1 or kubeleak_target_resident_memory_bytes or process:kubeleak_finding:held)
        - record: subject:kubeleak_alert:due
          expr: count by (cluster, node, component, target, cause) (process:kubeleak_finding:held{cause="stats-hang"})
          labels:
            alertname: KubeleakStatsHang
            cause: stats-hang
        - alert: KubeleakStatsHang
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakStatsHang", component="kubelet", node!=""}) and on (cluster, cause, component) ALERTS{alertname="KubeleakStatsHang", scope="fleet", alertstate="firing"}
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakStatsHang", component="kubelet", node!=""}) >= 3
          for: 1m
          labels:
            severity: critical
            scope: fleet
          annotations:
            summary: Stats requests to a kubelet never return.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): Stats requests to a kubelet never return.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakStatsHang", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakStatsHang", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakStatsHang
        - alert: KubeleakStatsHang
          expr: |-
            (
            subject:kubeleak_alert:due{alertname="KubeleakStatsHang"}
            unless on (cluster, cause, component) count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakStatsHang", component="kubelet", node!=""}) >= 3
            or subject:kubeleak_alert:due{alertname="KubeleakStatsHang"} and on (cluster, node, component, target, cause) ALERTS{alertname="KubeleakStatsHang", alertstate="firing"}
            )
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakStatsHang", scope="fleet", alertstate="firing"}
          for: 1m
          labels:
            severity: critical
          annotations:
            summary: Stats requests to a kubelet never return.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, target=%q, cause=%q" (index $labels "cluster") (index $labels "node") (index $labels "component") (index $labels "target") (index $labels "cause") }}The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} is alive, but its stats requests never return, and each one costs it memory.{{ range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $subject | query }} No answer comes from {{ .Labels.culprit }}.{{ end }}{{ range printf `topk(1, kubeleak_finding_function_info{%[1]s})` $subject | query }} Its profiles point to {{ .Labels.function }}.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakStatsHang
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              histogram_quantile(0.99, sum by (cluster, node, component, target, le) (rate(kubeleak_request_duration_seconds_bucket{path="/stats/summary"}[15m]))) > 5
              and on (cluster, node, component, target) max_over_time(kubeleak_target_up{path="/stats/summary"}[5m]) == 1
              unless on (cluster, node) present_over_time(kubeleak_node_excused[5m])
              unless on (cluster, node, component, target) present_over_time(process:kubeleak_finding:held{cause="stats-hang"}[15m])
            )
            or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakStatsSlow"} unless on (cluster) (cluster:kubeleak_shards:complete and cluster:kubeleak_shards:complete offset 5m)
          labels:
            alertname: KubeleakStatsSlow
        - alert: KubeleakStatsSlow
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakStatsSlow", component="kubelet", node!=""}) and on (cluster, cause, component) ALERTS{alertname="KubeleakStatsSlow", scope="fleet", alertstate="firing"}
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakStatsSlow", component="kubelet", node!=""}) >= 3
          for: 30m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: A kubelet is slow to answer stats requests.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): A kubelet is slow to answer stats requests.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakStatsSlow", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakStatsSlow", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakStatsSlow
        - alert: KubeleakStatsSlow
          expr: |-
            (
            subject:kubeleak_alert:due{alertname="KubeleakStatsSlow"}
            unless on (cluster, cause, component) count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakStatsSlow", component="kubelet", node!=""}) >= 3
            or subject:kubeleak_alert:due{alertname="KubeleakStatsSlow"} and on (cluster, node, component, target) ALERTS{alertname="KubeleakStatsSlow", alertstate="firing"}
            )
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakStatsSlow", scope="fleet", alertstate="firing"}
          for: 30m
          labels:
            severity: warning
          annotations:
            summary: A kubelet is slow to answer stats requests.
            description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} takes {{ $value | humanizeDuration }} to answer /stats/summary at the 99th percentile.
            runbook_url: http://localhost:9847/runbooks/KubeleakStatsSlow
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              min by (cluster, node, component, target) (max by (cluster, node, component, target, path) (max_over_time(kubeleak_target_up{path=~"/metrics|/stats/summary"}[5m]))) == 0
              # Many clusters keep their control plane out of reach.
              unless on (cluster, node, component, target) (present_over_time(kubeleak_target_up{component!="kubelet", target=""}[5m]) unless on (cluster, node, component, target) kubeleak_last_success_timestamp_seconds > 0)
              # A pod that is only being looked at more closely need not answer.
              unless on (cluster, node, component, target) present_over_time(kubeleak_target_up{component="process", node!="", target=~".+/.+/.+"}[5m])
              unless on (cluster, node) present_over_time(kubeleak_node_excused[5m])
              unless on (cluster, node, component, target) present_over_time(process:kubeleak_finding:held{cause="stats-hang"}[15m])
            )
            or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakBlind"} unless on (cluster) (cluster:kubeleak_shards:complete and cluster:kubeleak_shards:complete offset 5m)
          labels:
            alertname: KubeleakBlind
        - alert: KubeleakBlind
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakBlind", component="kubelet", node!=""}) and on (cluster, cause, component) ALERTS{alertname="KubeleakBlind", scope="fleet", alertstate="firing"}
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakBlind", component="kubelet", node!=""}) >= 3
          for: 15m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: kubeleak cannot read a node that should answer.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): kubeleak cannot read a node that should answer.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakBlind", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakBlind", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakBlind
        - alert: KubeleakBlind
          expr: |-
            (
            subject:kubeleak_alert:due{alertname="KubeleakBlind"}
            unless on (cluster, cause, component) count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakBlind", component="kubelet", node!=""}) >= 3
            or subject:kubeleak_alert:due{alertname="KubeleakBlind"} and on (cluster, node, component, target) ALERTS{alertname="KubeleakBlind", alertstate="firing"}
            )
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakBlind", scope="fleet", alertstate="firing"}
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: kubeleak cannot read a node that should answer.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, target=%q" (index $labels "cluster") (index $labels "node") (index $labels "component") (index $labels "target") }}The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} cannot be read by kubeleak, so a leak there would go unseen.{{ range printf `topk(1, count by (reason) (kubeleak_unknown{%[1]s, reason!~"warming-up|no-signal"}))` $subject | query }} The reason is: {{ .Labels.reason }}.{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakBlind
        - record: subject:kubeleak_alert:due
          expr: max by (cluster, source) (max_over_time(kubeleak_source_up{source=~"nodes|pods|namespaces"}[5m])) == 0
          labels:
            alertname: KubeleakWatchFailing
        - alert: KubeleakWatchFailing
          expr: subject:kubeleak_alert:due{alertname="KubeleakWatchFailing"}
          for: 30m
          labels:
            severity: warning
          annotations:
            summary: kubeleak cannot watch nodes or pods.
            description: kubeleak cannot list or watch {{ $labels.source }}.
            runbook: Grant `list` and `watch` on nodes and pods, and with `ownerLabels` on namespaces, and let the pod reach the API server. kubeleak recovers by itself. The commands are in runbooks/KubeleakWatchFailing.md, which `kubeleak generate` writes.
            runbook_url: http://localhost:9847/runbooks/KubeleakWatchFailing
    - name: kubeleak-2
      interval: 1m
      rules:
        - record: subject:kubeleak_alert:due
          expr: |-
            present_over_time(cluster:kubeleak_shards:complete[1d]) unless cluster:kubeleak_shards:complete
            or absent_over_time(cluster:kubeleak_shards:complete[1d])
          labels:
            alertname: KubeleakAbsent
        - alert: KubeleakAbsent
          expr: subject:kubeleak_alert:due{alertname="KubeleakAbsent"}
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Prometheus does not scrape kubeleak.
            description: kubeleak is missing from Prometheus, or one of its shards is. New leaks go unseen, and open alerts cannot resolve.
            runbook: Give the ServiceMonitor the missing label; kube-prometheus-stack wants `release`. Check that `alerting.selectors.kubeleak` matches the series, and that no NetworkPolicy keeps Prometheus out. If you do not run the exporter, load only the rules-only file. The commands are in runbooks/KubeleakAbsent.md, which `kubeleak generate` writes.
            runbook_url: http://localhost:9847/runbooks/KubeleakAbsent
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              (
                round(clamp_min(min by (cluster, node, component, target, cause) (kubeleak_finding_exhaustion_timestamp_seconds{component!="", node!="", container=""}) - time(), 0), 60) < 4 * 3600
                unless on (cluster, node, component, target, cause) kubeleak_unknown == 1
              )
              or on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOut"} and on (cluster, node, component, target, cause) (
                process:kubeleak_finding:held unless on (cluster, node, component, target, cause) (
                  kubeleak_finding
                  unless on (cluster, node, component, target, cause) clamp_min(min by (cluster, node, component, target, cause) (kubeleak_finding_exhaustion_timestamp_seconds{component!="", node!="", container=""}) - time(), 0) < 4 * 3600 * 2
                )
              )
            )
            unless on (cluster, node, component, target, cause) (
              ALERTS{alertname=~"KubeleakStatsHang", alertstate="firing"}
              or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang"}
                and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHang", scope="fleet", alertstate="firing"}
            )
          labels:
            alertname: KubeleakMemoryRunningOut
        - alert: KubeleakMemoryRunningOut
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOut", component="kubelet", node!=""}) and on (cluster, cause, component) ALERTS{alertname="KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOut", component="kubelet", node!=""} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang"}) >= 3
          for: 5m
          labels:
            severity: critical
            scope: fleet
          annotations:
            summary: A leak will soon use up the memory of a node.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): A leak will soon use up the memory of a node.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOut", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOut", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakMemoryRunningOut
        - alert: KubeleakMemoryRunningOut
          expr: |-
            (
            subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOut"}
            unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang"}
            unless on (cluster, cause, component) count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOut", component="kubelet", node!=""} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang"}) >= 3
            or subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOut"} and on (cluster, node, component, target, cause) ALERTS{alertname="KubeleakMemoryRunningOut", alertstate="firing"}
            )
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: A leak will soon use up the memory of a node.
            description: "{{ $subject := printf \"cluster=%q, node=%q, component=%q, target=%q, cause=%q\" (index $labels \"cluster\") (index $labels \"node\") (index $labels \"component\") (index $labels \"target\") (index $labels \"cause\") }}The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} will use up the node's memory in about {{ $value | humanizeDuration }}. The cause is {{ $labels.cause }}.{{ range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=\"\"})` $subject | query }} At fault: {{ .Labels.culprit }}.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600)` $subject | query }} It grows by {{ .Value | humanize1024 }}B an hour.{{ end }}"
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakMemoryRunningOut
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              (
                count by (cluster, node, component, target, cause) (process:kubeleak_finding:held{cause="stream-leak"} and on (cluster, node, component, target) (
                  kubeleak_finding{cause="stream-leak", container=""} unless on (cluster, node, component, target, cause) (
                    (max by (cluster, node, component, target, cause) (kubeleak_finding_growth_items_per_second{cause="stream-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_growth_items_per_second{cause="stream-leak", container=""}[1d]))) * 3600 < 15 / 1
                    unless (max by (cluster, node, component, target, cause) (kubeleak_finding_exhaustion_timestamp_seconds{cause="stream-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{cause="stream-leak", container=""}[1d]))) - time() < 7 * 86400
                  )
                ))
              )
              or on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname="KubeleakStreamLeak"} and on (cluster, node, component, target, cause) (
                process:kubeleak_finding:held{cause="stream-leak"} unless on (cluster, node, component, target) (kubeleak_finding{cause="stream-leak", container=""} unless on (cluster, node, component, target) (
                  kubeleak_finding{cause="stream-leak", container=""} unless on (cluster, node, component, target, cause) (
                    (max by (cluster, node, component, target, cause) (kubeleak_finding_growth_items_per_second{cause="stream-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_growth_items_per_second{cause="stream-leak", container=""}[1d]))) * 3600 < 15 / 2
                    unless (max by (cluster, node, component, target, cause) (kubeleak_finding_exhaustion_timestamp_seconds{cause="stream-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{cause="stream-leak", container=""}[1d]))) - time() < 14 * 86400
                  )
                ))
              )
            )
            unless on (cluster, node, component, target, cause) (
              ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", alertstate="firing"}
              or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
                and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
            )
          labels:
            alertname: KubeleakStreamLeak
            cause: stream-leak
        - alert: KubeleakStreamLeak
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakStreamLeak", component="kubelet", node!=""}) and on (cluster, cause, component) ALERTS{alertname="KubeleakStreamLeak", scope="fleet", alertstate="firing"}
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakStreamLeak", component="kubelet", node!=""} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}) >= 3
          for: 5m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: Streams to a kubelet are opened and never closed.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): Streams to a kubelet are opened and never closed.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakStreamLeak", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakStreamLeak", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakStreamLeak
        - alert: KubeleakStreamLeak
          expr: |-
            (
            subject:kubeleak_alert:due{alertname="KubeleakStreamLeak"}
            unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
            unless on (cluster, cause, component) count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakStreamLeak", component="kubelet", node!=""} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}) >= 3
            or subject:kubeleak_alert:due{alertname="KubeleakStreamLeak"} and on (cluster, node, component, target, cause) ALERTS{alertname="KubeleakStreamLeak", alertstate="firing"}
            )
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakStreamLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: Streams to a kubelet are opened and never closed.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, target=%q, cause=%q" (index $labels "cluster") (index $labels "node") (index $labels "component") (index $labels "target") (index $labels "cause") }}The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} holds ever more streams that are never closed.{{ range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $subject | query }} Their kind is {{ .Labels.culprit }}.{{ end }}{{ range printf `topk(1, kubeleak_finding_function_info{%[1]s})` $subject | query }} Its profiles point to {{ .Labels.function }}.{{ end }}{{ range printf `topk(1, round(kubeleak_finding_growth_items_per_second{%[1]s} * 3600) > 0)` $subject | query }} The rate is {{ .Value | humanize }} streams an hour.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakStreamLeak
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              (
                count by (cluster, node, component, target, cause) (process:kubeleak_finding:held{cause="series-leak"} and on (cluster, node, component, target) (
                  kubeleak_finding{cause="series-leak", container=""} unless on (cluster, node, component, target, cause) (
                    (max by (cluster, node, component, target, cause) (kubeleak_finding_growth_items_per_second{cause="series-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_growth_items_per_second{cause="series-leak", container=""}[1d]))) * 3600 < 30 / 1
                    unless (max by (cluster, node, component, target, cause) (kubeleak_finding_exhaustion_timestamp_seconds{cause="series-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{cause="series-leak", container=""}[1d]))) - time() < 7 * 86400
                    unless on (cluster, node, component, target) kubeleak_series{component=~"kubelet|controller-manager"} > 50000
                  )
                ))
              )
              or on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname="KubeleakSeriesLeak"} and on (cluster, node, component, target, cause) (
                process:kubeleak_finding:held{cause="series-leak"} unless on (cluster, node, component, target) (kubeleak_finding{cause="series-leak", container=""} unless on (cluster, node, component, target) (
                  kubeleak_finding{cause="series-leak", container=""} unless on (cluster, node, component, target, cause) (
                    (max by (cluster, node, component, target, cause) (kubeleak_finding_growth_items_per_second{cause="series-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_growth_items_per_second{cause="series-leak", container=""}[1d]))) * 3600 < 30 / 2
                    unless (max by (cluster, node, component, target, cause) (kubeleak_finding_exhaustion_timestamp_seconds{cause="series-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{cause="series-leak", container=""}[1d]))) - time() < 14 * 86400
                    unless on (cluster, node, component, target) kubeleak_series{component=~"kubelet|controller-manager"} > 50000
                  )
                ))
              )
            )
            unless on (cluster, node, component, target, cause) (
              ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", alertstate="firing"}
              or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
                and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
            )
          labels:
            alertname: KubeleakSeriesLeak
            cause: series-leak
        - alert: KubeleakSeriesLeak
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakSeriesLeak", component="kubelet", node!=""}) and on (cluster, cause, component) ALERTS{alertname="KubeleakSeriesLeak", scope="fleet", alertstate="firing"}
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakSeriesLeak", component="kubelet", node!=""} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}) >= 3
          for: 5m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: A process adds metric series and never removes them.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): A process adds metric series and never removes them.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakSeriesLeak", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakSeriesLeak", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakSeriesLeak
        - alert: KubeleakSeriesLeak
          expr: |-
            (
            subject:kubeleak_alert:due{alertname="KubeleakSeriesLeak"}
            unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
            unless on (cluster, cause, component) count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakSeriesLeak", component="kubelet", node!=""} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}) >= 3
            or subject:kubeleak_alert:due{alertname="KubeleakSeriesLeak"} and on (cluster, node, component, target, cause) ALERTS{alertname="KubeleakSeriesLeak", alertstate="firing"}
            )
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakSeriesLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: A process adds metric series and never removes them.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, target=%q, cause=%q" (index $labels "cluster") (index $labels "node") (index $labels "component") (index $labels "target") (index $labels "cause") }}The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} adds metric series and never removes them.{{ range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $subject | query }} They belong to {{ .Labels.culprit }}.{{ end }}{{ range printf `topk(1, kubeleak_finding_function_info{%[1]s})` $subject | query }} Its profiles point to {{ .Labels.function }}.{{ end }}{{ range printf `topk(1, round(kubeleak_finding_growth_items_per_second{%[1]s} * 3600) > 0)` $subject | query }} The rate is {{ .Value | humanize }} series an hour.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakSeriesLeak
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              (
                count by (cluster, node, component, target, cause) (process:kubeleak_finding:held{cause="connection-leak"} and on (cluster, node, component, target) (
                  kubeleak_finding{cause="connection-leak", container=""} unless on (cluster, node, component, target, cause) (
                    (max by (cluster, node, component, target, cause) (kubeleak_finding_growth_items_per_second{cause="connection-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_growth_items_per_second{cause="connection-leak", container=""}[1d]))) * 3600 < 20 / 1
                    unless (max by (cluster, node, component, target, cause) (kubeleak_finding_exhaustion_timestamp_seconds{cause="connection-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{cause="connection-leak", container=""}[1d]))) - time() < 7 * 86400
                  )
                ))
              )
              or on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname="KubeleakConnectionLeak"} and on (cluster, node, component, target, cause) (
                process:kubeleak_finding:held{cause="connection-leak"} unless on (cluster, node, component, target) (kubeleak_finding{cause="connection-leak", container=""} unless on (cluster, node, component, target) (
                  kubeleak_finding{cause="connection-leak", container=""} unless on (cluster, node, component, target, cause) (
                    (max by (cluster, node, component, target, cause) (kubeleak_finding_growth_items_per_second{cause="connection-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_growth_items_per_second{cause="connection-leak", container=""}[1d]))) * 3600 < 20 / 2
                    unless (max by (cluster, node, component, target, cause) (kubeleak_finding_exhaustion_timestamp_seconds{cause="connection-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{cause="connection-leak", container=""}[1d]))) - time() < 14 * 86400
                  )
                ))
              )
            )
            unless on (cluster, node, component, target, cause) (
              ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", alertstate="firing"}
              or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
                and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
            )
          labels:
            alertname: KubeleakConnectionLeak
            cause: connection-leak
        - alert: KubeleakConnectionLeak
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakConnectionLeak", component="kubelet", node!=""}) and on (cluster, cause, component) ALERTS{alertname="KubeleakConnectionLeak", scope="fleet", alertstate="firing"}
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakConnectionLeak", component="kubelet", node!=""} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}) >= 3
          for: 5m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: A process leaks file descriptors.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): A process leaks file descriptors.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakConnectionLeak", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakConnectionLeak", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakConnectionLeak
        - alert: KubeleakConnectionLeak
          expr: |-
            (
            subject:kubeleak_alert:due{alertname="KubeleakConnectionLeak"}
            unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
            unless on (cluster, cause, component) count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakConnectionLeak", component="kubelet", node!=""} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}) >= 3
            or subject:kubeleak_alert:due{alertname="KubeleakConnectionLeak"} and on (cluster, node, component, target, cause) ALERTS{alertname="KubeleakConnectionLeak", alertstate="firing"}
            )
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakConnectionLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: A process leaks file descriptors.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, target=%q, cause=%q" (index $labels "cluster") (index $labels "node") (index $labels "component") (index $labels "target") (index $labels "cause") }}The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} keeps opening file descriptors, and streams do not explain them.{{ range printf `topk(1, kubeleak_finding_function_info{%[1]s})` $subject | query }} Its profiles point to {{ .Labels.function }}.{{ end }}{{ range printf `topk(1, round(kubeleak_finding_growth_items_per_second{%[1]s} * 3600) > 0)` $subject | query }} The rate is {{ .Value | humanize }} descriptors an hour.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakConnectionLeak
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              (
                count by (cluster, node, component, target, cause) (process:kubeleak_finding:held{cause="goroutine-leak"} and on (cluster, node, component, target) (
                  kubeleak_finding{cause="goroutine-leak", container=""} unless on (cluster, node, component, target, cause) (
                    (max by (cluster, node, component, target, cause) (kubeleak_finding_growth_items_per_second{cause="goroutine-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_growth_items_per_second{cause="goroutine-leak", container=""}[1d]))) * 3600 < 35 / 1
                    unless (max by (cluster, node, component, target, cause) (kubeleak_finding_exhaustion_timestamp_seconds{cause="goroutine-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{cause="goroutine-leak", container=""}[1d]))) - time() < 7 * 86400
                  )
                ))
              )
              or on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeak"} and on (cluster, node, component, target, cause) (
                process:kubeleak_finding:held{cause="goroutine-leak"} unless on (cluster, node, component, target) (kubeleak_finding{cause="goroutine-leak", container=""} unless on (cluster, node, component, target) (
                  kubeleak_finding{cause="goroutine-leak", container=""} unless on (cluster, node, component, target, cause) (
                    (max by (cluster, node, component, target, cause) (kubeleak_finding_growth_items_per_second{cause="goroutine-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_growth_items_per_second{cause="goroutine-leak", container=""}[1d]))) * 3600 < 35 / 2
                    unless (max by (cluster, node, component, target, cause) (kubeleak_finding_exhaustion_timestamp_seconds{cause="goroutine-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{cause="goroutine-leak", container=""}[1d]))) - time() < 14 * 86400
                  )
                ))
              )
            )
            unless on (cluster, node, component, target, cause) (
              ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", alertstate="firing"}
              or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
                and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
            )
          labels:
            alertname: KubeleakGoroutineLeak
            cause: goroutine-leak
        - alert: KubeleakGoroutineLeak
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeak", component="kubelet", node!=""}) and on (cluster, cause, component) ALERTS{alertname="KubeleakGoroutineLeak", scope="fleet", alertstate="firing"}
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeak", component="kubelet", node!=""} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}) >= 3
          for: 5m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: A process leaks goroutines.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): A process leaks goroutines.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeak", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeak", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakGoroutineLeak
        - alert: KubeleakGoroutineLeak
          expr: |-
            (
            subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeak"}
            unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
            unless on (cluster, cause, component) count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeak", component="kubelet", node!=""} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}) >= 3
            or subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeak"} and on (cluster, node, component, target, cause) ALERTS{alertname="KubeleakGoroutineLeak", alertstate="firing"}
            )
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakGoroutineLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: A process leaks goroutines.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, target=%q, cause=%q" (index $labels "cluster") (index $labels "node") (index $labels "component") (index $labels "target") (index $labels "cause") }}The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} starts goroutines that never end.{{ range printf `topk(1, kubeleak_finding_function_info{%[1]s})` $subject | query }} Its profiles point to {{ .Labels.function }}.{{ end }}{{ range printf `topk(1, round(kubeleak_finding_growth_items_per_second{%[1]s} * 3600) > 0)` $subject | query }} The rate is {{ .Value | humanize }} goroutines an hour.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakGoroutineLeak
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              (
                count by (cluster, node, component, target, cause) (process:kubeleak_finding:held{cause="churn-leak"} and on (cluster, node, component, target) (
                  kubeleak_finding{cause="churn-leak", container=""} unless on (cluster, node, component, target, cause) (
                    (max by (cluster, node, component, target, cause) (kubeleak_finding_growth_bytes_per_second{cause="churn-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_growth_bytes_per_second{cause="churn-leak", container=""}[1d]))) / 1048576 * 3600 < 5 / 1
                    unless (max by (cluster, node, component, target, cause) (kubeleak_finding_exhaustion_timestamp_seconds{cause="churn-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{cause="churn-leak", container=""}[1d]))) - time() < 7 * 86400
                  )
                ))
              )
              or on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname="KubeleakChurnLeak"} and on (cluster, node, component, target, cause) (
                process:kubeleak_finding:held{cause="churn-leak"} unless on (cluster, node, component, target) (kubeleak_finding{cause="churn-leak", container=""} unless on (cluster, node, component, target) (
                  kubeleak_finding{cause="churn-leak", container=""} unless on (cluster, node, component, target, cause) (
                    (max by (cluster, node, component, target, cause) (kubeleak_finding_growth_bytes_per_second{cause="churn-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_growth_bytes_per_second{cause="churn-leak", container=""}[1d]))) / 1048576 * 3600 < 5 / 2
                    unless (max by (cluster, node, component, target, cause) (kubeleak_finding_exhaustion_timestamp_seconds{cause="churn-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{cause="churn-leak", container=""}[1d]))) - time() < 14 * 86400
                  )
                ))
              )
            )
            unless on (cluster, node, component, target, cause) (
              ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", alertstate="firing"}
              or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
                and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
            )
          labels:
            alertname: KubeleakChurnLeak
            cause: churn-leak
        - alert: KubeleakChurnLeak
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakChurnLeak", component="kubelet", node!=""}) and on (cluster, cause, component) ALERTS{alertname="KubeleakChurnLeak", scope="fleet", alertstate="firing"}
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakChurnLeak", component="kubelet", node!=""} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}) >= 3
          for: 5m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: The controller-manager keeps memory for pods that were deleted.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): The controller-manager keeps memory for pods that were deleted.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakChurnLeak", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakChurnLeak", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakChurnLeak
        - alert: KubeleakChurnLeak
          expr: |-
            (
            subject:kubeleak_alert:due{alertname="KubeleakChurnLeak"}
            unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
            unless on (cluster, cause, component) count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakChurnLeak", component="kubelet", node!=""} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}) >= 3
            or subject:kubeleak_alert:due{alertname="KubeleakChurnLeak"} and on (cluster, node, component, target, cause) ALERTS{alertname="KubeleakChurnLeak", alertstate="firing"}
            )
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakChurnLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: The controller-manager keeps memory for pods that were deleted.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, target=%q, cause=%q" (index $labels "cluster") (index $labels "node") (index $labels "component") (index $labels "target") (index $labels "cause") }}The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} keeps memory for every pod that is deleted.{{ range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $subject | query }} The most come from {{ .Labels.culprit }}.{{ end }}{{ range printf `topk(1, kubeleak_finding_function_info{%[1]s})` $subject | query }} Its profiles point to {{ .Labels.function }}.{{ end }}{{ range printf `topk(1, round(kubeleak_finding_growth_items_per_second{%[1]s} * 3600) > 0)` $subject | query }} The rate is {{ .Value | humanize }} deleted pods an hour.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakChurnLeak
    - name: kubeleak-3
      interval: 1m
      rules:
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              (
                count by (cluster, node, component, target, cause) (process:kubeleak_finding:held{cause="heap-leak"} and on (cluster, node, component, target) (
                  kubeleak_finding{cause="heap-leak", container=""} unless on (cluster, node, component, target, cause) (
                    (max by (cluster, node, component, target, cause) (kubeleak_finding_growth_bytes_per_second{cause="heap-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_growth_bytes_per_second{cause="heap-leak", container=""}[1d]))) / 1048576 * 3600 < 5 / 1
                    unless (max by (cluster, node, component, target, cause) (kubeleak_finding_exhaustion_timestamp_seconds{cause="heap-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{cause="heap-leak", container=""}[1d]))) - time() < 7 * 86400
                  )
                ))
              )
              or on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname="KubeleakHeapLeak"} and on (cluster, node, component, target, cause) (
                process:kubeleak_finding:held{cause="heap-leak"} unless on (cluster, node, component, target) (kubeleak_finding{cause="heap-leak", container=""} unless on (cluster, node, component, target) (
                  kubeleak_finding{cause="heap-leak", container=""} unless on (cluster, node, component, target, cause) (
                    (max by (cluster, node, component, target, cause) (kubeleak_finding_growth_bytes_per_second{cause="heap-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_growth_bytes_per_second{cause="heap-leak", container=""}[1d]))) / 1048576 * 3600 < 5 / 2
                    unless (max by (cluster, node, component, target, cause) (kubeleak_finding_exhaustion_timestamp_seconds{cause="heap-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{cause="heap-leak", container=""}[1d]))) - time() < 14 * 86400
                  )
                ))
              )
            )
            unless on (cluster, node, component, target, cause) (
              ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", alertstate="firing"}
              or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
                and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
            )
          labels:
            alertname: KubeleakHeapLeak
            cause: heap-leak
        - alert: KubeleakHeapLeak
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakHeapLeak", component="kubelet", node!=""}) and on (cluster, cause, component) ALERTS{alertname="KubeleakHeapLeak", scope="fleet", alertstate="firing"}
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakHeapLeak", component="kubelet", node!=""} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}) >= 3
          for: 5m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: The live heap of a process keeps growing.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): The live heap of a process keeps growing.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakHeapLeak", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakHeapLeak", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakHeapLeak
        - alert: KubeleakHeapLeak
          expr: |-
            (
            subject:kubeleak_alert:due{alertname="KubeleakHeapLeak"}
            unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
            unless on (cluster, cause, component) count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakHeapLeak", component="kubelet", node!=""} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}) >= 3
            or subject:kubeleak_alert:due{alertname="KubeleakHeapLeak"} and on (cluster, node, component, target, cause) ALERTS{alertname="KubeleakHeapLeak", alertstate="firing"}
            )
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakHeapLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: The live heap of a process keeps growing.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, target=%q, cause=%q" (index $labels "cluster") (index $labels "node") (index $labels "component") (index $labels "target") (index $labels "cause") }}The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} keeps more and more objects alive on its heap.{{ range printf `topk(1, kubeleak_finding_function_info{%[1]s})` $subject | query }} Its profiles point to {{ .Labels.function }}.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakHeapLeak
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              (
                count by (cluster, node, component, target, cause) (process:kubeleak_finding:held{cause="unexplained-growth"} and on (cluster, node, component, target) (
                  kubeleak_finding{cause="unexplained-growth", container=""} unless on (cluster, node, component, target, cause) (
                    (max by (cluster, node, component, target, cause) (kubeleak_finding_growth_bytes_per_second{cause="unexplained-growth", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_growth_bytes_per_second{cause="unexplained-growth", container=""}[1d]))) / 1048576 * 3600 < 5 / 1
                    unless (max by (cluster, node, component, target, cause) (kubeleak_finding_exhaustion_timestamp_seconds{cause="unexplained-growth", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{cause="unexplained-growth", container=""}[1d]))) - time() < 7 * 86400
                    unless on (cluster, node, component, target) kubeleak_finding_info{culprit="threads"}
                  )
                ))
              )
              or on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowth"} and on (cluster, node, component, target, cause) (
                process:kubeleak_finding:held{cause="unexplained-growth"} unless on (cluster, node, component, target) (kubeleak_finding{cause="unexplained-growth", container=""} unless on (cluster, node, component, target) (
                  kubeleak_finding{cause="unexplained-growth", container=""} unless on (cluster, node, component, target, cause) (
                    (max by (cluster, node, component, target, cause) (kubeleak_finding_growth_bytes_per_second{cause="unexplained-growth", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_growth_bytes_per_second{cause="unexplained-growth", container=""}[1d]))) / 1048576 * 3600 < 5 / 2
                    unless (max by (cluster, node, component, target, cause) (kubeleak_finding_exhaustion_timestamp_seconds{cause="unexplained-growth", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{cause="unexplained-growth", container=""}[1d]))) - time() < 14 * 86400
                    unless on (cluster, node, component, target) kubeleak_finding_info{culprit="threads"}
                  )
                ))
              )
            )
            unless on (cluster, node, component, target, cause) (
              ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", alertstate="firing"}
              or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
                and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
            )
          labels:
            alertname: KubeleakUnexplainedGrowth
            cause: unexplained-growth
        - alert: KubeleakUnexplainedGrowth
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowth", component="kubelet", node!=""}) and on (cluster, cause, component) ALERTS{alertname="KubeleakUnexplainedGrowth", scope="fleet", alertstate="firing"}
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowth", component="kubelet", node!=""} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}) >= 3
          for: 5m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: A process grows outside its heap.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): A process grows outside its heap.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowth", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowth", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakUnexplainedGrowth
        - alert: KubeleakUnexplainedGrowth
          expr: |-
            (
            subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowth"}
            unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
            unless on (cluster, cause, component) count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowth", component="kubelet", node!=""} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}) >= 3
            or subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowth"} and on (cluster, node, component, target, cause) ALERTS{alertname="KubeleakUnexplainedGrowth", alertstate="firing"}
            )
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakUnexplainedGrowth", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: A process grows outside its heap.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, target=%q, cause=%q" (index $labels "cluster") (index $labels "node") (index $labels "component") (index $labels "target") (index $labels "cause") }}The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} keeps growing, though its heap does not.{{ range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $subject | query }} What grows is {{ .Labels.culprit }}.{{ end }}{{ range printf `topk(1, kubeleak_finding_function_info{%[1]s})` $subject | query }} Its profiles point to {{ .Labels.function }}.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakUnexplainedGrowth
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              (
                count by (cluster, node, component, target, cause) (process:kubeleak_finding:held{cause="runtime-leak"} and on (cluster, node, component, target) (
                  kubeleak_finding{cause="runtime-leak", container=""} unless on (cluster, node, component, target, cause) (
                    (max by (cluster, node, component, target, cause) (kubeleak_finding_growth_bytes_per_second{cause="runtime-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_growth_bytes_per_second{cause="runtime-leak", container=""}[1d]))) / 1048576 * 3600 < 5 / 1
                    unless (max by (cluster, node, component, target, cause) (kubeleak_finding_exhaustion_timestamp_seconds{cause="runtime-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{cause="runtime-leak", container=""}[1d]))) - time() < 7 * 86400
                  )
                ))
              )
              or on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname="KubeleakRuntimeLeak"} and on (cluster, node, component, target, cause) (
                process:kubeleak_finding:held{cause="runtime-leak"} unless on (cluster, node, component, target) (kubeleak_finding{cause="runtime-leak", container=""} unless on (cluster, node, component, target) (
                  kubeleak_finding{cause="runtime-leak", container=""} unless on (cluster, node, component, target, cause) (
                    (max by (cluster, node, component, target, cause) (kubeleak_finding_growth_bytes_per_second{cause="runtime-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_growth_bytes_per_second{cause="runtime-leak", container=""}[1d]))) / 1048576 * 3600 < 5 / 2
                    unless (max by (cluster, node, component, target, cause) (kubeleak_finding_exhaustion_timestamp_seconds{cause="runtime-leak", container=""}) or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{cause="runtime-leak", container=""}[1d]))) - time() < 14 * 86400
                  )
                ))
              )
            )
            unless on (cluster, node, component, target, cause) (
              ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", alertstate="firing"}
              or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
                and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
            )
          labels:
            alertname: KubeleakRuntimeLeak
            cause: runtime-leak
        - alert: KubeleakRuntimeLeak
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakRuntimeLeak", component="kubelet", node!=""}) and on (cluster, cause, component) ALERTS{alertname="KubeleakRuntimeLeak", scope="fleet", alertstate="firing"}
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakRuntimeLeak", component="kubelet", node!=""} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}) >= 3
          for: 5m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: The container runtime of a node keeps growing.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): The container runtime of a node keeps growing.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakRuntimeLeak", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakRuntimeLeak", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakRuntimeLeak
        - alert: KubeleakRuntimeLeak
          expr: |-
            (
            subject:kubeleak_alert:due{alertname="KubeleakRuntimeLeak"}
            unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
            unless on (cluster, cause, component) count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakRuntimeLeak", component="kubelet", node!=""} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}) >= 3
            or subject:kubeleak_alert:due{alertname="KubeleakRuntimeLeak"} and on (cluster, node, component, target, cause) ALERTS{alertname="KubeleakRuntimeLeak", alertstate="firing"}
            )
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakRuntimeLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: The container runtime of a node keeps growing.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, target=%q, cause=%q" (index $labels "cluster") (index $labels "node") (index $labels "component") (index $labels "target") (index $labels "cause") }}The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} reports that the container runtime keeps growing.{{ range printf `topk(1, kubeleak_finding_function_info{%[1]s})` $subject | query }} Its profiles point to {{ .Labels.function }}.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakRuntimeLeak
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              count by (cluster, namespace, workload, container, cause) (container:kubeleak_finding:held{cause="container-leak"} and on (cluster, namespace, workload, container, node) (
                kubeleak_finding{cause=~"container-leak|stats-hang|stream-leak|series-leak|connection-leak|goroutine-leak|churn-leak|heap-leak|unexplained-growth|runtime-leak|node-pressure", container!=""} unless on (cluster, namespace, workload, container, cause, node, pod) (
                  (
                    (max by (cluster, namespace, workload, container, cause, node, pod) (kubeleak_finding_exhaustion_timestamp_seconds{cause=~"container-leak|stats-hang|stream-leak|series-leak|connection-leak|goroutine-leak|churn-leak|heap-leak|unexplained-growth|runtime-leak|node-pressure", container!=""}) or max by (cluster, namespace, workload, container, cause, node, pod) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{cause=~"container-leak|stats-hang|stream-leak|series-leak|connection-leak|goroutine-leak|churn-leak|heap-leak|unexplained-growth|runtime-leak|node-pressure", container!=""}[1d]))) - time() >= 7 * 86400 * 1
                    or (max by (cluster, namespace, workload, container, cause, node, pod) (kubeleak_finding_growth_bytes_per_second{cause=~"container-leak|stats-hang|stream-leak|series-leak|connection-leak|goroutine-leak|churn-leak|heap-leak|unexplained-growth|runtime-leak|node-pressure", container!=""}) or max by (cluster, namespace, workload, container, cause, node, pod) (last_over_time(kubeleak_finding_growth_bytes_per_second{cause=~"container-leak|stats-hang|stream-leak|series-leak|connection-leak|goroutine-leak|churn-leak|heap-leak|unexplained-growth|runtime-leak|node-pressure", container!=""}[1d]))) / 1048576 * 3600 < 5 / 1 unless (max by (cluster, namespace, workload, container, cause, node, pod) (kubeleak_finding_exhaustion_timestamp_seconds{cause=~"container-leak|stats-hang|stream-leak|series-leak|connection-leak|goroutine-leak|churn-leak|heap-leak|unexplained-growth|runtime-leak|node-pressure", container!=""}) or max by (cluster, namespace, workload, container, cause, node, pod) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{cause=~"container-leak|stats-hang|stream-leak|series-leak|connection-leak|goroutine-leak|churn-leak|heap-leak|unexplained-growth|runtime-leak|node-pressure", container!=""}[1d])))
                  )
                  unless time() - (max by (cluster, namespace, workload, container, cause, node, pod) (kubeleak_finding_last_kill_timestamp_seconds{cause=~"container-leak|stats-hang|stream-leak|series-leak|connection-leak|goroutine-leak|churn-leak|heap-leak|unexplained-growth|runtime-leak|node-pressure", container!=""}) or max by (cluster, namespace, workload, container, cause, node, pod) (last_over_time(kubeleak_finding_last_kill_timestamp_seconds{cause=~"container-leak|stats-hang|stream-leak|series-leak|connection-leak|goroutine-leak|churn-leak|heap-leak|unexplained-growth|runtime-leak|node-pressure", container!=""}[1d]))) < 7 * 86400
                )
              ))
            )
            or on (cluster, namespace, workload, container, cause) subject:kubeleak_alert:due{alertname="KubeleakContainerLeak"} and on (cluster, namespace, workload, container, cause) (
              container:kubeleak_finding:held{cause="container-leak"} unless on (cluster, namespace, workload, container, node) (kubeleak_finding{cause=~"container-leak|stats-hang|stream-leak|series-leak|connection-leak|goroutine-leak|churn-leak|heap-leak|unexplained-growth|runtime-leak|node-pressure", container!=""} unless on (cluster, namespace, workload, container, node) (
                kubeleak_finding{cause=~"container-leak|stats-hang|stream-leak|series-leak|connection-leak|goroutine-leak|churn-leak|heap-leak|unexplained-growth|runtime-leak|node-pressure", container!=""} unless on (cluster, namespace, workload, container, cause, node, pod) (
                  (
                    (max by (cluster, namespace, workload, container, cause, node, pod) (kubeleak_finding_exhaustion_timestamp_seconds{cause=~"container-leak|stats-hang|stream-leak|series-leak|connection-leak|goroutine-leak|churn-leak|heap-leak|unexplained-growth|runtime-leak|node-pressure", container!=""}) or max by (cluster, namespace, workload, container, cause, node, pod) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{cause=~"container-leak|stats-hang|stream-leak|series-leak|connection-leak|goroutine-leak|churn-leak|heap-leak|unexplained-growth|runtime-leak|node-pressure", container!=""}[1d]))) - time() >= 7 * 86400 * 2
                    or (max by (cluster, namespace, workload, container, cause, node, pod) (kubeleak_finding_growth_bytes_per_second{cause=~"container-leak|stats-hang|stream-leak|series-leak|connection-leak|goroutine-leak|churn-leak|heap-leak|unexplained-growth|runtime-leak|node-pressure", container!=""}) or max by (cluster, namespace, workload, container, cause, node, pod) (last_over_time(kubeleak_finding_growth_bytes_per_second{cause=~"container-leak|stats-hang|stream-leak|series-leak|connection-leak|goroutine-leak|churn-leak|heap-leak|unexplained-growth|runtime-leak|node-pressure", container!=""}[1d]))) / 1048576 * 3600 < 5 / 2 unless (max by (cluster, namespace, workload, container, cause, node, pod) (kubeleak_finding_exhaustion_timestamp_seconds{cause=~"container-leak|stats-hang|stream-leak|series-leak|connection-leak|goroutine-leak|churn-leak|heap-leak|unexplained-growth|runtime-leak|node-pressure", container!=""}) or max by (cluster, namespace, workload, container, cause, node, pod) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{cause=~"container-leak|stats-hang|stream-leak|series-leak|connection-leak|goroutine-leak|churn-leak|heap-leak|unexplained-growth|runtime-leak|node-pressure", container!=""}[1d])))
                  )
                  unless time() - (max by (cluster, namespace, workload, container, cause, node, pod) (kubeleak_finding_last_kill_timestamp_seconds{cause=~"container-leak|stats-hang|stream-leak|series-leak|connection-leak|goroutine-leak|churn-leak|heap-leak|unexplained-growth|runtime-leak|node-pressure", container!=""}) or max by (cluster, namespace, workload, container, cause, node, pod) (last_over_time(kubeleak_finding_last_kill_timestamp_seconds{cause=~"container-leak|stats-hang|stream-leak|series-leak|connection-leak|goroutine-leak|churn-leak|heap-leak|unexplained-growth|runtime-leak|node-pressure", container!=""}[1d]))) < 7 * 86400
                )
              ))
            )
          labels:
            alertname: KubeleakContainerLeak
            cause: container-leak
        - alert: KubeleakContainerLeak
          expr: subject:kubeleak_alert:due{alertname="KubeleakContainerLeak"}
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: A container climbs steadily towards its memory limit.
            description: '{{ $subject := printf "cluster=%q, namespace=%q, workload=%q, container=%q" (index $labels "cluster") (index $labels "namespace") (index $labels "workload") (index $labels "container") }}Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.workload }} leaks memory, so a higher limit only delays its OOM kill.{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ with $labels.namespace }}&namespace={{ urlquery . }}{{ end }}{{ with $labels.workload }}&workload={{ urlquery . }}{{ end }}{{ with $labels.container }}&container={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakContainerLeak
        - record: subject:kubeleak_alert:due
          expr: count by (cluster, namespace, workload, container, cause) (container:kubeleak_finding:held{cause="oom-spike"})
          labels:
            alertname: KubeleakOomSpike
            cause: oom-spike
        - alert: KubeleakOomSpike
          expr: subject:kubeleak_alert:due{alertname="KubeleakOomSpike"}
          for: 1m
          labels:
            severity: warning
          annotations:
            summary: A container was OOM-killed by a short peak.
            description: '{{ $subject := printf "cluster=%q, namespace=%q, workload=%q, container=%q" (index $labels "cluster") (index $labels "namespace") (index $labels "workload") (index $labels "container") }}Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.workload }} was OOM-killed by a short peak.{{ range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $subject | query }} That is inferred from {{ .Labels.culprit }}.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}{{ range printf `topk(1, kubeleak_finding_suggested_limit_bytes{%[1]s})` $subject | query }} Try a limit of {{ .Value | humanize1024 }}.{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ with $labels.namespace }}&namespace={{ urlquery . }}{{ end }}{{ with $labels.workload }}&workload={{ urlquery . }}{{ end }}{{ with $labels.container }}&container={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakOomSpike
        - record: subject:kubeleak_alert:due
          expr: count by (cluster, namespace, workload, container, cause) (container:kubeleak_finding:held{cause="oom-kill"})
          labels:
            alertname: KubeleakOomKill
            cause: oom-kill
        - alert: KubeleakOomKill
          expr: subject:kubeleak_alert:due{alertname="KubeleakOomKill"}
          for: 1m
          labels:
            severity: warning
          annotations:
            summary: A container ran out of memory, by a leak or by a peak.
            description: '{{ $subject := printf "cluster=%q, namespace=%q, workload=%q, container=%q" (index $labels "cluster") (index $labels "namespace") (index $labels "workload") (index $labels "container") }}Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.workload }} ran out of memory, and what was seen does not say whether by a leak or by a short peak.{{ range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $subject | query }} Look first at {{ .Labels.culprit }}.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ with $labels.namespace }}&namespace={{ urlquery . }}{{ end }}{{ with $labels.workload }}&workload={{ urlquery . }}{{ end }}{{ with $labels.container }}&container={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakOomKill
        - record: subject:kubeleak_alert:due
          expr: |-
            (count by (cluster, node, component, target, cause) (process:kubeleak_finding:held{cause="node-pressure"}))
            unless on (cluster, node, component, target, cause) (
              ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", alertstate="firing"}
              or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
                and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
            )
          labels:
            alertname: KubeleakNodePressure
            cause: node-pressure
        - alert: KubeleakNodePressure
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakNodePressure", component="kubelet", node!=""}) and on (cluster, cause, component) ALERTS{alertname="KubeleakNodePressure", scope="fleet", alertstate="firing"}
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakNodePressure", component="kubelet", node!=""} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}) >= 3
          for: 5m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: A node ran out of memory, and containers were killed or evicted.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): A node ran out of memory, and containers were killed or evicted.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakNodePressure", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakNodePressure", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakNodePressure
        - alert: KubeleakNodePressure
          expr: |-
            (
            subject:kubeleak_alert:due{alertname="KubeleakNodePressure"}
            unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
            unless on (cluster, cause, component) count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakNodePressure", component="kubelet", node!=""} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}) >= 3
            or subject:kubeleak_alert:due{alertname="KubeleakNodePressure"} and on (cluster, node, component, target, cause) ALERTS{alertname="KubeleakNodePressure", alertstate="firing"}
            )
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakNodePressure", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: A node ran out of memory, and containers were killed or evicted.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, target=%q, cause=%q" (index $labels "cluster") (index $labels "node") (index $labels "component") (index $labels "target") (index $labels "cause") }}The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} has lost containers because its node ran out of memory, so higher limits would not help.{{ range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $subject | query }} What grew most is {{ .Labels.culprit }}.{{ end }}{{ range printf `topk(1, kubeleak_finding_function_info{%[1]s})` $subject | query }} Its profiles point to {{ .Labels.function }}.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}{{ with $labels.node }}&node={{ urlquery . }}{{ end }}{{ with $labels.component }}&component={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
            runbook_url: http://localhost:9847/runbooks/KubeleakNodePressure
    - name: kubeleak-4
      interval: 1m
      rules:
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              (
                (
                  (
                    (max by (cluster, node, component, target) (min_over_time(kubeleak_series{component="kubelet", path="/metrics"}[30m])) - max by (cluster, node, component, target) (min_over_time(kubeleak_series{component="kubelet", path="/metrics"}[30m] offset 48h))) / 48 > 200 * 1 / 24
                    and (max by (cluster, node, component, target) (min_over_time(kubeleak_series{component="kubelet", path="/metrics"}[30m] offset 48h)) - max by (cluster, node, component, target) (min_over_time(kubeleak_series{component="kubelet", path="/metrics"}[30m] offset 96h))) / 48 > 200 * 1 / 24
                    and (max by (cluster, node, component, target) (min_over_time(kubeleak_series{component="kubelet", path="/metrics"}[30m] offset 96h)) - max by (cluster, node, component, target) (min_over_time(kubeleak_series{component="kubelet", path="/metrics"}[30m] offset 144h))) / 48 > 200 * 1 / 24
                    # New pods could explain half of it.
                    unless on (cluster, node) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m])) - max by (cluster, node) (min_over_time(kubeleak_node_pods[30m] offset 144h))) * 20 / 48 / 3 > 200 * 1 / 24 / 2
                  )
                  or (
                    (max by (cluster, node, component, target) (min_over_time(kubeleak_series{component="controller-manager", path="/metrics"}[30m])) - max by (cluster, node, component, target) (min_over_time(kubeleak_series{component="controller-manager", path="/metrics"}[30m] offset 48h))) / 48 > 200 * 1 / 24
                    and (max by (cluster, node, component, target) (min_over_time(kubeleak_series{component="controller-manager", path="/metrics"}[30m] offset 48h)) - max by (cluster, node, component, target) (min_over_time(kubeleak_series{component="controller-manager", path="/metrics"}[30m] offset 96h))) / 48 > 200 * 1 / 24
                    and (max by (cluster, node, component, target) (min_over_time(kubeleak_series{component="controller-manager", path="/metrics"}[30m] offset 96h)) - max by (cluster, node, component, target) (min_over_time(kubeleak_series{component="controller-manager", path="/metrics"}[30m] offset 144h))) / 48 > 200 * 1 / 24
                    # New pods could explain half of it.
                    unless on (cluster) (sum by (cluster) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m]))) - sum by (cluster) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m] offset 144h)))) * 0.625 / 48 / 3 > 200 * 1 / 24 / 2
                  )
                ) * 24 / 1
              )
              or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakSeriesGrowthWeek"} and on (cluster, node, component, target) (
                (
                  max by (cluster, node, component, target) (min_over_time(kubeleak_series{component="kubelet", path="/metrics"}[30m]))
                  unless on (cluster, node, component, target) (max by (cluster, node, component, target) (min_over_time(kubeleak_series{component="kubelet", path="/metrics"}[30m])) - max by (cluster, node, component, target) (min_over_time(kubeleak_series{component="kubelet", path="/metrics"}[30m] offset 48h))) / 48 < 200 * 1 / 24 / 2
                )
                or (
                  max by (cluster, node, component, target) (min_over_time(kubeleak_series{component="controller-manager", path="/metrics"}[30m]))
                  unless on (cluster, node, component, target) (max by (cluster, node, component, target) (min_over_time(kubeleak_series{component="controller-manager", path="/metrics"}[30m])) - max by (cluster, node, component, target) (min_over_time(kubeleak_series{component="controller-manager", path="/metrics"}[30m] offset 48h))) / 48 < 200 * 1 / 24 / 2
                )
              )
              or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakSeriesGrowthWeek"} unless on (cluster) (cluster:kubeleak_shards:complete and cluster:kubeleak_shards:complete offset 5m)
            )
            unless on (cluster, node, component, target) (
              present_over_time(ALERTS{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakChurnLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakNodePressure|KubeleakMemoryRunningOut", alertstate="firing"}[2d])
              or present_over_time(subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakChurnLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakNodePressure|KubeleakMemoryRunningOut"}[2d])
                and on (cluster, alertname, cause, component) present_over_time(ALERTS{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakChurnLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakNodePressure|KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}[2d])
            )
          labels:
            alertname: KubeleakSeriesGrowthWeek
        - alert: KubeleakSeriesGrowthWeek
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakSeriesGrowthWeek", component="kubelet", node!=""}) and on (cluster, cause, component) ALERTS{alertname="KubeleakSeriesGrowthWeek", scope="fleet", alertstate="firing"}
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakSeriesGrowthWeek", component="kubelet", node!=""} unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakChurnLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakNodePressure|KubeleakMemoryRunningOut"}) >= 3
          for: 1h
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: The metrics page of a process has grown all week.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): The metrics page of a process has grown all week.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakSeriesGrowthWeek", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakSeriesGrowthWeek", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakSeriesGrowthWeek
        - alert: KubeleakSeriesGrowthWeek
          expr: |-
            (
            subject:kubeleak_alert:due{alertname="KubeleakSeriesGrowthWeek"}
            unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakChurnLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakNodePressure|KubeleakMemoryRunningOut"}
            unless on (cluster, cause, component) count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakSeriesGrowthWeek", component="kubelet", node!=""} unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakChurnLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakNodePressure|KubeleakMemoryRunningOut"}) >= 3
            or subject:kubeleak_alert:due{alertname="KubeleakSeriesGrowthWeek"} and on (cluster, node, component, target) ALERTS{alertname="KubeleakSeriesGrowthWeek", alertstate="firing"}
            )
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakSeriesGrowthWeek", scope="fleet", alertstate="firing"}
          for: 1h
          labels:
            severity: warning
          annotations:
            summary: The metrics page of a process has grown all week.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, target=%q" (index $labels "cluster") (index $labels "node") (index $labels "component") (index $labels "target") }}The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} has added metric series all week, lately {{ $value | humanize }} a day.{{ range printf `topk(1, max by (family) (kubeleak_family_series{%[1]s, family!="(other)"}) - max by (family) (kubeleak_family_series{%[1]s, family!="(other)"} offset 2d) > 0)` $subject | query }} The family that grew most is {{ .Labels.family }}.{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakSeriesGrowthWeek
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              (
                (
                  (
                    (max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m])) - max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 8h))) / 8 > 120 * 1048576 / 24
                    and (max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 8h)) - max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 16h))) / 8 > 120 * 1048576 / 24
                    and (max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 16h)) - max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 24h))) / 8 > 120 * 1048576 / 24
                    # New pods could explain half of it.
                    unless on (cluster, node) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m])) - max by (cluster, node) (min_over_time(kubeleak_node_pods[30m] offset 24h))) * 3145728 / 8 / 3 > 120 * 1048576 / 24 / 2
                  )
                  or (
                    (max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m])) - max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 8h))) / 8 > 120 * 1048576 / 24
                    and (max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 8h)) - max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 16h))) / 8 > 120 * 1048576 / 24
                    and (max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 16h)) - max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 24h))) / 8 > 120 * 1048576 / 24
                    # New pods could explain half of it.
                    unless on (cluster) (sum by (cluster) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m]))) - sum by (cluster) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m] offset 24h)))) * 98304 / 8 / 3 > 120 * 1048576 / 24 / 2
                  )
                ) * 24 / 1048576
              )
              or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthDay"} and on (cluster, node, component, target) (
                (
                  max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m]))
                  unless on (cluster, node, component, target) (max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m])) - max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 8h))) / 8 < 120 * 1048576 / 24 / 2
                )
                or (
                  max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m]))
                  unless on (cluster, node, component, target) (max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m])) - max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 8h))) / 8 < 120 * 1048576 / 24 / 2
                )
              )
              or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthDay"} unless on (cluster) (cluster:kubeleak_shards:complete and cluster:kubeleak_shards:complete offset 5m)
            )
            unless on (cluster, node, component, target) (
              present_over_time(ALERTS{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakChurnLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakNodePressure|KubeleakMemoryRunningOut|KubeleakSeriesGrowthWeek", alertstate="firing"}[8h])
              or present_over_time(subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakChurnLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakNodePressure|KubeleakMemoryRunningOut|KubeleakSeriesGrowthWeek"}[8h])
                and on (cluster, alertname, cause, component) present_over_time(ALERTS{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakChurnLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakNodePressure|KubeleakMemoryRunningOut|KubeleakSeriesGrowthWeek", scope="fleet", alertstate="firing"}[8h])
            )
          labels:
            alertname: KubeleakMemoryGrowthDay
        - alert: KubeleakMemoryGrowthDay
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthDay", component="kubelet", node!=""}) and on (cluster, cause, component) ALERTS{alertname="KubeleakMemoryGrowthDay", scope="fleet", alertstate="firing"}
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthDay", component="kubelet", node!=""} unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakChurnLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakNodePressure|KubeleakMemoryRunningOut|KubeleakSeriesGrowthWeek"}) >= 3
          for: 1h
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: The memory of a process has grown all day.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): The memory of a process has grown all day.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthDay", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthDay", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakMemoryGrowthDay
        - alert: KubeleakMemoryGrowthDay
          expr: |-
            (
            subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthDay"}
            unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakChurnLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakNodePressure|KubeleakMemoryRunningOut|KubeleakSeriesGrowthWeek"}
            unless on (cluster, cause, component) count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthDay", component="kubelet", node!=""} unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakChurnLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakNodePressure|KubeleakMemoryRunningOut|KubeleakSeriesGrowthWeek"}) >= 3
            or subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthDay"} and on (cluster, node, component, target) ALERTS{alertname="KubeleakMemoryGrowthDay", alertstate="firing"}
            )
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakMemoryGrowthDay", scope="fleet", alertstate="firing"}
          for: 1h
          labels:
            severity: warning
          annotations:
            summary: The memory of a process has grown all day.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, target=%q" (index $labels "cluster") (index $labels "node") (index $labels "component") (index $labels "target") }}The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} has grown all day, lately by {{ $value | humanize }} MiB a day.{{ range printf `topk(1, group by (cause) (kubeleak_finding{%[1]s}))` $subject | query }} kubeleak has found a slow {{ .Labels.cause }} in it.{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakMemoryGrowthDay
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              (
                (
                  (
                    (max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m])) - max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 48h))) / 48 > 20 * 1048576 / 24
                    and (max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 48h)) - max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 96h))) / 48 > 20 * 1048576 / 24
                    and (max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 96h)) - max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 144h))) / 48 > 20 * 1048576 / 24
                    # New pods could explain half of it.
                    unless on (cluster, node) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m])) - max by (cluster, node) (min_over_time(kubeleak_node_pods[30m] offset 144h))) * 3145728 / 48 / 3 > 20 * 1048576 / 24 / 2
                  )
                  or (
                    (max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m])) - max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 48h))) / 48 > 20 * 1048576 / 24
                    and (max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 48h)) - max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 96h))) / 48 > 20 * 1048576 / 24
                    and (max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 96h)) - max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 144h))) / 48 > 20 * 1048576 / 24
                    # New pods could explain half of it.
                    unless on (cluster) (sum by (cluster) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m]))) - sum by (cluster) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m] offset 144h)))) * 98304 / 48 / 3 > 20 * 1048576 / 24 / 2
                  )
                ) * 24 / 1048576
              )
              or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthWeek"} and on (cluster, node, component, target) (
                (
                  max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m]))
                  unless on (cluster, node, component, target) (max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m])) - max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 48h))) / 48 < 20 * 1048576 / 24 / 2
                )
                or (
                  max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m]))
                  unless on (cluster, node, component, target) (max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m])) - max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 48h))) / 48 < 20 * 1048576 / 24 / 2
                )
              )
              or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthWeek"} unless on (cluster) (cluster:kubeleak_shards:complete and cluster:kubeleak_shards:complete offset 5m)
            )
            unless on (cluster, node, component, target) (
              present_over_time(ALERTS{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakChurnLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakNodePressure|KubeleakMemoryRunningOut|KubeleakSeriesGrowthWeek|KubeleakMemoryGrowthDay", alertstate="firing"}[2d])
              or present_over_time(subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakChurnLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakNodePressure|KubeleakMemoryRunningOut|KubeleakSeriesGrowthWeek|KubeleakMemoryGrowthDay"}[2d])
                and on (cluster, alertname, cause, component) present_over_time(ALERTS{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakChurnLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakNodePressure|KubeleakMemoryRunningOut|KubeleakSeriesGrowthWeek|KubeleakMemoryGrowthDay", scope="fleet", alertstate="firing"}[2d])
            )
          labels:
            alertname: KubeleakMemoryGrowthWeek
        - alert: KubeleakMemoryGrowthWeek
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthWeek", component="kubelet", node!=""}) and on (cluster, cause, component) ALERTS{alertname="KubeleakMemoryGrowthWeek", scope="fleet", alertstate="firing"}
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthWeek", component="kubelet", node!=""} unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakChurnLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakNodePressure|KubeleakMemoryRunningOut|KubeleakSeriesGrowthWeek|KubeleakMemoryGrowthDay"}) >= 3
          for: 1h
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: The memory of a process has grown all week.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): The memory of a process has grown all week.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthWeek", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthWeek", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakMemoryGrowthWeek
        - alert: KubeleakMemoryGrowthWeek
          expr: |-
            (
            subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthWeek"}
            unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakChurnLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakNodePressure|KubeleakMemoryRunningOut|KubeleakSeriesGrowthWeek|KubeleakMemoryGrowthDay"}
            unless on (cluster, cause, component) count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthWeek", component="kubelet", node!=""} unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakChurnLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakNodePressure|KubeleakMemoryRunningOut|KubeleakSeriesGrowthWeek|KubeleakMemoryGrowthDay"}) >= 3
            or subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthWeek"} and on (cluster, node, component, target) ALERTS{alertname="KubeleakMemoryGrowthWeek", alertstate="firing"}
            )
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakMemoryGrowthWeek", scope="fleet", alertstate="firing"}
          for: 1h
          labels:
            severity: warning
          annotations:
            summary: The memory of a process has grown all week.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, target=%q" (index $labels "cluster") (index $labels "node") (index $labels "component") (index $labels "target") }}The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} has grown all week, lately by {{ $value | humanize }} MiB a day.{{ range printf `topk(1, group by (cause) (kubeleak_finding{%[1]s}))` $subject | query }} kubeleak has found a slow {{ .Labels.cause }} in it.{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakMemoryGrowthWeek
