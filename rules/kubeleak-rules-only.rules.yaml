# Written by `kubeleak generate`. To change it, set `alerting` in the config and run that again.
groups:
  - name: kubeleak-rules-only
    interval: 1m
    rules:
      - record: subject:kubeleak_alert:due
        expr: |-
          (
            (
              label_replace(
                sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"stats.*", job="kubelet", metrics_path="/metrics"}[2m])) >= 10
                or max by (cluster, node) (scrape_duration_seconds{job="kubelet", metrics_path="/metrics"} > 5 and up{job="kubelet", metrics_path="/metrics"} == 0)
                  and on (cluster, node) up{job="kubelet", metrics_path="/metrics/cadvisor"} == 1
              , "component", "kubelet", "", "")
            )
            or on (cluster, node, component) subject:kubeleak_alert:due{alertname="KubeleakStatsHangSuspected"} and on (cluster, node, component) (label_replace(up{job="kubelet", metrics_path="/metrics"} == 0, "component", "kubelet", "", ""))
          )
          unless on (cluster, component) present_over_time(component:kubeleak_target:covered[30m])
        labels:
          alertname: KubeleakStatsHangSuspected
          cause: stats-hang
      - alert: KubeleakStatsHangSuspected
        expr: |-
          count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakStatsHangSuspected", component="kubelet"}) >= 3
          or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakStatsHangSuspected", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakStatsHangSuspected", scope="fleet", alertstate="firing"}
        for: 5m
        labels:
          severity: critical
          scope: fleet
        annotations:
          summary: Stats requests to a kubelet never return.
          description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): Stats requests to a kubelet never return.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakStatsHangSuspected", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakStatsHangSuspected", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
          runbook_url: http://localhost:9847/runbooks/KubeleakStatsHangSuspected
      - alert: KubeleakStatsHangSuspected
        expr: |-
          subject:kubeleak_alert:due{alertname="KubeleakStatsHangSuspected"}
          unless on (cluster, cause, component) ALERTS{alertname="KubeleakStatsHangSuspected", scope="fleet", alertstate="firing"}
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Stats requests to a kubelet never return.
          description: The {{ $labels.component }} on {{ $labels.node }} is alive, but requests pile up in it or its /metrics times out.
          runbook_url: http://localhost:9847/runbooks/KubeleakStatsHangSuspected
      - record: subject:kubeleak_alert:due
        expr: |-
          (
            (
              round(
                clamp_min(
                  max by (cluster, node) (kube_node_status_capacity{resource="memory", job="kube-state-metrics"})
                  - sum by (cluster, node) (container_memory_working_set_bytes{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"})
                  - max by (cluster, node) (process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"})
                , 0) / 1048576
                / on (cluster, node) group_right () (
                  max by (cluster, node, component) (
                    label_replace(
                      (max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[5m])) - max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[5m] offset 20m))) * 3 > 100 * 1048576
                      and (max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[5m] offset 20m)) - max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[5m] offset 40m))) * 3 > 100 * 1048576
                      and (max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[5m] offset 40m)) - max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[5m] offset 1h))) * 3 > 100 * 1048576
                      # New pods could explain half of it.
                      unless on (cluster, node) (max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[5m])) - max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[5m] offset 1h))) * 3145728 * 3 / 3 > 100 * 1048576 / 2
                    , "component", "kubelet", "", "")
                  ) / 1048576
                ) * 3600
              , 60) < 4 * 3600
            )
            or on (cluster, node, component) subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOutSuspected"} and on (cluster, node, component) (
              label_replace(
                max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[5m]))
                unless on (cluster, node) (max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[5m])) - max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[5m] offset 20m))) * 3 < 100 * 1048576 / 2
                or up{job="kubelet", metrics_path="/metrics"} == 0
              , "component", "kubelet", "", "")
            )
          )
          unless on (cluster, node, component) (
            ALERTS{alertname=~"KubeleakStatsHangSuspected", alertstate="firing"}
            or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected"}
              and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHangSuspected", scope="fleet", alertstate="firing"}
          )
          unless on (cluster, component) present_over_time(component:kubeleak_target:covered[30m])
        labels:
          alertname: KubeleakMemoryRunningOutSuspected
      - alert: KubeleakMemoryRunningOutSuspected
        expr: |-
          count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOutSuspected", component="kubelet"}) >= 3
          or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOutSuspected", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakMemoryRunningOutSuspected", scope="fleet", alertstate="firing"}
        for: 5m
        labels:
          severity: critical
          scope: fleet
        annotations:
          summary: A leak will soon use up the memory of a node.
          description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): A leak will soon use up the memory of a node.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOutSuspected", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOutSuspected", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
          runbook_url: http://localhost:9847/runbooks/KubeleakMemoryRunningOutSuspected
      - alert: KubeleakMemoryRunningOutSuspected
        expr: |-
          subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOutSuspected"}
          unless on (cluster, cause, component) ALERTS{alertname="KubeleakMemoryRunningOutSuspected", scope="fleet", alertstate="firing"}
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: A leak will soon use up the memory of a node.
          description: The {{ $labels.component }} on {{ $labels.node }} grows fast enough to use up the node's memory in about {{ $value | humanizeDuration }}.
          runbook_url: http://localhost:9847/runbooks/KubeleakMemoryRunningOutSuspected
      - record: subject:kubeleak_alert:due
        expr: |-
          (
            (
              max by (cluster, node, component) (
                label_replace(
                  (sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m])) - sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m] offset 20m))) * 3 > 40
                  and (sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m] offset 20m)) - sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m] offset 40m))) * 3 > 40
                  and (sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m] offset 40m)) - sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m] offset 1h))) * 3 > 40
                  # New pods could explain half of it.
                  unless on (cluster, node) (max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[5m])) - max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[5m] offset 1h))) * 2 * 3 / 3 > 40 / 2
                , "component", "kubelet", "", "")
              )
            )
            or on (cluster, node, component) subject:kubeleak_alert:due{alertname="KubeleakStreamLeakSuspected"} and on (cluster, node, component) (
              label_replace(
                sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m]))
                unless on (cluster, node) (sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m])) - sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m] offset 20m))) * 3 < 40 / 2
                or up{job="kubelet", metrics_path="/metrics"} == 0
              , "component", "kubelet", "", "")
            )
          )
          unless on (cluster, node, component) (
            ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakMemoryRunningOutSuspected", alertstate="firing"}
            or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakMemoryRunningOutSuspected"}
              and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakMemoryRunningOutSuspected", scope="fleet", alertstate="firing"}
          )
          unless on (cluster, component) present_over_time(component:kubeleak_target:covered[30m])
        labels:
          alertname: KubeleakStreamLeakSuspected
          cause: stream-leak
      - alert: KubeleakStreamLeakSuspected
        expr: |-
          count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakStreamLeakSuspected", component="kubelet"}) >= 3
          or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakStreamLeakSuspected", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakStreamLeakSuspected", scope="fleet", alertstate="firing"}
        for: 10m
        labels:
          severity: warning
          scope: fleet
        annotations:
          summary: Streams to a kubelet are opened and never closed.
          description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): Streams to a kubelet are opened and never closed.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakStreamLeakSuspected", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakStreamLeakSuspected", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
          runbook_url: http://localhost:9847/runbooks/KubeleakStreamLeakSuspected
      - alert: KubeleakStreamLeakSuspected
        expr: |-
          subject:kubeleak_alert:due{alertname="KubeleakStreamLeakSuspected"}
          unless on (cluster, cause, component) ALERTS{alertname="KubeleakStreamLeakSuspected", scope="fleet", alertstate="firing"}
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Streams to a kubelet are opened and never closed.
          description: The {{ $labels.component }} on {{ $labels.node }} gains {{ $value | humanize }} open streams an hour.
          runbook_url: http://localhost:9847/runbooks/KubeleakStreamLeakSuspected
      - record: subject:kubeleak_alert:due
        expr: |-
          (
            (
              max by (cluster, node, component) (
                label_replace(
                  (max by (cluster, node) (max_over_time(scrape_samples_scraped{job="kubelet", metrics_path="/metrics"}[30m])) - max by (cluster, node) (max_over_time(scrape_samples_scraped{job="kubelet", metrics_path="/metrics"}[30m] offset 4h))) / 4 > 70
                  and (max by (cluster, node) (max_over_time(scrape_samples_scraped{job="kubelet", metrics_path="/metrics"}[30m] offset 4h)) - max by (cluster, node) (max_over_time(scrape_samples_scraped{job="kubelet", metrics_path="/metrics"}[30m] offset 8h))) / 4 > 70
                  and (max by (cluster, node) (max_over_time(scrape_samples_scraped{job="kubelet", metrics_path="/metrics"}[30m] offset 8h)) - max by (cluster, node) (max_over_time(scrape_samples_scraped{job="kubelet", metrics_path="/metrics"}[30m] offset 12h))) / 4 > 70
                  # New pods could explain half of it.
                  unless on (cluster, node) (max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m])) - max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m] offset 12h))) * 20 / 4 / 3 > 70 / 2
                  # It was as high at this time yesterday.
                  unless abs(max by (cluster, node) (max_over_time(scrape_samples_scraped{job="kubelet", metrics_path="/metrics"}[30m])) - max by (cluster, node) (max_over_time(scrape_samples_scraped{job="kubelet", metrics_path="/metrics"}[30m] offset 24h))) / 4 < 70
                , "component", "kubelet", "", "")
                or label_replace(
                  label_replace(
                    (max by (cluster, instance) (max_over_time(scrape_samples_scraped{job="kube-controller-manager"}[30m])) - max by (cluster, instance) (max_over_time(scrape_samples_scraped{job="kube-controller-manager"}[30m] offset 4h))) / 4 > 70
                    and (max by (cluster, instance) (max_over_time(scrape_samples_scraped{job="kube-controller-manager"}[30m] offset 4h)) - max by (cluster, instance) (max_over_time(scrape_samples_scraped{job="kube-controller-manager"}[30m] offset 8h))) / 4 > 70
                    and (max by (cluster, instance) (max_over_time(scrape_samples_scraped{job="kube-controller-manager"}[30m] offset 8h)) - max by (cluster, instance) (max_over_time(scrape_samples_scraped{job="kube-controller-manager"}[30m] offset 12h))) / 4 > 70
                    # New pods could explain half of it.
                    unless on (cluster) (sum by (cluster) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m])) - sum by (cluster) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m] offset 12h))) * 0.625 / 4 / 3 > 70 / 2
                    # It was as high at this time yesterday.
                    unless abs(max by (cluster, instance) (max_over_time(scrape_samples_scraped{job="kube-controller-manager"}[30m])) - max by (cluster, instance) (max_over_time(scrape_samples_scraped{job="kube-controller-manager"}[30m] offset 24h))) / 4 < 70
                  , "node", "$1", "instance", "(.*)")
                , "component", "controller-manager", "", "")
              )
            )
            or on (cluster, node, component) subject:kubeleak_alert:due{alertname="KubeleakSeriesLeakSuspected"} and on (cluster, node, component) (
              label_replace(
                max by (cluster, node) (max_over_time(scrape_samples_scraped{job="kubelet", metrics_path="/metrics"}[30m]))
                unless on (cluster, node) (max by (cluster, node) (max_over_time(scrape_samples_scraped{job="kubelet", metrics_path="/metrics"}[30m])) - max by (cluster, node) (max_over_time(scrape_samples_scraped{job="kubelet", metrics_path="/metrics"}[30m] offset 4h))) / 4 < 70 / 2
                or up{job="kubelet", metrics_path="/metrics"} == 0
              , "component", "kubelet", "", "")
              or label_replace(
                label_replace(
                  max by (cluster, instance) (max_over_time(scrape_samples_scraped{job="kube-controller-manager"}[30m]))
                  unless on (cluster, instance) (max by (cluster, instance) (max_over_time(scrape_samples_scraped{job="kube-controller-manager"}[30m])) - max by (cluster, instance) (max_over_time(scrape_samples_scraped{job="kube-controller-manager"}[30m] offset 4h))) / 4 < 70 / 2
                  or up{job="kube-controller-manager"} == 0
                , "node", "$1", "instance", "(.*)")
              , "component", "controller-manager", "", "")
            )
          )
          unless on (cluster, node, component) (
            ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakMemoryRunningOutSuspected", alertstate="firing"}
            or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakMemoryRunningOutSuspected"}
              and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakMemoryRunningOutSuspected", scope="fleet", alertstate="firing"}
          )
          unless on (cluster, component) present_over_time(component:kubeleak_target:covered[30m])
        labels:
          alertname: KubeleakSeriesLeakSuspected
          cause: series-leak
      - alert: KubeleakSeriesLeakSuspected
        expr: |-
          count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakSeriesLeakSuspected", component="kubelet"}) >= 3
          or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakSeriesLeakSuspected", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakSeriesLeakSuspected", scope="fleet", alertstate="firing"}
        for: 15m
        labels:
          severity: warning
          scope: fleet
        annotations:
          summary: A Kubernetes component adds metric series and never removes them.
          description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): A Kubernetes component adds metric series and never removes them.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakSeriesLeakSuspected", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakSeriesLeakSuspected", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
          runbook_url: http://localhost:9847/runbooks/KubeleakSeriesLeakSuspected
      - alert: KubeleakSeriesLeakSuspected
        expr: |-
          subject:kubeleak_alert:due{alertname="KubeleakSeriesLeakSuspected"}
          unless on (cluster, cause, component) ALERTS{alertname="KubeleakSeriesLeakSuspected", scope="fleet", alertstate="firing"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A Kubernetes component adds metric series and never removes them.
          description: The {{ $labels.component }} on {{ $labels.node }} adds {{ $value | humanize }} metric series an hour.
          runbook_url: http://localhost:9847/runbooks/KubeleakSeriesLeakSuspected
      - record: subject:kubeleak_alert:due
        expr: |-
          (
            (
              min by (cluster, namespace, workload, container) (label_replace(
                round((max by (cluster, namespace, pod, container) (kube_pod_container_resource_limits{resource="memory", job="kube-state-metrics"}) - max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m]))) / ((max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m])) - max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m] offset 20m))) > max by (cluster, namespace, pod, container) (kube_pod_container_resource_limits{resource="memory", job="kube-state-metrics"}) / 200) * 1200, 60) < 2 * 3600
                and max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m])) > max by (cluster, namespace, pod, container) (kube_pod_container_resource_limits{resource="memory", job="kube-state-metrics"}) / 2
                and abs((max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m] offset 20m)) - max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m] offset 40m))) / (max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m])) - max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m] offset 20m))) - 1) < 0.35
                and abs((max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m] offset 40m)) - max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m] offset 1h))) / (max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m])) - max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m] offset 20m))) - 1) < 0.35
              , "workload", "$1", "pod", "(.+?)((-[b-df-hj-np-tv-z2-9]{8,10}|-[0-9]{8,10})?-[b-df-hj-np-tv-z2-9]{5}|-[0-9]{1,4})?"))
            )
            or on (cluster, namespace, workload, container) subject:kubeleak_alert:due{alertname="KubeleakContainerLeakSuspected"} and on (cluster, namespace, workload, container) (
              group by (cluster, namespace, workload, container) (label_replace(
                (max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m])) - max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m] offset 20m))) > max by (cluster, namespace, pod, container) (kube_pod_container_resource_limits{resource="memory", job="kube-state-metrics"}) / 200
                or max by (cluster, namespace, pod, container) (
                  kube_pod_container_status_last_terminated_reason{reason="OOMKilled", job="kube-state-metrics"} == 1
                  and on (cluster, namespace, pod, container) (kube_pod_container_status_restarts_total{job="kube-state-metrics"} > kube_pod_container_status_restarts_total{job="kube-state-metrics"} offset 1h or kube_pod_container_status_restarts_total{job="kube-state-metrics"} > 0 unless kube_pod_container_status_restarts_total{job="kube-state-metrics"} offset 1h and on (cluster, namespace, pod) kube_pod_created{job="kube-state-metrics"} > time() - 3600)
                  or kube_pod_container_status_terminated_reason{reason="OOMKilled", job="kube-state-metrics"} == 1 unless kube_pod_container_status_terminated_reason{reason="OOMKilled", job="kube-state-metrics"} offset 1h == 1
                )
              , "workload", "$1", "pod", "(.+?)((-[b-df-hj-np-tv-z2-9]{8,10}|-[0-9]{8,10})?-[b-df-hj-np-tv-z2-9]{5}|-[0-9]{1,4})?"))
            )
          )
          unless on (cluster) present_over_time(component:kubeleak_target:covered[30m])
        labels:
          alertname: KubeleakContainerLeakSuspected
          cause: container-leak
      - alert: KubeleakContainerLeakSuspected
        expr: subject:kubeleak_alert:due{alertname="KubeleakContainerLeakSuspected"}
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A container climbs steadily towards its memory limit.
          description: Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.workload }} climbs steadily, and reaches its memory limit in about {{ $value | humanizeDuration }}.
          runbook_url: http://localhost:9847/runbooks/KubeleakContainerLeakSuspected
      - record: subject:kubeleak_alert:due
        expr: |-
          (
            (
              max by (cluster, node, component) (
                label_replace(
                  label_replace(
                    (max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m])) - max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 2h))) / 2 > 30 * 1048576
                    and (max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 2h)) - max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 4h))) / 2 > 30 * 1048576
                    and (max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 4h)) - max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 6h))) / 2 > 30 * 1048576
                    # New pods could explain half of it.
                    unless on (cluster) (sum by (cluster) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m])) - sum by (cluster) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m] offset 6h))) * 98304 / 2 / 3 > 30 * 1048576 / 2
                    # It was as high at this time yesterday.
                    unless abs(max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m])) - max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 24h))) / 2 < 30 * 1048576
                  , "node", "$1", "instance", "(.*)")
                , "component", "controller-manager", "", "")
              ) / 1048576
              and on (cluster) sum by (cluster) (increase(kubelet_started_pods_total{job="kubelet", metrics_path="/metrics"}[1h])) >= 100
            )
            or on (cluster, node, component) subject:kubeleak_alert:due{alertname="KubeleakChurnLeakSuspected"} and on (cluster, node, component) (
              label_replace(
                label_replace(
                  max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m]))
                  unless on (cluster, instance) (max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m])) - max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 2h))) / 2 < 30 * 1048576 / 2
                  or up{job="kube-controller-manager"} == 0
                , "node", "$1", "instance", "(.*)")
              , "component", "controller-manager", "", "")
            )
          )
          unless on (cluster, node, component) (
            present_over_time(ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakMemoryRunningOutSuspected", alertstate="firing"}[4h])
            or present_over_time(subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakMemoryRunningOutSuspected"}[4h])
              and on (cluster, alertname, cause, component) present_over_time(ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakMemoryRunningOutSuspected", scope="fleet", alertstate="firing"}[4h])
          )
          unless on (cluster, component) present_over_time(component:kubeleak_target:covered[30m])
        labels:
          alertname: KubeleakChurnLeakSuspected
          cause: churn-leak
      - alert: KubeleakChurnLeakSuspected
        expr: |-
          count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakChurnLeakSuspected", component="kubelet"}) >= 3
          or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakChurnLeakSuspected", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakChurnLeakSuspected", scope="fleet", alertstate="firing"}
        for: 15m
        labels:
          severity: warning
          scope: fleet
        annotations:
          summary: The controller-manager keeps memory for pods that were deleted.
          description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): The controller-manager keeps memory for pods that were deleted.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakChurnLeakSuspected", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakChurnLeakSuspected", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
          runbook_url: http://localhost:9847/runbooks/KubeleakChurnLeakSuspected
      - alert: KubeleakChurnLeakSuspected
        expr: |-
          subject:kubeleak_alert:due{alertname="KubeleakChurnLeakSuspected"}
          unless on (cluster, cause, component) ALERTS{alertname="KubeleakChurnLeakSuspected", scope="fleet", alertstate="firing"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The controller-manager keeps memory for pods that were deleted.
          description: The {{ $labels.component }} on {{ $labels.node }} grows by {{ $value | humanize }} MiB an hour while pods come and go.
          runbook_url: http://localhost:9847/runbooks/KubeleakChurnLeakSuspected
      - record: subject:kubeleak_alert:due
        expr: |-
          (
            (
              max by (cluster, node, component) (
                label_replace(
                  (max by (cluster, node) (min_over_time(process_open_fds{job="kubelet", metrics_path="/metrics"}[30m])) - max by (cluster, node) (min_over_time(process_open_fds{job="kubelet", metrics_path="/metrics"}[30m] offset 4h))) / 4 > 30
                  and (max by (cluster, node) (min_over_time(process_open_fds{job="kubelet", metrics_path="/metrics"}[30m] offset 4h)) - max by (cluster, node) (min_over_time(process_open_fds{job="kubelet", metrics_path="/metrics"}[30m] offset 8h))) / 4 > 30
                  and (max by (cluster, node) (min_over_time(process_open_fds{job="kubelet", metrics_path="/metrics"}[30m] offset 8h)) - max by (cluster, node) (min_over_time(process_open_fds{job="kubelet", metrics_path="/metrics"}[30m] offset 12h))) / 4 > 30
                  # New pods could explain half of it.
                  unless on (cluster, node) (max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m])) - max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m] offset 12h))) * 2 / 4 / 3 > 30 / 2
                  # It was as high at this time yesterday.
                  unless abs(max by (cluster, node) (min_over_time(process_open_fds{job="kubelet", metrics_path="/metrics"}[30m])) - max by (cluster, node) (min_over_time(process_open_fds{job="kubelet", metrics_path="/metrics"}[30m] offset 24h))) / 4 < 30
                , "component", "kubelet", "", "")
                or label_replace(
                  label_replace(
                    (max by (cluster, instance) (min_over_time(process_open_fds{job="kube-controller-manager"}[30m])) - max by (cluster, instance) (min_over_time(process_open_fds{job="kube-controller-manager"}[30m] offset 4h))) / 4 > 30
                    and (max by (cluster, instance) (min_over_time(process_open_fds{job="kube-controller-manager"}[30m] offset 4h)) - max by (cluster, instance) (min_over_time(process_open_fds{job="kube-controller-manager"}[30m] offset 8h))) / 4 > 30
                    and (max by (cluster, instance) (min_over_time(process_open_fds{job="kube-controller-manager"}[30m] offset 8h)) - max by (cluster, instance) (min_over_time(process_open_fds{job="kube-controller-manager"}[30m] offset 12h))) / 4 > 30
                    # New pods could explain half of it.
                    unless on (cluster) (sum by (cluster) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m])) - sum by (cluster) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m] offset 12h))) * 0.0625 / 4 / 3 > 30 / 2
                    # It was as high at this time yesterday.
                    unless abs(max by (cluster, instance) (min_over_time(process_open_fds{job="kube-controller-manager"}[30m])) - max by (cluster, instance) (min_over_time(process_open_fds{job="kube-controller-manager"}[30m] offset 24h))) / 4 < 30
                  , "node", "$1", "instance", "(.*)")
                , "component", "controller-manager", "", "")
              )
            )
            or on (cluster, node, component) subject:kubeleak_alert:due{alertname="KubeleakConnectionLeakSuspected"} and on (cluster, node, component) (
              label_replace(
                max by (cluster, node) (min_over_time(process_open_fds{job="kubelet", metrics_path="/metrics"}[30m]))
                unless on (cluster, node) (max by (cluster, node) (min_over_time(process_open_fds{job="kubelet", metrics_path="/metrics"}[30m])) - max by (cluster, node) (min_over_time(process_open_fds{job="kubelet", metrics_path="/metrics"}[30m] offset 4h))) / 4 < 30 / 2
                or up{job="kubelet", metrics_path="/metrics"} == 0
              , "component", "kubelet", "", "")
              or label_replace(
                label_replace(
                  max by (cluster, instance) (min_over_time(process_open_fds{job="kube-controller-manager"}[30m]))
                  unless on (cluster, instance) (max by (cluster, instance) (min_over_time(process_open_fds{job="kube-controller-manager"}[30m])) - max by (cluster, instance) (min_over_time(process_open_fds{job="kube-controller-manager"}[30m] offset 4h))) / 4 < 30 / 2
                  or up{job="kube-controller-manager"} == 0
                , "node", "$1", "instance", "(.*)")
              , "component", "controller-manager", "", "")
            )
          )
          unless on (cluster, node, component) (
            present_over_time(ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected", alertstate="firing"}[4h])
            or present_over_time(subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected"}[4h])
              and on (cluster, alertname, cause, component) present_over_time(ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected", scope="fleet", alertstate="firing"}[4h])
          )
          unless on (cluster, component) present_over_time(component:kubeleak_target:covered[30m])
        labels:
          alertname: KubeleakConnectionLeakSuspected
          cause: connection-leak
      - alert: KubeleakConnectionLeakSuspected
        expr: |-
          count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakConnectionLeakSuspected", component="kubelet"}) >= 3
          or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakConnectionLeakSuspected", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakConnectionLeakSuspected", scope="fleet", alertstate="firing"}
        for: 15m
        labels:
          severity: warning
          scope: fleet
        annotations:
          summary: A Kubernetes component leaks file descriptors.
          description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): A Kubernetes component leaks file descriptors.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakConnectionLeakSuspected", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakConnectionLeakSuspected", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
          runbook_url: http://localhost:9847/runbooks/KubeleakConnectionLeakSuspected
      - alert: KubeleakConnectionLeakSuspected
        expr: |-
          subject:kubeleak_alert:due{alertname="KubeleakConnectionLeakSuspected"}
          unless on (cluster, cause, component) ALERTS{alertname="KubeleakConnectionLeakSuspected", scope="fleet", alertstate="firing"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A Kubernetes component leaks file descriptors.
          description: The {{ $labels.component }} on {{ $labels.node }} gains {{ $value | humanize }} file descriptors an hour.
          runbook_url: http://localhost:9847/runbooks/KubeleakConnectionLeakSuspected
      - record: subject:kubeleak_alert:due
        expr: |-
          (
            count by (cluster, namespace, workload, container) (label_replace(
              max by (cluster, namespace, pod, container) (
                kube_pod_container_status_last_terminated_reason{reason="OOMKilled", job="kube-state-metrics"} == 1
                and on (cluster, namespace, pod, container) (kube_pod_container_status_restarts_total{job="kube-state-metrics"} > kube_pod_container_status_restarts_total{job="kube-state-metrics"} offset 1h or kube_pod_container_status_restarts_total{job="kube-state-metrics"} > 0 unless kube_pod_container_status_restarts_total{job="kube-state-metrics"} offset 1h and on (cluster, namespace, pod) kube_pod_created{job="kube-state-metrics"} > time() - 3600)
                or kube_pod_container_status_terminated_reason{reason="OOMKilled", job="kube-state-metrics"} == 1 unless kube_pod_container_status_terminated_reason{reason="OOMKilled", job="kube-state-metrics"} offset 1h == 1
              )
            , "workload", "$1", "pod", "(.+?)((-[b-df-hj-np-tv-z2-9]{8,10}|-[0-9]{8,10})?-[b-df-hj-np-tv-z2-9]{5}|-[0-9]{1,4})?")) >= 1
          )
          unless on (cluster, namespace, workload, container) (present_over_time(ALERTS{alertname=~"KubeleakContainerLeakSuspected", alertstate="firing"}[1h]))
          unless on (cluster) present_over_time(component:kubeleak_target:covered[30m])
        labels:
          alertname: KubeleakOomSpikeSuspected
          cause: oom-spike
      - alert: KubeleakOomSpikeSuspected
        expr: subject:kubeleak_alert:due{alertname="KubeleakOomSpikeSuspected"}
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A container was OOM-killed by a short peak, not a leak.
          description: Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.workload }} was OOM-killed in {{ $value }} pod(s) within the hour, and no long climb came before.
          runbook_url: http://localhost:9847/runbooks/KubeleakOomSpikeSuspected
      - record: subject:kubeleak_alert:due
        expr: |-
          (
            (
              max by (cluster, node, component) (
                label_replace(
                  (max by (cluster, node) (min_over_time(go_goroutines{job="kubelet", metrics_path="/metrics"}[30m])) - max by (cluster, node) (min_over_time(go_goroutines{job="kubelet", metrics_path="/metrics"}[30m] offset 4h))) / 4 > 60
                  and (max by (cluster, node) (min_over_time(go_goroutines{job="kubelet", metrics_path="/metrics"}[30m] offset 4h)) - max by (cluster, node) (min_over_time(go_goroutines{job="kubelet", metrics_path="/metrics"}[30m] offset 8h))) / 4 > 60
                  and (max by (cluster, node) (min_over_time(go_goroutines{job="kubelet", metrics_path="/metrics"}[30m] offset 8h)) - max by (cluster, node) (min_over_time(go_goroutines{job="kubelet", metrics_path="/metrics"}[30m] offset 12h))) / 4 > 60
                  # New pods could explain half of it.
                  unless on (cluster, node) (max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m])) - max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m] offset 12h))) * 12 / 4 / 3 > 60 / 2
                  # It was as high at this time yesterday.
                  unless abs(max by (cluster, node) (min_over_time(go_goroutines{job="kubelet", metrics_path="/metrics"}[30m])) - max by (cluster, node) (min_over_time(go_goroutines{job="kubelet", metrics_path="/metrics"}[30m] offset 24h))) / 4 < 60
                , "component", "kubelet", "", "")
                or label_replace(
                  label_replace(
                    (max by (cluster, instance) (min_over_time(go_goroutines{job="kube-controller-manager"}[30m])) - max by (cluster, instance) (min_over_time(go_goroutines{job="kube-controller-manager"}[30m] offset 4h))) / 4 > 60
                    and (max by (cluster, instance) (min_over_time(go_goroutines{job="kube-controller-manager"}[30m] offset 4h)) - max by (cluster, instance) (min_over_time(go_goroutines{job="kube-controller-manager"}[30m] offset 8h))) / 4 > 60
                    and (max by (cluster, instance) (min_over_time(go_goroutines{job="kube-controller-manager"}[30m] offset 8h)) - max by (cluster, instance) (min_over_time(go_goroutines{job="kube-controller-manager"}[30m] offset 12h))) / 4 > 60
                    # New pods could explain half of it.
                    unless on (cluster) (sum by (cluster) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m])) - sum by (cluster) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m] offset 12h))) * 0.375 / 4 / 3 > 60 / 2
                    # It was as high at this time yesterday.
                    unless abs(max by (cluster, instance) (min_over_time(go_goroutines{job="kube-controller-manager"}[30m])) - max by (cluster, instance) (min_over_time(go_goroutines{job="kube-controller-manager"}[30m] offset 24h))) / 4 < 60
                  , "node", "$1", "instance", "(.*)")
                , "component", "controller-manager", "", "")
              )
            )
            or on (cluster, node, component) subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeakSuspected"} and on (cluster, node, component) (
              label_replace(
                max by (cluster, node) (min_over_time(go_goroutines{job="kubelet", metrics_path="/metrics"}[30m]))
                unless on (cluster, node) (max by (cluster, node) (min_over_time(go_goroutines{job="kubelet", metrics_path="/metrics"}[30m])) - max by (cluster, node) (min_over_time(go_goroutines{job="kubelet", metrics_path="/metrics"}[30m] offset 4h))) / 4 < 60 / 2
                or up{job="kubelet", metrics_path="/metrics"} == 0
              , "component", "kubelet", "", "")
              or label_replace(
                label_replace(
                  max by (cluster, instance) (min_over_time(go_goroutines{job="kube-controller-manager"}[30m]))
                  unless on (cluster, instance) (max by (cluster, instance) (min_over_time(go_goroutines{job="kube-controller-manager"}[30m])) - max by (cluster, instance) (min_over_time(go_goroutines{job="kube-controller-manager"}[30m] offset 4h))) / 4 < 60 / 2
                  or up{job="kube-controller-manager"} == 0
                , "node", "$1", "instance", "(.*)")
              , "component", "controller-manager", "", "")
            )
          )
          unless on (cluster, node, component) (
            present_over_time(ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakChurnLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakMemoryRunningOutSuspected", alertstate="firing"}[4h])
            or present_over_time(subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakChurnLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakMemoryRunningOutSuspected"}[4h])
              and on (cluster, alertname, cause, component) present_over_time(ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakChurnLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakMemoryRunningOutSuspected", scope="fleet", alertstate="firing"}[4h])
          )
          unless on (cluster, component) present_over_time(component:kubeleak_target:covered[30m])
        labels:
          alertname: KubeleakGoroutineLeakSuspected
          cause: goroutine-leak
      - alert: KubeleakGoroutineLeakSuspected
        expr: |-
          count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeakSuspected", component="kubelet"}) >= 3
          or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeakSuspected", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakGoroutineLeakSuspected", scope="fleet", alertstate="firing"}
        for: 15m
        labels:
          severity: warning
          scope: fleet
        annotations:
          summary: A Kubernetes component leaks goroutines.
          description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): A Kubernetes component leaks goroutines.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeakSuspected", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeakSuspected", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
          runbook_url: http://localhost:9847/runbooks/KubeleakGoroutineLeakSuspected
      - alert: KubeleakGoroutineLeakSuspected
        expr: |-
          subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeakSuspected"}
          unless on (cluster, cause, component) ALERTS{alertname="KubeleakGoroutineLeakSuspected", scope="fleet", alertstate="firing"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A Kubernetes component leaks goroutines.
          description: The {{ $labels.component }} on {{ $labels.node }} gains {{ $value | humanize }} goroutines an hour.
          runbook_url: http://localhost:9847/runbooks/KubeleakGoroutineLeakSuspected
      - record: subject:kubeleak_alert:due
        expr: |-
          (
            (
              max by (cluster, node, component) (
                label_replace(
                  (max by (cluster, node) (min_over_time(go_memstats_next_gc_bytes{job="kubelet", metrics_path="/metrics"}[30m])) - max by (cluster, node) (min_over_time(go_memstats_next_gc_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 4h))) / 4 > 7 * 1048576
                  and (max by (cluster, node) (min_over_time(go_memstats_next_gc_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 4h)) - max by (cluster, node) (min_over_time(go_memstats_next_gc_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 8h))) / 4 > 7 * 1048576
                  and (max by (cluster, node) (min_over_time(go_memstats_next_gc_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 8h)) - max by (cluster, node) (min_over_time(go_memstats_next_gc_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 12h))) / 4 > 7 * 1048576
                  # New pods could explain half of it.
                  unless on (cluster, node) (max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m])) - max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m] offset 12h))) * 3145728 / 4 / 3 > 7 * 1048576 / 2
                  # It was as high at this time yesterday.
                  unless abs(max by (cluster, node) (min_over_time(go_memstats_next_gc_bytes{job="kubelet", metrics_path="/metrics"}[30m])) - max by (cluster, node) (min_over_time(go_memstats_next_gc_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 24h))) / 4 < 7 * 1048576
                , "component", "kubelet", "", "")
                or label_replace(
                  label_replace(
                    (max by (cluster, instance) (min_over_time(go_memstats_next_gc_bytes{job="kube-controller-manager"}[30m])) - max by (cluster, instance) (min_over_time(go_memstats_next_gc_bytes{job="kube-controller-manager"}[30m] offset 4h))) / 4 > 7 * 1048576
                    and (max by (cluster, instance) (min_over_time(go_memstats_next_gc_bytes{job="kube-controller-manager"}[30m] offset 4h)) - max by (cluster, instance) (min_over_time(go_memstats_next_gc_bytes{job="kube-controller-manager"}[30m] offset 8h))) / 4 > 7 * 1048576
                    and (max by (cluster, instance) (min_over_time(go_memstats_next_gc_bytes{job="kube-controller-manager"}[30m] offset 8h)) - max by (cluster, instance) (min_over_time(go_memstats_next_gc_bytes{job="kube-controller-manager"}[30m] offset 12h))) / 4 > 7 * 1048576
                    # New pods could explain half of it.
                    unless on (cluster) (sum by (cluster) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m])) - sum by (cluster) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m] offset 12h))) * 98304 / 4 / 3 > 7 * 1048576 / 2
                    # It was as high at this time yesterday.
                    unless abs(max by (cluster, instance) (min_over_time(go_memstats_next_gc_bytes{job="kube-controller-manager"}[30m])) - max by (cluster, instance) (min_over_time(go_memstats_next_gc_bytes{job="kube-controller-manager"}[30m] offset 24h))) / 4 < 7 * 1048576
                  , "node", "$1", "instance", "(.*)")
                , "component", "controller-manager", "", "")
              ) / 1048576
            )
            or on (cluster, node, component) subject:kubeleak_alert:due{alertname="KubeleakHeapLeakSuspected"} and on (cluster, node, component) (
              label_replace(
                max by (cluster, node) (min_over_time(go_memstats_next_gc_bytes{job="kubelet", metrics_path="/metrics"}[30m]))
                unless on (cluster, node) (max by (cluster, node) (min_over_time(go_memstats_next_gc_bytes{job="kubelet", metrics_path="/metrics"}[30m])) - max by (cluster, node) (min_over_time(go_memstats_next_gc_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 4h))) / 4 < 7 * 1048576 / 2
                or up{job="kubelet", metrics_path="/metrics"} == 0
              , "component", "kubelet", "", "")
              or label_replace(
                label_replace(
                  max by (cluster, instance) (min_over_time(go_memstats_next_gc_bytes{job="kube-controller-manager"}[30m]))
                  unless on (cluster, instance) (max by (cluster, instance) (min_over_time(go_memstats_next_gc_bytes{job="kube-controller-manager"}[30m])) - max by (cluster, instance) (min_over_time(go_memstats_next_gc_bytes{job="kube-controller-manager"}[30m] offset 4h))) / 4 < 7 * 1048576 / 2
                  or up{job="kube-controller-manager"} == 0
                , "node", "$1", "instance", "(.*)")
              , "component", "controller-manager", "", "")
            )
          )
          unless on (cluster, node, component) (
            present_over_time(ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakChurnLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakGoroutineLeakSuspected|KubeleakMemoryRunningOutSuspected", alertstate="firing"}[4h])
            or present_over_time(subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakChurnLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakGoroutineLeakSuspected|KubeleakMemoryRunningOutSuspected"}[4h])
              and on (cluster, alertname, cause, component) present_over_time(ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakChurnLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakGoroutineLeakSuspected|KubeleakMemoryRunningOutSuspected", scope="fleet", alertstate="firing"}[4h])
          )
          unless on (cluster, component) present_over_time(component:kubeleak_target:covered[30m])
        labels:
          alertname: KubeleakHeapLeakSuspected
          cause: heap-leak
      - alert: KubeleakHeapLeakSuspected
        expr: |-
          count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakHeapLeakSuspected", component="kubelet"}) >= 3
          or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakHeapLeakSuspected", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakHeapLeakSuspected", scope="fleet", alertstate="firing"}
        for: 15m
        labels:
          severity: warning
          scope: fleet
        annotations:
          summary: The live heap of a Kubernetes component keeps growing.
          description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): The live heap of a Kubernetes component keeps growing.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakHeapLeakSuspected", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakHeapLeakSuspected", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
          runbook_url: http://localhost:9847/runbooks/KubeleakHeapLeakSuspected
      - alert: KubeleakHeapLeakSuspected
        expr: |-
          subject:kubeleak_alert:due{alertname="KubeleakHeapLeakSuspected"}
          unless on (cluster, cause, component) ALERTS{alertname="KubeleakHeapLeakSuspected", scope="fleet", alertstate="firing"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The live heap of a Kubernetes component keeps growing.
          description: The {{ $labels.component }} on {{ $labels.node }} lets its Go heap grow by {{ $value | humanize }} MiB an hour.
          runbook_url: http://localhost:9847/runbooks/KubeleakHeapLeakSuspected
      - record: subject:kubeleak_alert:due
        expr: |-
          (
            (
              max by (cluster, node, component) (
                label_replace(
                  (max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[30m])) - max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 4h))) / 4 > 7 * 1048576
                  and (max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 4h)) - max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 8h))) / 4 > 7 * 1048576
                  and (max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 8h)) - max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 12h))) / 4 > 7 * 1048576
                  # New pods could explain half of it.
                  unless on (cluster, node) (max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m])) - max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m] offset 12h))) * 3145728 / 4 / 3 > 7 * 1048576 / 2
                  # It was as high at this time yesterday.
                  unless abs(max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[30m])) - max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 24h))) / 4 < 7 * 1048576
                , "component", "kubelet", "", "")
                or label_replace(
                  label_replace(
                    (max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m])) - max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 4h))) / 4 > 7 * 1048576
                    and (max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 4h)) - max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 8h))) / 4 > 7 * 1048576
                    and (max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 8h)) - max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 12h))) / 4 > 7 * 1048576
                    # New pods could explain half of it.
                    unless on (cluster) (sum by (cluster) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m])) - sum by (cluster) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m] offset 12h))) * 98304 / 4 / 3 > 7 * 1048576 / 2
                    # It was as high at this time yesterday.
                    unless abs(max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m])) - max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 24h))) / 4 < 7 * 1048576
                  , "node", "$1", "instance", "(.*)")
                , "component", "controller-manager", "", "")
              ) / 1048576
            )
            or on (cluster, node, component) subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowthSuspected"} and on (cluster, node, component) (
              label_replace(
                max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[30m]))
                unless on (cluster, node) (max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[30m])) - max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 4h))) / 4 < 7 * 1048576 / 2
                or up{job="kubelet", metrics_path="/metrics"} == 0
              , "component", "kubelet", "", "")
              or label_replace(
                label_replace(
                  max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m]))
                  unless on (cluster, instance) (max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m])) - max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 4h))) / 4 < 7 * 1048576 / 2
                  or up{job="kube-controller-manager"} == 0
                , "node", "$1", "instance", "(.*)")
              , "component", "controller-manager", "", "")
            )
          )
          unless on (cluster, node, component) (
            present_over_time(ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakChurnLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakGoroutineLeakSuspected|KubeleakHeapLeakSuspected|KubeleakMemoryRunningOutSuspected", alertstate="firing"}[4h])
            or present_over_time(subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakChurnLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakGoroutineLeakSuspected|KubeleakHeapLeakSuspected|KubeleakMemoryRunningOutSuspected"}[4h])
              and on (cluster, alertname, cause, component) present_over_time(ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakChurnLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakGoroutineLeakSuspected|KubeleakHeapLeakSuspected|KubeleakMemoryRunningOutSuspected", scope="fleet", alertstate="firing"}[4h])
          )
          unless on (cluster, component) present_over_time(component:kubeleak_target:covered[30m])
        labels:
          alertname: KubeleakUnexplainedGrowthSuspected
          cause: unexplained-growth
      - alert: KubeleakUnexplainedGrowthSuspected
        expr: |-
          count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowthSuspected", component="kubelet"}) >= 3
          or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowthSuspected", component="kubelet"}) and on (cluster, cause, component) ALERTS{alertname="KubeleakUnexplainedGrowthSuspected", scope="fleet", alertstate="firing"}
        for: 15m
        labels:
          severity: warning
          scope: fleet
        annotations:
          summary: A Kubernetes component grows outside its Go heap.
          description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" $labels.cluster $labels.cause $labels.component }}On {{ $value }} node(s): A Kubernetes component grows outside its Go heap.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowthSuspected", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowthSuspected", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
          runbook_url: http://localhost:9847/runbooks/KubeleakUnexplainedGrowthSuspected
      - alert: KubeleakUnexplainedGrowthSuspected
        expr: |-
          subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowthSuspected"}
          unless on (cluster, cause, component) ALERTS{alertname="KubeleakUnexplainedGrowthSuspected", scope="fleet", alertstate="firing"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A Kubernetes component grows outside its Go heap.
          description: The {{ $labels.component }} on {{ $labels.node }} grows by {{ $value | humanize }} MiB an hour, and no other rule explains it.
          runbook_url: http://localhost:9847/runbooks/KubeleakUnexplainedGrowthSuspected
