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
          expr: group by (cluster, node, component) (kubeleak_target_up or kubeleak_target_resident_memory_bytes)
        - record: process:kubeleak_finding:held
          expr: |-
            group by (cluster, node, component, cause) (kubeleak_finding{component!=""} == 1)
            or process:kubeleak_finding:held and on (cluster, node, component, cause) kubeleak_unknown == 1
            # A target that is not reported counts as removed only after a while, and only if kubeleak is whole.
            or process:kubeleak_finding:held unless on (cluster, node, component) process:kubeleak_target:polled unless (
              process:kubeleak_finding:held and on (cluster) (cluster:kubeleak_nodes:listed and cluster:kubeleak_nodes:listed offset 10m)
              unless on (cluster, node, component) present_over_time(process:kubeleak_target:polled[15m])
            )
        - record: container:kubeleak_finding:held
          expr: |-
            group by (cluster, namespace, workload, container, node, cause) (kubeleak_finding{component=""} == 1)
            # Unknown is by node, and may be about another container, so it holds for a limited time.
            or container:kubeleak_finding:held
              and on (cluster, namespace, workload, container, node, cause) present_over_time(kubeleak_finding{component=""}[6h])
              and (container:kubeleak_finding:held and on (cluster, node, cause) kubeleak_unknown{reason!~"no-limit|few-samples"} == 1 or container:kubeleak_finding:held and on (cluster, cause) kubeleak_unknown{node=""} == 1)
            # A target that is not reported counts as removed only after a while, and only if kubeleak is whole.
            or container:kubeleak_finding:held unless on (cluster, node) process:kubeleak_target:polled{component="kubelet"} unless (
              container:kubeleak_finding:held and on (cluster) (cluster:kubeleak_nodes:listed and cluster:kubeleak_nodes:listed offset 10m)
              unless on (cluster, node) present_over_time(process:kubeleak_target:polled{component="kubelet"}[15m])
            )
        - record: component:kubeleak_target:covered
          expr: group by (cluster, component) (kubeleak_target_up == 1 or kubeleak_target_resident_memory_bytes or process:kubeleak_finding:held)
        - record: subject:kubeleak_alert:due
          expr: count by (cluster, node, component, cause) (process:kubeleak_finding:held{cause="stats-hang"})
          labels:
            alertname: KubeleakStatsHang
            cause: stats-hang
        - alert: KubeleakStatsHang
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakStatsHang", component="kubelet"}) >= 3
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakStatsHang", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakStatsHang", scope="fleet", alertstate="firing"}
          for: 1m
          labels:
            severity: critical
            scope: fleet
          annotations:
            summary: Stats requests to a kubelet never return.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): Stats requests to a kubelet never return.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakStatsHang", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakStatsHang", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakStatsHang
        - alert: KubeleakStatsHang
          expr: |-
            subject:kubeleak_alert:due{alertname="KubeleakStatsHang"}
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakStatsHang", scope="fleet", alertstate="firing"}
          for: 1m
          labels:
            severity: critical
          annotations:
            summary: Stats requests to a kubelet never return.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, cause=%q" $labels.cluster $labels.node $labels.component $labels.cause }}The {{ $labels.component }} on {{ $labels.node }} is alive, but its stats requests never return, and each one costs it memory.{{ range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $subject | query }} No answer comes from {{ .Labels.culprit }}.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakStatsHang
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              histogram_quantile(0.99, sum by (cluster, node, component, le) (rate(kubeleak_request_duration_seconds_bucket{path="/stats/summary"}[15m]))) > 5
              and on (cluster, node, component) max_over_time(kubeleak_target_up{path="/stats/summary"}[5m]) == 1
              unless on (cluster, node) present_over_time(kubeleak_node_excused[5m])
              unless on (cluster, node, component) present_over_time(process:kubeleak_finding:held{cause="stats-hang"}[15m])
            )
            or on (cluster, node, component) subject:kubeleak_alert:due{alertname="KubeleakStatsSlow"} unless on (cluster) (cluster:kubeleak_shards:complete and cluster:kubeleak_shards:complete offset 5m)
          labels:
            alertname: KubeleakStatsSlow
        - alert: KubeleakStatsSlow
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakStatsSlow", component="kubelet"}) >= 3
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakStatsSlow", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakStatsSlow", scope="fleet", alertstate="firing"}
          for: 30m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: A kubelet is slow to answer stats requests.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): A kubelet is slow to answer stats requests.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakStatsSlow", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakStatsSlow", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakStatsSlow
        - alert: KubeleakStatsSlow
          expr: |-
            subject:kubeleak_alert:due{alertname="KubeleakStatsSlow"}
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakStatsSlow", scope="fleet", alertstate="firing"}
          for: 30m
          labels:
            severity: warning
          annotations:
            summary: A kubelet is slow to answer stats requests.
            description: The {{ $labels.component }} on {{ $labels.node }} takes {{ $value | humanizeDuration }} to answer /stats/summary at the 99th percentile.
            runbook_url: http://localhost:9847/runbooks/KubeleakStatsSlow
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              min by (cluster, node, component) (max by (cluster, node, component, path) (max_over_time(kubeleak_target_up{path=~"/metrics|/stats/summary"}[5m]))) == 0
              # Many clusters keep their controller-managers out of reach.
              and on (cluster, node, component) (present_over_time(kubeleak_target_up{component="kubelet"}[5m]) or kubeleak_last_success_timestamp_seconds > 0)
              unless on (cluster, node) present_over_time(kubeleak_node_excused[5m])
              unless on (cluster, node, component) present_over_time(process:kubeleak_finding:held{cause="stats-hang"}[15m])
            )
            or on (cluster, node, component) subject:kubeleak_alert:due{alertname="KubeleakBlind"} unless on (cluster) (cluster:kubeleak_shards:complete and cluster:kubeleak_shards:complete offset 5m)
          labels:
            alertname: KubeleakBlind
        - alert: KubeleakBlind
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakBlind", component="kubelet"}) >= 3
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakBlind", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakBlind", scope="fleet", alertstate="firing"}
          for: 15m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: kubeleak cannot read a node that should answer.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): kubeleak cannot read a node that should answer.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakBlind", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakBlind", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakBlind
        - alert: KubeleakBlind
          expr: |-
            subject:kubeleak_alert:due{alertname="KubeleakBlind"}
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakBlind", scope="fleet", alertstate="firing"}
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: kubeleak cannot read a node that should answer.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q" $labels.cluster $labels.node $labels.component }}The {{ $labels.component }} on {{ $labels.node }} cannot be read by kubeleak, so a leak there would go unseen.{{ range printf `topk(1, count by (reason) (kubeleak_unknown{%[1]s, reason!~"warming-up|no-signal"}))` $subject | query }} The reason is: {{ .Labels.reason }}.{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakBlind
        - record: subject:kubeleak_alert:due
          expr: max by (cluster, source) (max_over_time(kubeleak_source_up{source=~"nodes|pods"}[5m])) == 0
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
            runbook_url: http://localhost:9847/runbooks/KubeleakWatchFailing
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
            runbook_url: http://localhost:9847/runbooks/KubeleakAbsent
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              (
                round(clamp_min(min by (cluster, node, component, cause) (kubeleak_finding_exhaustion_timestamp_seconds{component!=""}) - time(), 0), 60) < 4 * 3600
                unless on (cluster, node, component, cause) kubeleak_unknown == 1
              )
              or on (cluster, node, component, cause) subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOut"} and on (cluster, node, component, cause) (
                process:kubeleak_finding:held unless on (cluster, node, component, cause) (
                  kubeleak_finding
                  unless on (cluster, node, component, cause) clamp_min(min by (cluster, node, component, cause) (kubeleak_finding_exhaustion_timestamp_seconds{component!=""}) - time(), 0) < 4 * 3600 * 2
                )
              )
            )
            unless on (cluster, node, component, cause) (
              ALERTS{alertname=~"KubeleakStatsHang", alertstate="firing"}
              or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang"}
                and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHang", scope="fleet", alertstate="firing"}
            )
          labels:
            alertname: KubeleakMemoryRunningOut
        - alert: KubeleakMemoryRunningOut
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOut", component="kubelet"}) >= 3
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOut", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: critical
            scope: fleet
          annotations:
            summary: A leak will soon use up the memory of a node.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): A leak will soon use up the memory of a node.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOut", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOut", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakMemoryRunningOut
        - alert: KubeleakMemoryRunningOut
          expr: |-
            subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOut"}
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: A leak will soon use up the memory of a node.
            description: "{{ $subject := printf \"cluster=%q, node=%q, component=%q, cause=%q\" $labels.cluster $labels.node $labels.component $labels.cause }}The {{ $labels.component }} on {{ $labels.node }} will use up the node's memory in about {{ $value | humanizeDuration }}. The cause is {{ $labels.cause }}.{{ range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=\"\"})` $subject | query }} At fault: {{ .Labels.culprit }}.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600)` $subject | query }} It grows by {{ .Value | humanize1024 }}B an hour.{{ end }}"
            runbook_url: http://localhost:9847/runbooks/KubeleakMemoryRunningOut
        - record: subject:kubeleak_alert:due
          expr: |-
            (count by (cluster, node, component, cause) (process:kubeleak_finding:held{cause="stream-leak"}))
            unless on (cluster, node, component, cause) (
              ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", alertstate="firing"}
              or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
                and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
            )
          labels:
            alertname: KubeleakStreamLeak
            cause: stream-leak
        - alert: KubeleakStreamLeak
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakStreamLeak", component="kubelet"}) >= 3
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakStreamLeak", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakStreamLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: Streams to a kubelet are opened and never closed.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): Streams to a kubelet are opened and never closed.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakStreamLeak", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakStreamLeak", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakStreamLeak
        - alert: KubeleakStreamLeak
          expr: |-
            subject:kubeleak_alert:due{alertname="KubeleakStreamLeak"}
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakStreamLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: Streams to a kubelet are opened and never closed.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, cause=%q" $labels.cluster $labels.node $labels.component $labels.cause }}The {{ $labels.component }} on {{ $labels.node }} holds ever more streams that are never closed.{{ range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $subject | query }} Their kind is {{ .Labels.culprit }}.{{ end }}{{ range printf `topk(1, round(kubeleak_finding_growth_items_per_second{%[1]s} * 3600) > 0)` $subject | query }} The rate is {{ .Value | humanize }} streams an hour.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakStreamLeak
        - record: subject:kubeleak_alert:due
          expr: |-
            (count by (cluster, node, component, cause) (process:kubeleak_finding:held{cause="series-leak"}))
            unless on (cluster, node, component, cause) (
              ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", alertstate="firing"}
              or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
                and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
            )
          labels:
            alertname: KubeleakSeriesLeak
            cause: series-leak
        - alert: KubeleakSeriesLeak
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakSeriesLeak", component="kubelet"}) >= 3
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakSeriesLeak", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakSeriesLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: A Kubernetes component adds metric series and never removes them.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): A Kubernetes component adds metric series and never removes them.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakSeriesLeak", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakSeriesLeak", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakSeriesLeak
        - alert: KubeleakSeriesLeak
          expr: |-
            subject:kubeleak_alert:due{alertname="KubeleakSeriesLeak"}
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakSeriesLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: A Kubernetes component adds metric series and never removes them.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, cause=%q" $labels.cluster $labels.node $labels.component $labels.cause }}The {{ $labels.component }} on {{ $labels.node }} adds metric series and never removes them.{{ range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $subject | query }} They belong to {{ .Labels.culprit }}.{{ end }}{{ range printf `topk(1, round(kubeleak_finding_growth_items_per_second{%[1]s} * 3600) > 0)` $subject | query }} The rate is {{ .Value | humanize }} series an hour.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakSeriesLeak
        - record: subject:kubeleak_alert:due
          expr: |-
            (count by (cluster, node, component, cause) (process:kubeleak_finding:held{cause="churn-leak"}))
            unless on (cluster, node, component, cause) (
              ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", alertstate="firing"}
              or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
                and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
            )
          labels:
            alertname: KubeleakChurnLeak
            cause: churn-leak
        - alert: KubeleakChurnLeak
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakChurnLeak", component="kubelet"}) >= 3
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakChurnLeak", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakChurnLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: The controller-manager keeps memory for pods that were deleted.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): The controller-manager keeps memory for pods that were deleted.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakChurnLeak", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakChurnLeak", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakChurnLeak
        - alert: KubeleakChurnLeak
          expr: |-
            subject:kubeleak_alert:due{alertname="KubeleakChurnLeak"}
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakChurnLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: The controller-manager keeps memory for pods that were deleted.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, cause=%q" $labels.cluster $labels.node $labels.component $labels.cause }}The {{ $labels.component }} on {{ $labels.node }} keeps memory for every pod that is deleted.{{ range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $subject | query }} The most come from {{ .Labels.culprit }}.{{ end }}{{ range printf `topk(1, round(kubeleak_finding_growth_items_per_second{%[1]s} * 3600) > 0)` $subject | query }} The rate is {{ .Value | humanize }} deleted pods an hour.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakChurnLeak
        - record: subject:kubeleak_alert:due
          expr: |-
            (count by (cluster, node, component, cause) (process:kubeleak_finding:held{cause="connection-leak"}))
            unless on (cluster, node, component, cause) (
              ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", alertstate="firing"}
              or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
                and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
            )
          labels:
            alertname: KubeleakConnectionLeak
            cause: connection-leak
        - alert: KubeleakConnectionLeak
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakConnectionLeak", component="kubelet"}) >= 3
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakConnectionLeak", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakConnectionLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: A Kubernetes component leaks file descriptors.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): A Kubernetes component leaks file descriptors.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakConnectionLeak", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakConnectionLeak", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakConnectionLeak
        - alert: KubeleakConnectionLeak
          expr: |-
            subject:kubeleak_alert:due{alertname="KubeleakConnectionLeak"}
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakConnectionLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: A Kubernetes component leaks file descriptors.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, cause=%q" $labels.cluster $labels.node $labels.component $labels.cause }}The {{ $labels.component }} on {{ $labels.node }} keeps opening file descriptors, and streams do not explain them.{{ range printf `topk(1, round(kubeleak_finding_growth_items_per_second{%[1]s} * 3600) > 0)` $subject | query }} The rate is {{ .Value | humanize }} descriptors an hour.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakConnectionLeak
        - record: subject:kubeleak_alert:due
          expr: |-
            (count by (cluster, node, component, cause) (process:kubeleak_finding:held{cause="goroutine-leak"}))
            unless on (cluster, node, component, cause) (
              ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", alertstate="firing"}
              or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
                and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
            )
          labels:
            alertname: KubeleakGoroutineLeak
            cause: goroutine-leak
        - alert: KubeleakGoroutineLeak
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeak", component="kubelet"}) >= 3
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeak", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakGoroutineLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: A Kubernetes component leaks goroutines.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): A Kubernetes component leaks goroutines.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeak", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeak", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakGoroutineLeak
        - alert: KubeleakGoroutineLeak
          expr: |-
            subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeak"}
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakGoroutineLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: A Kubernetes component leaks goroutines.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, cause=%q" $labels.cluster $labels.node $labels.component $labels.cause }}The {{ $labels.component }} on {{ $labels.node }} starts goroutines that never end.{{ range printf `topk(1, round(kubeleak_finding_growth_items_per_second{%[1]s} * 3600) > 0)` $subject | query }} The rate is {{ .Value | humanize }} goroutines an hour.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakGoroutineLeak
        - record: subject:kubeleak_alert:due
          expr: |-
            (count by (cluster, node, component, cause) (process:kubeleak_finding:held{cause="heap-leak"}))
            unless on (cluster, node, component, cause) (
              ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", alertstate="firing"}
              or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
                and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
            )
          labels:
            alertname: KubeleakHeapLeak
            cause: heap-leak
        - alert: KubeleakHeapLeak
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakHeapLeak", component="kubelet"}) >= 3
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakHeapLeak", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakHeapLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: The live heap of a Kubernetes component keeps growing.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): The live heap of a Kubernetes component keeps growing.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakHeapLeak", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakHeapLeak", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakHeapLeak
        - alert: KubeleakHeapLeak
          expr: |-
            subject:kubeleak_alert:due{alertname="KubeleakHeapLeak"}
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakHeapLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: The live heap of a Kubernetes component keeps growing.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, cause=%q" $labels.cluster $labels.node $labels.component $labels.cause }}The {{ $labels.component }} on {{ $labels.node }} keeps more and more objects alive on its Go heap.{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakHeapLeak
        - record: subject:kubeleak_alert:due
          expr: |-
            (count by (cluster, node, component, cause) (process:kubeleak_finding:held{cause="unexplained-growth"}))
            unless on (cluster, node, component, cause) (
              ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", alertstate="firing"}
              or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
                and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
            )
          labels:
            alertname: KubeleakUnexplainedGrowth
            cause: unexplained-growth
        - alert: KubeleakUnexplainedGrowth
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowth", component="kubelet"}) >= 3
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowth", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakUnexplainedGrowth", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: A Kubernetes component grows outside its Go heap.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): A Kubernetes component grows outside its Go heap.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowth", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowth", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakUnexplainedGrowth
        - alert: KubeleakUnexplainedGrowth
          expr: |-
            subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowth"}
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakUnexplainedGrowth", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: A Kubernetes component grows outside its Go heap.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, cause=%q" $labels.cluster $labels.node $labels.component $labels.cause }}The {{ $labels.component }} on {{ $labels.node }} keeps growing, though its Go heap does not.{{ range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $subject | query }} What grows is {{ .Labels.culprit }}.{{ end }}{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakUnexplainedGrowth
        - record: subject:kubeleak_alert:due
          expr: |-
            (count by (cluster, node, component, cause) (process:kubeleak_finding:held{cause="runtime-leak"}))
            unless on (cluster, node, component, cause) (
              ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", alertstate="firing"}
              or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut"}
                and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHang|KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}
            )
          labels:
            alertname: KubeleakRuntimeLeak
            cause: runtime-leak
        - alert: KubeleakRuntimeLeak
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakRuntimeLeak", component="kubelet"}) >= 3
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakRuntimeLeak", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakRuntimeLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: The container runtime of a node keeps growing.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): The container runtime of a node keeps growing.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakRuntimeLeak", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakRuntimeLeak", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakRuntimeLeak
        - alert: KubeleakRuntimeLeak
          expr: |-
            subject:kubeleak_alert:due{alertname="KubeleakRuntimeLeak"}
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakRuntimeLeak", scope="fleet", alertstate="firing"}
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: The container runtime of a node keeps growing.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q, cause=%q" $labels.cluster $labels.node $labels.component $labels.cause }}The {{ $labels.component }} on {{ $labels.node }} reports that the container runtime keeps growing.{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakRuntimeLeak
        - record: subject:kubeleak_alert:due
          expr: count by (cluster, namespace, workload, container, cause) (container:kubeleak_finding:held{cause="container-leak"})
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
            description: '{{ $subject := printf "cluster=%q, namespace=%q, workload=%q, container=%q, cause=%q" $labels.cluster $labels.namespace $labels.workload $labels.container $labels.cause }}Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.workload }} leaks memory, so a higher limit only delays its OOM kill.{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}'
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
            summary: A container was OOM-killed by a short peak, not a leak.
            description: '{{ $subject := printf "cluster=%q, namespace=%q, workload=%q, container=%q, cause=%q" $labels.cluster $labels.namespace $labels.workload $labels.container $labels.cause }}Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.workload }} was OOM-killed by a short peak, not by a leak.{{ range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $subject | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}{{ range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $subject | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}{{ range printf `topk(1, kubeleak_finding_suggested_limit_bytes{%[1]s})` $subject | query }} Try a limit of {{ .Value | humanize1024 }}.{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakOomSpike
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              (
                (
                  (
                    (max by (cluster, node, component) (min_over_time(kubeleak_series{component="kubelet", path="/metrics"}[30m])) - max by (cluster, node, component) (min_over_time(kubeleak_series{component="kubelet", path="/metrics"}[30m] offset 48h))) / 48 > 200 * 1 / 24
                    and (max by (cluster, node, component) (min_over_time(kubeleak_series{component="kubelet", path="/metrics"}[30m] offset 48h)) - max by (cluster, node, component) (min_over_time(kubeleak_series{component="kubelet", path="/metrics"}[30m] offset 96h))) / 48 > 200 * 1 / 24
                    and (max by (cluster, node, component) (min_over_time(kubeleak_series{component="kubelet", path="/metrics"}[30m] offset 96h)) - max by (cluster, node, component) (min_over_time(kubeleak_series{component="kubelet", path="/metrics"}[30m] offset 144h))) / 48 > 200 * 1 / 24
                    # New pods could explain half of it.
                    unless on (cluster, node) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m])) - max by (cluster, node) (min_over_time(kubeleak_node_pods[30m] offset 144h))) * 20 / 48 / 3 > 200 * 1 / 24 / 2
                  )
                  or (
                    (max by (cluster, node, component) (min_over_time(kubeleak_series{component="controller-manager", path="/metrics"}[30m])) - max by (cluster, node, component) (min_over_time(kubeleak_series{component="controller-manager", path="/metrics"}[30m] offset 48h))) / 48 > 200 * 1 / 24
                    and (max by (cluster, node, component) (min_over_time(kubeleak_series{component="controller-manager", path="/metrics"}[30m] offset 48h)) - max by (cluster, node, component) (min_over_time(kubeleak_series{component="controller-manager", path="/metrics"}[30m] offset 96h))) / 48 > 200 * 1 / 24
                    and (max by (cluster, node, component) (min_over_time(kubeleak_series{component="controller-manager", path="/metrics"}[30m] offset 96h)) - max by (cluster, node, component) (min_over_time(kubeleak_series{component="controller-manager", path="/metrics"}[30m] offset 144h))) / 48 > 200 * 1 / 24
                    # New pods could explain half of it.
                    unless on (cluster) (sum by (cluster) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m]))) - sum by (cluster) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m] offset 144h)))) * 0.625 / 48 / 3 > 200 * 1 / 24 / 2
                  )
                ) * 24 / 1
              )
              or on (cluster, node, component) subject:kubeleak_alert:due{alertname="KubeleakSeriesGrowthWeek"} and on (cluster, node, component) (
                (
                  max by (cluster, node, component) (min_over_time(kubeleak_series{component="kubelet", path="/metrics"}[30m]))
                  unless on (cluster, node, component) (max by (cluster, node, component) (min_over_time(kubeleak_series{component="kubelet", path="/metrics"}[30m])) - max by (cluster, node, component) (min_over_time(kubeleak_series{component="kubelet", path="/metrics"}[30m] offset 48h))) / 48 < 200 * 1 / 24 / 2
                )
                or (
                  max by (cluster, node, component) (min_over_time(kubeleak_series{component="controller-manager", path="/metrics"}[30m]))
                  unless on (cluster, node, component) (max by (cluster, node, component) (min_over_time(kubeleak_series{component="controller-manager", path="/metrics"}[30m])) - max by (cluster, node, component) (min_over_time(kubeleak_series{component="controller-manager", path="/metrics"}[30m] offset 48h))) / 48 < 200 * 1 / 24 / 2
                )
              )
              or on (cluster, node, component) subject:kubeleak_alert:due{alertname="KubeleakSeriesGrowthWeek"} unless on (cluster) (cluster:kubeleak_shards:complete and cluster:kubeleak_shards:complete offset 5m)
            )
            unless on (cluster, node, component) (
              present_over_time(ALERTS{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakChurnLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakMemoryRunningOut", alertstate="firing"}[2d])
              or present_over_time(subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakChurnLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakMemoryRunningOut"}[2d])
                and on (cluster, alertname, cause, component) present_over_time(ALERTS{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakChurnLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakMemoryRunningOut", scope="fleet", alertstate="firing"}[2d])
            )
          labels:
            alertname: KubeleakSeriesGrowthWeek
        - alert: KubeleakSeriesGrowthWeek
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakSeriesGrowthWeek", component="kubelet"}) >= 3
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakSeriesGrowthWeek", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakSeriesGrowthWeek", scope="fleet", alertstate="firing"}
          for: 1h
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: The metrics page of a Kubernetes component has grown all week.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): The metrics page of a Kubernetes component has grown all week.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakSeriesGrowthWeek", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakSeriesGrowthWeek", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakSeriesGrowthWeek
        - alert: KubeleakSeriesGrowthWeek
          expr: |-
            subject:kubeleak_alert:due{alertname="KubeleakSeriesGrowthWeek"}
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakSeriesGrowthWeek", scope="fleet", alertstate="firing"}
          for: 1h
          labels:
            severity: warning
          annotations:
            summary: The metrics page of a Kubernetes component has grown all week.
            description: '{{ $subject := printf "cluster=%q, node=%q, component=%q" $labels.cluster $labels.node $labels.component }}The {{ $labels.component }} on {{ $labels.node }} has added metric series all week, lately {{ $value | humanize }} a day.{{ range printf `topk(1, max by (family) (kubeleak_family_series{%[1]s, family!="(other)"}) - max by (family) (kubeleak_family_series{%[1]s, family!="(other)"} offset 2d) > 0)` $subject | query }} The family that grew most is {{ .Labels.family }}.{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakSeriesGrowthWeek
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              (
                (
                  (
                    (max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m])) - max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 8h))) / 8 > 120 * 1048576 / 24
                    and (max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 8h)) - max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 16h))) / 8 > 120 * 1048576 / 24
                    and (max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 16h)) - max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 24h))) / 8 > 120 * 1048576 / 24
                    # New pods could explain half of it.
                    unless on (cluster, node) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m])) - max by (cluster, node) (min_over_time(kubeleak_node_pods[30m] offset 24h))) * 3145728 / 8 / 3 > 120 * 1048576 / 24 / 2
                  )
                  or (
                    (max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m])) - max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 8h))) / 8 > 120 * 1048576 / 24
                    and (max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 8h)) - max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 16h))) / 8 > 120 * 1048576 / 24
                    and (max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 16h)) - max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 24h))) / 8 > 120 * 1048576 / 24
                    # New pods could explain half of it.
                    unless on (cluster) (sum by (cluster) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m]))) - sum by (cluster) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m] offset 24h)))) * 98304 / 8 / 3 > 120 * 1048576 / 24 / 2
                  )
                ) * 24 / 1048576
              )
              or on (cluster, node, component) subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthDay"} and on (cluster, node, component) (
                (
                  max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m]))
                  unless on (cluster, node, component) (max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m])) - max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 8h))) / 8 < 120 * 1048576 / 24 / 2
                )
                or (
                  max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m]))
                  unless on (cluster, node, component) (max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m])) - max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 8h))) / 8 < 120 * 1048576 / 24 / 2
                )
              )
              or on (cluster, node, component) subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthDay"} unless on (cluster) (cluster:kubeleak_shards:complete and cluster:kubeleak_shards:complete offset 5m)
            )
            unless on (cluster, node, component) (
              present_over_time(ALERTS{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakChurnLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakMemoryRunningOut|KubeleakSeriesGrowthWeek", alertstate="firing"}[8h])
              or present_over_time(subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakChurnLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakMemoryRunningOut|KubeleakSeriesGrowthWeek"}[8h])
                and on (cluster, alertname, cause, component) present_over_time(ALERTS{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakChurnLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakMemoryRunningOut|KubeleakSeriesGrowthWeek", scope="fleet", alertstate="firing"}[8h])
            )
          labels:
            alertname: KubeleakMemoryGrowthDay
        - alert: KubeleakMemoryGrowthDay
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthDay", component="kubelet"}) >= 3
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthDay", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakMemoryGrowthDay", scope="fleet", alertstate="firing"}
          for: 1h
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: The memory of a Kubernetes component has grown all day.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): The memory of a Kubernetes component has grown all day.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthDay", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthDay", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakMemoryGrowthDay
        - alert: KubeleakMemoryGrowthDay
          expr: |-
            subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthDay"}
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakMemoryGrowthDay", scope="fleet", alertstate="firing"}
          for: 1h
          labels:
            severity: warning
          annotations:
            summary: The memory of a Kubernetes component has grown all day.
            description: The {{ $labels.component }} on {{ $labels.node }} has grown all day, lately by {{ $value | humanize }} MiB a day.
            runbook_url: http://localhost:9847/runbooks/KubeleakMemoryGrowthDay
        - record: subject:kubeleak_alert:due
          expr: |-
            (
              (
                (
                  (
                    (max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m])) - max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 48h))) / 48 > 20 * 1048576 / 24
                    and (max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 48h)) - max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 96h))) / 48 > 20 * 1048576 / 24
                    and (max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 96h)) - max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 144h))) / 48 > 20 * 1048576 / 24
                    # New pods could explain half of it.
                    unless on (cluster, node) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m])) - max by (cluster, node) (min_over_time(kubeleak_node_pods[30m] offset 144h))) * 3145728 / 48 / 3 > 20 * 1048576 / 24 / 2
                  )
                  or (
                    (max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m])) - max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 48h))) / 48 > 20 * 1048576 / 24
                    and (max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 48h)) - max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 96h))) / 48 > 20 * 1048576 / 24
                    and (max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 96h)) - max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 144h))) / 48 > 20 * 1048576 / 24
                    # New pods could explain half of it.
                    unless on (cluster) (sum by (cluster) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m]))) - sum by (cluster) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m] offset 144h)))) * 98304 / 48 / 3 > 20 * 1048576 / 24 / 2
                  )
                ) * 24 / 1048576
              )
              or on (cluster, node, component) subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthWeek"} and on (cluster, node, component) (
                (
                  max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m]))
                  unless on (cluster, node, component) (max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m])) - max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="kubelet"}[30m] offset 48h))) / 48 < 20 * 1048576 / 24 / 2
                )
                or (
                  max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m]))
                  unless on (cluster, node, component) (max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m])) - max by (cluster, node, component) (min_over_time(kubeleak_target_resident_memory_bytes{component="controller-manager"}[30m] offset 48h))) / 48 < 20 * 1048576 / 24 / 2
                )
              )
              or on (cluster, node, component) subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthWeek"} unless on (cluster) (cluster:kubeleak_shards:complete and cluster:kubeleak_shards:complete offset 5m)
            )
            unless on (cluster, node, component) (
              present_over_time(ALERTS{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakChurnLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakMemoryRunningOut|KubeleakSeriesGrowthWeek|KubeleakMemoryGrowthDay", alertstate="firing"}[2d])
              or present_over_time(subject:kubeleak_alert:due{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakChurnLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakMemoryRunningOut|KubeleakSeriesGrowthWeek|KubeleakMemoryGrowthDay"}[2d])
                and on (cluster, alertname, cause, component) present_over_time(ALERTS{alertname=~"KubeleakStatsHang|KubeleakStreamLeak|KubeleakSeriesLeak|KubeleakChurnLeak|KubeleakConnectionLeak|KubeleakGoroutineLeak|KubeleakHeapLeak|KubeleakUnexplainedGrowth|KubeleakRuntimeLeak|KubeleakMemoryRunningOut|KubeleakSeriesGrowthWeek|KubeleakMemoryGrowthDay", scope="fleet", alertstate="firing"}[2d])
            )
          labels:
            alertname: KubeleakMemoryGrowthWeek
        - alert: KubeleakMemoryGrowthWeek
          expr: |-
            count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthWeek", component="kubelet"}) >= 3
            or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthWeek", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakMemoryGrowthWeek", scope="fleet", alertstate="firing"}
          for: 1h
          labels:
            severity: warning
            scope: fleet
          annotations:
            summary: The memory of a Kubernetes component has grown all week.
            description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): The memory of a Kubernetes component has grown all week.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (kubeleak_target_info{component="kubelet"}) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthWeek", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthWeek", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
            runbook_url: http://localhost:9847/runbooks/KubeleakMemoryGrowthWeek
        - alert: KubeleakMemoryGrowthWeek
          expr: |-
            subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthWeek"}
            unless on (cluster, cause, component) ALERTS{alertname="KubeleakMemoryGrowthWeek", scope="fleet", alertstate="firing"}
          for: 1h
          labels:
            severity: warning
          annotations:
            summary: The memory of a Kubernetes component has grown all week.
            description: The {{ $labels.component }} on {{ $labels.node }} has grown all week, lately by {{ $value | humanize }} MiB a day.
            runbook_url: http://localhost:9847/runbooks/KubeleakMemoryGrowthWeek
