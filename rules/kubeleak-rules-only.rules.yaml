# Written by `kubeleak generate`. To change it, set `alerting` in the config and run that again.
groups:
  - name: kubeleak-rules-only
    interval: 1m
    rules:
      - record: container:kubeleak_limit_share:high
        expr: |-
          max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m])) / max by (cluster, namespace, pod, container) (
            kube_pod_container_resource_limits{resource="memory", job="kube-state-metrics"}
            or kube_pod_init_container_resource_limits{resource="memory", job="kube-state-metrics"}
          ) > 0.9
      - record: container:kubeleak_limit_share:rise20m
        expr: |-
          (max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m])) - max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m] offset 20m))) / max by (cluster, namespace, pod, container) (
            kube_pod_container_resource_limits{resource="memory", job="kube-state-metrics"}
            or kube_pod_init_container_resource_limits{resource="memory", job="kube-state-metrics"}
          ) > 1 / 200
  - name: kubeleak-rules-only-2
    interval: 1m
    rules:
      - record: container:kubeleak_oom_kills:present1h
        expr: |-
          max by (cluster, namespace, pod, container) (
            kube_pod_container_status_restarts_total{job="kube-state-metrics"} and on (cluster, namespace, pod, container) kube_pod_container_status_last_terminated_reason{reason="OOMKilled", job="kube-state-metrics"} == 1
            or kube_pod_init_container_status_restarts_total{job="kube-state-metrics"} and on (cluster, namespace, pod, container) kube_pod_init_container_status_last_terminated_reason{reason="OOMKilled", job="kube-state-metrics"} == 1
          ) > (max by (cluster, namespace, pod, container) (
            kube_pod_container_status_restarts_total{job="kube-state-metrics"} offset 1h
            or kube_pod_init_container_status_restarts_total{job="kube-state-metrics"} offset 1h
          ) or max by (cluster, namespace, pod, container) (
            kube_pod_container_status_last_terminated_reason{reason="OOMKilled", job="kube-state-metrics"}
            or kube_pod_init_container_status_last_terminated_reason{reason="OOMKilled", job="kube-state-metrics"}
          ) * 0 and on (cluster, namespace, pod) kube_pod_created{job="kube-state-metrics"} > time() - 3600)
          or max by (cluster, namespace, pod, container) (
            kube_pod_container_status_terminated_reason{reason="OOMKilled", job="kube-state-metrics"} == 1
            or kube_pod_init_container_status_terminated_reason{reason="OOMKilled", job="kube-state-metrics"} == 1
          ) unless max by (cluster, namespace, pod, container) (
            kube_pod_container_status_terminated_reason{reason="OOMKilled", job="kube-state-metrics"} offset 1h == 1
            or kube_pod_init_container_status_terminated_reason{reason="OOMKilled", job="kube-state-metrics"} offset 1h == 1
          )
      - record: container:kubeleak_node_victims:present1h
        expr: |-
          (
            container:kubeleak_oom_kills:present1h
            or max by (cluster, namespace, pod) (kube_pod_status_reason{reason="Evicted", job="kube-state-metrics"} == 1) unless max by (cluster, namespace, pod) (kube_pod_status_reason{reason="Evicted", job="kube-state-metrics"} offset 1h == 1)
          ) * on (cluster, namespace, pod) group_left (node) topk by (cluster, namespace, pod) (1, max by (cluster, namespace, pod, node) (kube_pod_info{job="kube-state-metrics"} and on (cluster, node) max by (cluster, node) (max_over_time(kube_node_status_condition{condition="MemoryPressure", status="true", job="kube-state-metrics"}[70m])) == 1))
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
            or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakStatsHangSuspected"} and on (cluster, node, component, target) (label_replace(up{job="kubelet", metrics_path="/metrics"} == 0, "component", "kubelet", "", ""))
          )
          unless on (cluster, component) present_over_time(component:kubeleak_target:covered{component!="process"}[30m])
          unless on (cluster, target) present_over_time(component:kubeleak_target:covered{target!=""}[30m])
        labels:
          alertname: KubeleakStatsHangSuspected
          cause: stats-hang
      - alert: KubeleakStatsHangSuspected
        expr: |-
          count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakStatsHangSuspected", component="kubelet", node!=""})) and on (cluster, cause, component) ALERTS{alertname="KubeleakStatsHangSuspected", scope="fleet", alertstate="firing"}
          or count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakStatsHangSuspected", component="kubelet", node!=""})) >= 3
        for: 5m
        labels:
          severity: critical
          scope: fleet
        annotations:
          summary: Stats requests to a kubelet never return.
          description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): Stats requests to a kubelet never return.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakStatsHangSuspected", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakStatsHangSuspected", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
          runbook: Send SIGTERM to the main containerd process alone, provided that systemd will start it again. Containers keep running, and the kubelet's memory returns over about an hour. Restarting the kubelet would free the memory but leave the fault. On k3s, restarting its unit restarts containerd too. The commands are in runbooks/KubeleakStatsHangSuspected.md, which `kubeleak generate` writes.
      - alert: KubeleakStatsHangSuspected
        expr: |-
          (
          (subject:kubeleak_alert:due{alertname="KubeleakStatsHangSuspected"})
          unless on (cluster, cause, component) count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakStatsHangSuspected", component="kubelet", node!=""})) >= 3
          or (subject:kubeleak_alert:due{alertname="KubeleakStatsHangSuspected"}) and on (cluster, node, component, target) ALERTS{alertname="KubeleakStatsHangSuspected", alertstate="firing"}
          )
          unless on (cluster, cause, component) ALERTS{alertname="KubeleakStatsHangSuspected", scope="fleet", alertstate="firing"}
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Stats requests to a kubelet never return.
          description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} is alive, but requests pile up in it or its /metrics times out.
          runbook: Send SIGTERM to the main containerd process alone, provided that systemd will start it again. Containers keep running, and the kubelet's memory returns over about an hour. Restarting the kubelet would free the memory but leave the fault. On k3s, restarting its unit restarts containerd too. The commands are in runbooks/KubeleakStatsHangSuspected.md, which `kubeleak generate` writes.
      - record: subject:kubeleak_alert:due
        expr: |-
          (count by (cluster, node, component, target) (label_replace(container:kubeleak_node_victims:present1h, "component", "kubelet", "", "")) >= 1)
          unless on (cluster, component) present_over_time(component:kubeleak_target:covered{component!="process"}[30m])
          unless on (cluster, target) present_over_time(component:kubeleak_target:covered{target!=""}[30m])
        labels:
          alertname: KubeleakNodePressureSuspected
          cause: node-pressure
      - alert: KubeleakNodePressureSuspected
        expr: |-
          count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakNodePressureSuspected", component="kubelet", node!=""})) and on (cluster, cause, component) ALERTS{alertname="KubeleakNodePressureSuspected", scope="fleet", alertstate="firing"}
          or count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakNodePressureSuspected", component="kubelet", node!=""})) >= 3
        for: 5m
        labels:
          severity: warning
          scope: fleet
        annotations:
          summary: A node ran out of memory, and containers were killed or evicted.
          description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): A node ran out of memory, and containers were killed or evicted.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakNodePressureSuspected", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakNodePressureSuspected", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
          runbook: If the kubelet or the container runtime took the memory, a restart of that process frees it for now. Watching the node with kubeleak names its leak. If a pod grew, give it a memory limit, and a request near its real use, so that it dies alone and the scheduler counts it. If the kernel holds it, only a reboot frees it. Drain the node first. Then look for the cache's name, or the driver's, in the notes of newer kernels. Do not raise the victims' limits. A request that covers a pod's use makes it among the last to be chosen. The commands are in runbooks/KubeleakNodePressureSuspected.md, which `kubeleak generate` writes.
      - alert: KubeleakNodePressureSuspected
        expr: |-
          (
          (subject:kubeleak_alert:due{alertname="KubeleakNodePressureSuspected"})
          unless on (cluster, cause, component) count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakNodePressureSuspected", component="kubelet", node!=""})) >= 3
          or (subject:kubeleak_alert:due{alertname="KubeleakNodePressureSuspected"}) and on (cluster, node, component, target) ALERTS{alertname="KubeleakNodePressureSuspected", alertstate="firing"}
          )
          unless on (cluster, cause, component) ALERTS{alertname="KubeleakNodePressureSuspected", scope="fleet", alertstate="firing"}
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A node ran out of memory, and containers were killed or evicted.
          description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} has lost {{ $value }} container(s) or pod(s) within the hour because its node ran out of memory.
          runbook: If the kubelet or the container runtime took the memory, a restart of that process frees it for now. Watching the node with kubeleak names its leak. If a pod grew, give it a memory limit, and a request near its real use, so that it dies alone and the scheduler counts it. If the kernel holds it, only a reboot frees it. Drain the node first. Then look for the cache's name, or the driver's, in the notes of newer kernels. Do not raise the victims' limits. A request that covers a pod's use makes it among the last to be chosen. The commands are in runbooks/KubeleakNodePressureSuspected.md, which `kubeleak generate` writes.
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
                  max by (cluster, node, component, target) (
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
            or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOutSuspected"} and on (cluster, node, component, target) (
              label_replace(
                max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[5m]))
                unless on (cluster, node) (max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[5m])) - max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[5m] offset 20m))) * 3 < 100 * 1048576 / 2
                or up{job="kubelet", metrics_path="/metrics"} == 0
              , "component", "kubelet", "", "")
            )
          )
          unless on (cluster, node, component, target) (
            ALERTS{alertname=~"KubeleakStatsHangSuspected", alertstate="firing"}
            or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected"}
              and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHangSuspected", scope="fleet", alertstate="firing"}
          )
          unless on (cluster, component) present_over_time(component:kubeleak_target:covered{component!="process"}[30m])
          unless on (cluster, target) present_over_time(component:kubeleak_target:covered{target!=""}[30m])
        labels:
          alertname: KubeleakMemoryRunningOutSuspected
      - alert: KubeleakMemoryRunningOutSuspected
        expr: |-
          count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOutSuspected", component="kubelet", node!=""}) and on (cluster, cause, component) ALERTS{alertname="KubeleakMemoryRunningOutSuspected", scope="fleet", alertstate="firing"}
          or count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOutSuspected", component="kubelet", node!=""} unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected"}) >= 3
        for: 5m
        labels:
          severity: critical
          scope: fleet
        annotations:
          summary: A leak will soon use up the memory of a node.
          description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): A leak will soon use up the memory of a node.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOutSuspected", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOutSuspected", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
          runbook: Keep new pods away from it, and undo that later with `kubectl uncordon`. To free the memory for now, restart the process; for `runtime-leak`, the container runtime. Pods keep running. The leak will come back. Follow the runbook of its cause. The commands are in runbooks/KubeleakMemoryRunningOutSuspected.md, which `kubeleak generate` writes.
      - alert: KubeleakMemoryRunningOutSuspected
        expr: |-
          (
          subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOutSuspected"}
          unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected"}
          unless on (cluster, cause, component) count by (cluster, cause, component) (subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOutSuspected", component="kubelet", node!=""} unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected"}) >= 3
          or subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOutSuspected"} and on (cluster, node, component, target) ALERTS{alertname="KubeleakMemoryRunningOutSuspected", alertstate="firing"}
          )
          unless on (cluster, cause, component) ALERTS{alertname="KubeleakMemoryRunningOutSuspected", scope="fleet", alertstate="firing"}
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: A leak will soon use up the memory of a node.
          description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} grows fast enough to use up the node's memory in about {{ $value | humanizeDuration }}.
          runbook: Keep new pods away from it, and undo that later with `kubectl uncordon`. To free the memory for now, restart the process; for `runtime-leak`, the container runtime. Pods keep running. The leak will come back. Follow the runbook of its cause. The commands are in runbooks/KubeleakMemoryRunningOutSuspected.md, which `kubeleak generate` writes.
      - record: subject:kubeleak_alert:due
        expr: |-
          (
            (
              max by (cluster, node, component, target) (
                label_replace(
                  (sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m])) - sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m] offset 20m))) * 3 > 40
                  and (sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m] offset 20m)) - sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m] offset 40m))) * 3 > 40
                  and (sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m] offset 40m)) - sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m] offset 1h))) * 3 > 40
                  # New pods could explain half of it.
                  unless on (cluster, node) (max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[5m])) - max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[5m] offset 1h))) * 2 * 3 / 3 > 40 / 2
                , "component", "kubelet", "", "")
              )
            )
            or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakStreamLeakSuspected"} and on (cluster, node, component, target) (
              label_replace(
                sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m]))
                unless on (cluster, node) (sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m])) - sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m] offset 20m))) * 3 < 40 / 2
                or up{job="kubelet", metrics_path="/metrics"} == 0
              , "component", "kubelet", "", "")
            )
          )
          unless on (cluster, node, component, target) (
            ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakMemoryRunningOutSuspected", alertstate="firing"}
            or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakMemoryRunningOutSuspected"}
              and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakMemoryRunningOutSuspected", scope="fleet", alertstate="firing"}
          )
          unless on (cluster, component) present_over_time(component:kubeleak_target:covered{component!="process"}[30m])
          unless on (cluster, target) present_over_time(component:kubeleak_target:covered{target!=""}[30m])
        labels:
          alertname: KubeleakStreamLeakSuspected
          cause: stream-leak
      - alert: KubeleakStreamLeakSuspected
        expr: |-
          count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakStreamLeakSuspected", component="kubelet", node!=""})) and on (cluster, cause, component) ALERTS{alertname="KubeleakStreamLeakSuspected", scope="fleet", alertstate="firing"}
          or count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakStreamLeakSuspected", component="kubelet", node!=""}) unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakMemoryRunningOutSuspected"}) >= 3
        for: 10m
        labels:
          severity: warning
          scope: fleet
        annotations:
          summary: Streams to a kubelet are opened and never closed.
          description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): Streams to a kubelet are opened and never closed.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakStreamLeakSuspected", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakStreamLeakSuspected", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
          runbook: Restart the client, which closes its streams and frees the memory. Then fix it to close each stream when it is done. `streamingConnectionIdleTimeout` has no effect on current kubelets. If you cannot find the client, restarting the process ends every stream. Pods keep running. The commands are in runbooks/KubeleakStreamLeakSuspected.md, which `kubeleak generate` writes.
      - alert: KubeleakStreamLeakSuspected
        expr: |-
          (
          (subject:kubeleak_alert:due{alertname="KubeleakStreamLeakSuspected"})
          unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakMemoryRunningOutSuspected"}
          unless on (cluster, cause, component) count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakStreamLeakSuspected", component="kubelet", node!=""}) unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakMemoryRunningOutSuspected"}) >= 3
          or (subject:kubeleak_alert:due{alertname="KubeleakStreamLeakSuspected"}) and on (cluster, node, component, target) ALERTS{alertname="KubeleakStreamLeakSuspected", alertstate="firing"}
          )
          unless on (cluster, cause, component) ALERTS{alertname="KubeleakStreamLeakSuspected", scope="fleet", alertstate="firing"}
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Streams to a kubelet are opened and never closed.
          description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} gains {{ $value | humanize }} open streams an hour.
          runbook: Restart the client, which closes its streams and frees the memory. Then fix it to close each stream when it is done. `streamingConnectionIdleTimeout` has no effect on current kubelets. If you cannot find the client, restarting the process ends every stream. Pods keep running. The commands are in runbooks/KubeleakStreamLeakSuspected.md, which `kubeleak generate` writes.
      - record: replica:kubeleak_gauge:floor
        expr: |-
          label_replace(
            max by (cluster, component, target, instance, ago) (
            vector(0) < 0
            or label_replace(label_replace(label_replace((max_over_time(scrape_samples_scraped{job="apiserver"}[30m])), "ago", "0h", "", "") or label_replace((max_over_time(scrape_samples_scraped{job="apiserver"}[30m] offset 4h)), "ago", "4h", "", "") or label_replace((max_over_time(scrape_samples_scraped{job="apiserver"}[30m] offset 8h)), "ago", "8h", "", "") or label_replace((max_over_time(scrape_samples_scraped{job="apiserver"}[30m] offset 12h)), "ago", "12h", "", "") or label_replace((max_over_time(scrape_samples_scraped{job="apiserver"}[30m] offset 24h)), "ago", "24h", "", ""), "target", "apiserver", "", ""), "component", "apiserver", "", "")
            or label_replace(label_replace(label_replace((max_over_time(scrape_samples_scraped{job="coredns"}[30m])), "ago", "0h", "", "") or label_replace((max_over_time(scrape_samples_scraped{job="coredns"}[30m] offset 4h)), "ago", "4h", "", "") or label_replace((max_over_time(scrape_samples_scraped{job="coredns"}[30m] offset 8h)), "ago", "8h", "", "") or label_replace((max_over_time(scrape_samples_scraped{job="coredns"}[30m] offset 12h)), "ago", "12h", "", "") or label_replace((max_over_time(scrape_samples_scraped{job="coredns"}[30m] offset 24h)), "ago", "24h", "", ""), "target", "coredns", "", ""), "component", "process", "", "")
            or label_replace(label_replace(label_replace((max_over_time(scrape_samples_scraped{job="kube-etcd"}[30m])), "ago", "0h", "", "") or label_replace((max_over_time(scrape_samples_scraped{job="kube-etcd"}[30m] offset 4h)), "ago", "4h", "", "") or label_replace((max_over_time(scrape_samples_scraped{job="kube-etcd"}[30m] offset 8h)), "ago", "8h", "", "") or label_replace((max_over_time(scrape_samples_scraped{job="kube-etcd"}[30m] offset 12h)), "ago", "12h", "", "") or label_replace((max_over_time(scrape_samples_scraped{job="kube-etcd"}[30m] offset 24h)), "ago", "24h", "", ""), "target", "etcd", "", ""), "component", "etcd", "", "")
            or label_replace(label_replace(label_replace((max_over_time(scrape_samples_scraped{job="kube-scheduler"}[30m])), "ago", "0h", "", "") or label_replace((max_over_time(scrape_samples_scraped{job="kube-scheduler"}[30m] offset 4h)), "ago", "4h", "", "") or label_replace((max_over_time(scrape_samples_scraped{job="kube-scheduler"}[30m] offset 8h)), "ago", "8h", "", "") or label_replace((max_over_time(scrape_samples_scraped{job="kube-scheduler"}[30m] offset 12h)), "ago", "12h", "", "") or label_replace((max_over_time(scrape_samples_scraped{job="kube-scheduler"}[30m] offset 24h)), "ago", "24h", "", ""), "target", "scheduler", "", ""), "component", "scheduler", "", "")
            )
          , "gauge", "scrape_samples_scraped", "", "")
        labels:
          alertname: KubeleakSeriesLeakSuspected
      - record: subject:kubeleak_alert:due
        expr: |-
          (
            (
              max by (cluster, node, component, target) (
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
                or (
                  (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="12h"})) / 12 > 70
                  and max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="0h"}) > max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="12h"}) * 1.1
                  and max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="4h"}) > (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="12h"})) / 4
                  and max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="4h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="8h"}) > (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="12h"})) / 4
                  and max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="8h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="12h"}) > (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="12h"})) / 4
                  unless max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="0h"}) < max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="24h"}) * 1.1
                )
              )
            )
            or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakSeriesLeakSuspected"} and on (cluster, node, component, target) (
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
              or (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="0h"}) unless max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="4h"}) < max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="scrape_samples_scraped", ago="0h"}) / 100)
            )
          )
          unless on (cluster, node, component, target) (
            ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakMemoryRunningOutSuspected", alertstate="firing"}
            or subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakMemoryRunningOutSuspected"}
              and on (cluster, alertname, cause, component) ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakMemoryRunningOutSuspected", scope="fleet", alertstate="firing"}
          )
          unless on (cluster, component) present_over_time(component:kubeleak_target:covered{component!="process"}[30m])
          unless on (cluster, target) present_over_time(component:kubeleak_target:covered{target!=""}[30m])
        labels:
          alertname: KubeleakSeriesLeakSuspected
          cause: series-leak
      - alert: KubeleakSeriesLeakSuspected
        expr: |-
          count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakSeriesLeakSuspected", component="kubelet", node!=""})) and on (cluster, cause, component) ALERTS{alertname="KubeleakSeriesLeakSuspected", scope="fleet", alertstate="firing"}
          or count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakSeriesLeakSuspected", component="kubelet", node!=""}) unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakMemoryRunningOutSuspected"}) >= 3
        for: 15m
        labels:
          severity: warning
          scope: fleet
        annotations:
          summary: A process adds metric series and never removes them.
          description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): A process adds metric series and never removes them.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakSeriesLeakSuspected", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakSeriesLeakSuspected", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
          runbook: "Stop what feeds the label, often a crash-looping pod or a busy CronJob. Stop what feeds the label, often CRDs that are made and deleted: their series stay. Take the label off, or delete its series when their subject has gone. To free the memory for now, restart the process once you have saved the evidence. To shield Prometheus, drop the families in this target's `metric_relabel_configs`. That does not stop the leak. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. The commands are in runbooks/KubeleakSeriesLeakSuspected.md, which `kubeleak generate` writes."
      - alert: KubeleakSeriesLeakSuspected
        expr: |-
          (
          (subject:kubeleak_alert:due{alertname="KubeleakSeriesLeakSuspected"})
          unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakMemoryRunningOutSuspected"}
          unless on (cluster, cause, component) count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakSeriesLeakSuspected", component="kubelet", node!=""}) unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakMemoryRunningOutSuspected"}) >= 3
          or (subject:kubeleak_alert:due{alertname="KubeleakSeriesLeakSuspected"}) and on (cluster, node, component, target) ALERTS{alertname="KubeleakSeriesLeakSuspected", alertstate="firing"}
          )
          unless on (cluster, cause, component) ALERTS{alertname="KubeleakSeriesLeakSuspected", scope="fleet", alertstate="firing"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A process adds metric series and never removes them.
          description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} adds {{ $value | humanize }} metric series an hour.
          runbook: "Stop what feeds the label, often a crash-looping pod or a busy CronJob. Stop what feeds the label, often CRDs that are made and deleted: their series stay. Take the label off, or delete its series when their subject has gone. To free the memory for now, restart the process once you have saved the evidence. To shield Prometheus, drop the families in this target's `metric_relabel_configs`. That does not stop the leak. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. The commands are in runbooks/KubeleakSeriesLeakSuspected.md, which `kubeleak generate` writes."
  - name: kubeleak-rules-only-3
    interval: 1m
    rules:
      - record: subject:kubeleak_alert:due
        expr: |-
          (
            (
              min by (cluster, namespace, workload, container) (label_replace(
                round((1 - (max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m])) / max by (cluster, namespace, pod, container) (
                  kube_pod_container_resource_limits{resource="memory", job="kube-state-metrics"}
                  or kube_pod_init_container_resource_limits{resource="memory", job="kube-state-metrics"}
                ) > 0.5)) / container:kubeleak_limit_share:rise20m * 1200, 60) < 2 * 3600
                and abs(container:kubeleak_limit_share:rise20m offset 20m / container:kubeleak_limit_share:rise20m - 1) < 0.35
                and abs(container:kubeleak_limit_share:rise20m offset 40m / container:kubeleak_limit_share:rise20m - 1) < 0.35
              , "workload", "$1", "pod", "(.+?)((-[bcdfghjklmnpqrstvwxz24-9]{6,10}|-[0-9]{8,10})?-[b-df-hj-np-tv-z2-9]{5}|-[0-9]{1,4})?"))
            )
            or on (cluster, namespace, workload, container) subject:kubeleak_alert:due{alertname="KubeleakContainerLeakSuspected"} and on (cluster, namespace, workload, container) (group by (cluster, namespace, workload, container) (label_replace(container:kubeleak_limit_share:rise20m or container:kubeleak_oom_kills:present1h, "workload", "$1", "pod", "(.+?)((-[bcdfghjklmnpqrstvwxz24-9]{6,10}|-[0-9]{8,10})?-[b-df-hj-np-tv-z2-9]{5}|-[0-9]{1,4})?")))
          )
          unless on (cluster) present_over_time(component:kubeleak_target:covered{component="kubelet"}[30m])
        labels:
          alertname: KubeleakContainerLeakSuspected
          cause: container-leak
      - alert: KubeleakContainerLeakSuspected
        expr: (subject:kubeleak_alert:due{alertname="KubeleakContainerLeakSuspected"})
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A container climbs steadily towards its memory limit.
          description: Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.workload }} climbs steadily, and reaches its memory limit in about {{ $value | humanizeDuration }}.
          runbook: If `-Xmx`, `MaxRAMPercentage`, `--max-old-space-size` or `GOMEMLIMIT` lets the heap reach the limit, first lower it to about three quarters of the limit. This is a leak in the application, so a higher limit only delays the kill. Until it is fixed, restart the pods at a time that you choose. If a rollout brought the leak, go back to the last good revision with `kubectl rollout undo --to-revision`. The commands are in runbooks/KubeleakContainerLeakSuspected.md, which `kubeleak generate` writes.
      - record: subject:kubeleak_alert:due
        expr: |-
          (
            (
              max by (cluster, node, component, target) (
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
            or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakChurnLeakSuspected"} and on (cluster, node, component, target) (
              label_replace(
                label_replace(
                  max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m]))
                  unless on (cluster, instance) (max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m])) - max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 2h))) / 2 < 30 * 1048576 / 2
                  or up{job="kube-controller-manager"} == 0
                , "node", "$1", "instance", "(.*)")
              , "component", "controller-manager", "", "")
            )
          )
          unless on (cluster, node, component, target) (
            present_over_time(ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakMemoryRunningOutSuspected", alertstate="firing"}[4h])
            or present_over_time(subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakMemoryRunningOutSuspected"}[4h])
              and on (cluster, alertname, cause, component) present_over_time(ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakMemoryRunningOutSuspected", scope="fleet", alertstate="firing"}[4h])
          )
          unless on (cluster, component) present_over_time(component:kubeleak_target:covered{component!="process"}[30m])
          unless on (cluster, target) present_over_time(component:kubeleak_target:covered{target!=""}[30m])
        labels:
          alertname: KubeleakChurnLeakSuspected
          cause: churn-leak
      - alert: KubeleakChurnLeakSuspected
        expr: |-
          count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakChurnLeakSuspected", component="kubelet", node!=""})) and on (cluster, cause, component) ALERTS{alertname="KubeleakChurnLeakSuspected", scope="fleet", alertstate="firing"}
          or count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakChurnLeakSuspected", component="kubelet", node!=""}) unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakMemoryRunningOutSuspected"}) >= 3
        for: 15m
        labels:
          severity: warning
          scope: fleet
        annotations:
          summary: The controller-manager keeps memory for pods that were deleted.
          description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): The controller-manager keeps memory for pods that were deleted.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakChurnLeakSuspected", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakChurnLeakSuspected", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
          runbook: "Cut the churn at its owner: run a CronJob less often, or repair the node on which a DaemonSet keeps replacing its pod. Set `resources.limits.memory` in the controller-manager's manifest (under kubeadm, `/etc/kubernetes/manifests/kube-controller-manager.yaml`), so that it is restarted before its node suffers. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. The commands are in runbooks/KubeleakChurnLeakSuspected.md, which `kubeleak generate` writes."
      - alert: KubeleakChurnLeakSuspected
        expr: |-
          (
          (subject:kubeleak_alert:due{alertname="KubeleakChurnLeakSuspected"})
          unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakMemoryRunningOutSuspected"}
          unless on (cluster, cause, component) count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakChurnLeakSuspected", component="kubelet", node!=""}) unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakMemoryRunningOutSuspected"}) >= 3
          or (subject:kubeleak_alert:due{alertname="KubeleakChurnLeakSuspected"}) and on (cluster, node, component, target) ALERTS{alertname="KubeleakChurnLeakSuspected", alertstate="firing"}
          )
          unless on (cluster, cause, component) ALERTS{alertname="KubeleakChurnLeakSuspected", scope="fleet", alertstate="firing"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The controller-manager keeps memory for pods that were deleted.
          description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} grows by {{ $value | humanize }} MiB an hour while pods come and go.
          runbook: "Cut the churn at its owner: run a CronJob less often, or repair the node on which a DaemonSet keeps replacing its pod. Set `resources.limits.memory` in the controller-manager's manifest (under kubeadm, `/etc/kubernetes/manifests/kube-controller-manager.yaml`), so that it is restarted before its node suffers. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. The commands are in runbooks/KubeleakChurnLeakSuspected.md, which `kubeleak generate` writes."
      - record: subject:kubeleak_alert:due
        expr: |-
          (count by (cluster, namespace, workload, container) (label_replace(container:kubeleak_oom_kills:present1h unless on (cluster, namespace, pod, container) container:kubeleak_node_victims:present1h and on (cluster, namespace, pod, container) present_over_time(container:kubeleak_limit_share:high[70m]), "workload", "$1", "pod", "(.+?)((-[bcdfghjklmnpqrstvwxz24-9]{6,10}|-[0-9]{8,10})?-[b-df-hj-np-tv-z2-9]{5}|-[0-9]{1,4})?")) >= 1)
          unless on (cluster, namespace, workload, container) (present_over_time(ALERTS{alertname=~"KubeleakContainerLeakSuspected", alertstate="firing"}[1h]))
          unless on (cluster) present_over_time(component:kubeleak_target:covered{component="kubelet"}[30m])
        labels:
          alertname: KubeleakOomKillSuspected
          cause: oom-kill
      - alert: KubeleakOomKillSuspected
        expr: |-
          (subject:kubeleak_alert:due{alertname="KubeleakOomKillSuspected"})
          unless on (cluster, namespace, workload, container) subject:kubeleak_alert:due{alertname=~"KubeleakContainerLeakSuspected"}
          or (subject:kubeleak_alert:due{alertname="KubeleakOomKillSuspected"}) and on (cluster, namespace, workload, container) ALERTS{alertname="KubeleakOomKillSuspected", alertstate="firing"}
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A container ran out of memory, by a leak or by a peak.
          description: "Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.workload }} was OOM-killed in {{ $value }} pod(s) within the hour, after standing near its limit: by a slow leak, or by a peak."
          runbook: If `-Xmx`, `MaxRAMPercentage`, `--max-old-space-size` or `GOMEMLIMIT` lets the heap reach the limit, first lower it to about three quarters of the limit. If it grows, find the leak by comparing two heap profiles. Until it is fixed, restart the pods at a time that you choose. If it is level, double the limit that it hit, or make the peak smaller. The commands are in runbooks/KubeleakOomKillSuspected.md, which `kubeleak generate` writes.
      - record: replica:kubeleak_gauge:floor
        expr: |-
          label_replace(
            max by (cluster, component, target, instance, ago) (
            vector(0) < 0
            or label_replace(label_replace(label_replace((min_over_time(process_open_fds{job="apiserver"}[30m])), "ago", "0h", "", "") or label_replace((min_over_time(process_open_fds{job="apiserver"}[30m] offset 4h)), "ago", "4h", "", "") or label_replace((min_over_time(process_open_fds{job="apiserver"}[30m] offset 8h)), "ago", "8h", "", "") or label_replace((min_over_time(process_open_fds{job="apiserver"}[30m] offset 12h)), "ago", "12h", "", "") or label_replace((min_over_time(process_open_fds{job="apiserver"}[30m] offset 24h)), "ago", "24h", "", ""), "target", "apiserver", "", ""), "component", "apiserver", "", "")
            or label_replace(label_replace(label_replace((min_over_time(process_open_fds{job="coredns"}[30m])), "ago", "0h", "", "") or label_replace((min_over_time(process_open_fds{job="coredns"}[30m] offset 4h)), "ago", "4h", "", "") or label_replace((min_over_time(process_open_fds{job="coredns"}[30m] offset 8h)), "ago", "8h", "", "") or label_replace((min_over_time(process_open_fds{job="coredns"}[30m] offset 12h)), "ago", "12h", "", "") or label_replace((min_over_time(process_open_fds{job="coredns"}[30m] offset 24h)), "ago", "24h", "", ""), "target", "coredns", "", ""), "component", "process", "", "")
            or label_replace(label_replace(label_replace((min_over_time(process_open_fds{job="kube-etcd"}[30m])), "ago", "0h", "", "") or label_replace((min_over_time(process_open_fds{job="kube-etcd"}[30m] offset 4h)), "ago", "4h", "", "") or label_replace((min_over_time(process_open_fds{job="kube-etcd"}[30m] offset 8h)), "ago", "8h", "", "") or label_replace((min_over_time(process_open_fds{job="kube-etcd"}[30m] offset 12h)), "ago", "12h", "", "") or label_replace((min_over_time(process_open_fds{job="kube-etcd"}[30m] offset 24h)), "ago", "24h", "", ""), "target", "etcd", "", ""), "component", "etcd", "", "")
            or label_replace(label_replace(label_replace((min_over_time(process_open_fds{job="kube-scheduler"}[30m])), "ago", "0h", "", "") or label_replace((min_over_time(process_open_fds{job="kube-scheduler"}[30m] offset 4h)), "ago", "4h", "", "") or label_replace((min_over_time(process_open_fds{job="kube-scheduler"}[30m] offset 8h)), "ago", "8h", "", "") or label_replace((min_over_time(process_open_fds{job="kube-scheduler"}[30m] offset 12h)), "ago", "12h", "", "") or label_replace((min_over_time(process_open_fds{job="kube-scheduler"}[30m] offset 24h)), "ago", "24h", "", ""), "target", "scheduler", "", ""), "component", "scheduler", "", "")
            )
          , "gauge", "process_open_fds", "", "")
        labels:
          alertname: KubeleakConnectionLeakSuspected
      - record: subject:kubeleak_alert:due
        expr: |-
          (
            (
              max by (cluster, node, component, target) (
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
                or (
                  (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="12h"})) / 12 > 30
                  and max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="0h"}) > max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="12h"}) * 1.1
                  and max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="4h"}) > (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="12h"})) / 4
                  and max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="4h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="8h"}) > (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="12h"})) / 4
                  and max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="8h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="12h"}) > (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="12h"})) / 4
                  unless max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="0h"}) < max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="24h"}) * 1.1
                )
              )
            )
            or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakConnectionLeakSuspected"} and on (cluster, node, component, target) (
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
              or (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="0h"}) unless max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="4h"}) < max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_open_fds", ago="0h"}) / 100)
            )
          )
          unless on (cluster, node, component, target) (
            present_over_time(ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected", alertstate="firing"}[4h])
            or present_over_time(subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected"}[4h])
              and on (cluster, alertname, cause, component) present_over_time(ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected", scope="fleet", alertstate="firing"}[4h])
          )
          unless on (cluster, component) present_over_time(component:kubeleak_target:covered{component!="process"}[30m])
          unless on (cluster, target) present_over_time(component:kubeleak_target:covered{target!=""}[30m])
        labels:
          alertname: KubeleakConnectionLeakSuspected
          cause: connection-leak
      - alert: KubeleakConnectionLeakSuspected
        expr: |-
          count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakConnectionLeakSuspected", component="kubelet", node!=""})) and on (cluster, cause, component) ALERTS{alertname="KubeleakConnectionLeakSuspected", scope="fleet", alertstate="firing"}
          or count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakConnectionLeakSuspected", component="kubelet", node!=""}) unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected"}) >= 3
        for: 15m
        labels:
          severity: warning
          scope: fleet
        annotations:
          summary: A process leaks file descriptors.
          description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): A process leaks file descriptors.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakConnectionLeakSuspected", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakConnectionLeakSuspected", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
          runbook: Repair or upgrade the plugin or client that the most descriptors lead to. To free the memory for now, restart the process once you have saved the evidence. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. The commands are in runbooks/KubeleakConnectionLeakSuspected.md, which `kubeleak generate` writes.
      - alert: KubeleakConnectionLeakSuspected
        expr: |-
          (
          (subject:kubeleak_alert:due{alertname="KubeleakConnectionLeakSuspected"})
          unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected"}
          unless on (cluster, cause, component) count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakConnectionLeakSuspected", component="kubelet", node!=""}) unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected"}) >= 3
          or (subject:kubeleak_alert:due{alertname="KubeleakConnectionLeakSuspected"}) and on (cluster, node, component, target) ALERTS{alertname="KubeleakConnectionLeakSuspected", alertstate="firing"}
          )
          unless on (cluster, cause, component) ALERTS{alertname="KubeleakConnectionLeakSuspected", scope="fleet", alertstate="firing"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A process leaks file descriptors.
          description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} gains {{ $value | humanize }} file descriptors an hour.
          runbook: Repair or upgrade the plugin or client that the most descriptors lead to. To free the memory for now, restart the process once you have saved the evidence. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. The commands are in runbooks/KubeleakConnectionLeakSuspected.md, which `kubeleak generate` writes.
      - record: subject:kubeleak_alert:due
        expr: |-
          (count by (cluster, namespace, workload, container) (label_replace(container:kubeleak_oom_kills:present1h unless on (cluster, namespace, pod, container) container:kubeleak_node_victims:present1h, "workload", "$1", "pod", "(.+?)((-[bcdfghjklmnpqrstvwxz24-9]{6,10}|-[0-9]{8,10})?-[b-df-hj-np-tv-z2-9]{5}|-[0-9]{1,4})?")) >= 1)
          unless on (cluster, namespace, workload, container) (present_over_time(ALERTS{alertname=~"KubeleakContainerLeakSuspected|KubeleakOomKillSuspected", alertstate="firing"}[1h]))
          unless on (cluster) present_over_time(component:kubeleak_target:covered{component="kubelet"}[30m])
        labels:
          alertname: KubeleakOomSpikeSuspected
          cause: oom-spike
      - alert: KubeleakOomSpikeSuspected
        expr: |-
          (subject:kubeleak_alert:due{alertname="KubeleakOomSpikeSuspected"})
          unless on (cluster, namespace, workload, container) subject:kubeleak_alert:due{alertname=~"KubeleakContainerLeakSuspected|KubeleakOomKillSuspected"}
          or (subject:kubeleak_alert:due{alertname="KubeleakOomSpikeSuspected"}) and on (cluster, namespace, workload, container) ALERTS{alertname="KubeleakOomSpikeSuspected", alertstate="firing"}
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A container was OOM-killed by a short peak.
          description: Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.workload }} was OOM-killed in {{ $value }} pod(s) within the hour, and no long growth came before.
          runbook: "If `-Xmx`, `MaxRAMPercentage`, `--max-old-space-size` or `GOMEMLIMIT` lets the heap reach the limit, first lower it to about three quarters of the limit. Raise the limit to at least twice the one that failed. Do not size it from sampled use, which misses the peak: the kill proves that the need was above the limit, by an unknown amount. Or make the peak smaller: stream large inputs, and bound how many are handled at once. The commands are in runbooks/KubeleakOomSpikeSuspected.md, which `kubeleak generate` writes."
      - record: replica:kubeleak_gauge:floor
        expr: |-
          label_replace(
            max by (cluster, component, target, instance, ago) (
            vector(0) < 0
            or label_replace(label_replace(label_replace((min_over_time(go_goroutines{job="apiserver"}[30m])), "ago", "0h", "", "") or label_replace((min_over_time(go_goroutines{job="apiserver"}[30m] offset 4h)), "ago", "4h", "", "") or label_replace((min_over_time(go_goroutines{job="apiserver"}[30m] offset 8h)), "ago", "8h", "", "") or label_replace((min_over_time(go_goroutines{job="apiserver"}[30m] offset 12h)), "ago", "12h", "", "") or label_replace((min_over_time(go_goroutines{job="apiserver"}[30m] offset 24h)), "ago", "24h", "", ""), "target", "apiserver", "", ""), "component", "apiserver", "", "")
            or label_replace(label_replace(label_replace((min_over_time(go_goroutines{job="coredns"}[30m])), "ago", "0h", "", "") or label_replace((min_over_time(go_goroutines{job="coredns"}[30m] offset 4h)), "ago", "4h", "", "") or label_replace((min_over_time(go_goroutines{job="coredns"}[30m] offset 8h)), "ago", "8h", "", "") or label_replace((min_over_time(go_goroutines{job="coredns"}[30m] offset 12h)), "ago", "12h", "", "") or label_replace((min_over_time(go_goroutines{job="coredns"}[30m] offset 24h)), "ago", "24h", "", ""), "target", "coredns", "", ""), "component", "process", "", "")
            or label_replace(label_replace(label_replace((min_over_time(go_goroutines{job="kube-etcd"}[30m])), "ago", "0h", "", "") or label_replace((min_over_time(go_goroutines{job="kube-etcd"}[30m] offset 4h)), "ago", "4h", "", "") or label_replace((min_over_time(go_goroutines{job="kube-etcd"}[30m] offset 8h)), "ago", "8h", "", "") or label_replace((min_over_time(go_goroutines{job="kube-etcd"}[30m] offset 12h)), "ago", "12h", "", "") or label_replace((min_over_time(go_goroutines{job="kube-etcd"}[30m] offset 24h)), "ago", "24h", "", ""), "target", "etcd", "", ""), "component", "etcd", "", "")
            or label_replace(label_replace(label_replace((min_over_time(go_goroutines{job="kube-scheduler"}[30m])), "ago", "0h", "", "") or label_replace((min_over_time(go_goroutines{job="kube-scheduler"}[30m] offset 4h)), "ago", "4h", "", "") or label_replace((min_over_time(go_goroutines{job="kube-scheduler"}[30m] offset 8h)), "ago", "8h", "", "") or label_replace((min_over_time(go_goroutines{job="kube-scheduler"}[30m] offset 12h)), "ago", "12h", "", "") or label_replace((min_over_time(go_goroutines{job="kube-scheduler"}[30m] offset 24h)), "ago", "24h", "", ""), "target", "scheduler", "", ""), "component", "scheduler", "", "")
            )
          , "gauge", "go_goroutines", "", "")
        labels:
          alertname: KubeleakGoroutineLeakSuspected
      - record: subject:kubeleak_alert:due
        expr: |-
          (
            (
              max by (cluster, node, component, target) (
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
                or (
                  (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="12h"})) / 12 > 60
                  and max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="0h"}) > max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="12h"}) * 1.1
                  and max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="4h"}) > (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="12h"})) / 4
                  and max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="4h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="8h"}) > (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="12h"})) / 4
                  and max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="8h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="12h"}) > (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="12h"})) / 4
                  unless max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="0h"}) < max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="24h"}) * 1.1
                )
              )
            )
            or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeakSuspected"} and on (cluster, node, component, target) (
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
              or (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="0h"}) unless max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="4h"}) < max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_goroutines", ago="0h"}) / 100)
            )
          )
          unless on (cluster, node, component, target) (
            present_over_time(ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected", alertstate="firing"}[4h])
            or present_over_time(subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected"}[4h])
              and on (cluster, alertname, cause, component) present_over_time(ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected", scope="fleet", alertstate="firing"}[4h])
          )
          unless on (cluster, component) present_over_time(component:kubeleak_target:covered{component!="process"}[30m])
          unless on (cluster, target) present_over_time(component:kubeleak_target:covered{target!=""}[30m])
        labels:
          alertname: KubeleakGoroutineLeakSuspected
          cause: goroutine-leak
      - alert: KubeleakGoroutineLeakSuspected
        expr: |-
          count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeakSuspected", component="kubelet", node!=""})) and on (cluster, cause, component) ALERTS{alertname="KubeleakGoroutineLeakSuspected", scope="fleet", alertstate="firing"}
          or count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeakSuspected", component="kubelet", node!=""}) unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected"}) >= 3
        for: 15m
        labels:
          severity: warning
          scope: fleet
        annotations:
          summary: A process leaks goroutines.
          description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): A process leaks goroutines.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeakSuspected", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeakSuspected", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
          runbook: To free the memory for now, restart the process once you have saved the evidence. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. The commands are in runbooks/KubeleakGoroutineLeakSuspected.md, which `kubeleak generate` writes.
      - alert: KubeleakGoroutineLeakSuspected
        expr: |-
          (
          (subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeakSuspected"})
          unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected"}
          unless on (cluster, cause, component) count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeakSuspected", component="kubelet", node!=""}) unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected"}) >= 3
          or (subject:kubeleak_alert:due{alertname="KubeleakGoroutineLeakSuspected"}) and on (cluster, node, component, target) ALERTS{alertname="KubeleakGoroutineLeakSuspected", alertstate="firing"}
          )
          unless on (cluster, cause, component) ALERTS{alertname="KubeleakGoroutineLeakSuspected", scope="fleet", alertstate="firing"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A process leaks goroutines.
          description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} gains {{ $value | humanize }} goroutines an hour.
          runbook: To free the memory for now, restart the process once you have saved the evidence. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. The commands are in runbooks/KubeleakGoroutineLeakSuspected.md, which `kubeleak generate` writes.
  - name: kubeleak-rules-only-4
    interval: 1m
    rules:
      - record: replica:kubeleak_gauge:floor
        expr: |-
          label_replace(
            max by (cluster, component, target, instance, ago) (
            vector(0) < 0
            or label_replace(label_replace(label_replace((min_over_time(go_memstats_next_gc_bytes{job="apiserver"}[30m])), "ago", "0h", "", "") or label_replace((min_over_time(go_memstats_next_gc_bytes{job="apiserver"}[30m] offset 4h)), "ago", "4h", "", "") or label_replace((min_over_time(go_memstats_next_gc_bytes{job="apiserver"}[30m] offset 8h)), "ago", "8h", "", "") or label_replace((min_over_time(go_memstats_next_gc_bytes{job="apiserver"}[30m] offset 12h)), "ago", "12h", "", "") or label_replace((min_over_time(go_memstats_next_gc_bytes{job="apiserver"}[30m] offset 24h)), "ago", "24h", "", ""), "target", "apiserver", "", ""), "component", "apiserver", "", "")
            or label_replace(label_replace(label_replace((min_over_time(go_memstats_next_gc_bytes{job="coredns"}[30m])), "ago", "0h", "", "") or label_replace((min_over_time(go_memstats_next_gc_bytes{job="coredns"}[30m] offset 4h)), "ago", "4h", "", "") or label_replace((min_over_time(go_memstats_next_gc_bytes{job="coredns"}[30m] offset 8h)), "ago", "8h", "", "") or label_replace((min_over_time(go_memstats_next_gc_bytes{job="coredns"}[30m] offset 12h)), "ago", "12h", "", "") or label_replace((min_over_time(go_memstats_next_gc_bytes{job="coredns"}[30m] offset 24h)), "ago", "24h", "", ""), "target", "coredns", "", ""), "component", "process", "", "")
            or label_replace(label_replace(label_replace((min_over_time(go_memstats_next_gc_bytes{job="kube-etcd"}[30m])), "ago", "0h", "", "") or label_replace((min_over_time(go_memstats_next_gc_bytes{job="kube-etcd"}[30m] offset 4h)), "ago", "4h", "", "") or label_replace((min_over_time(go_memstats_next_gc_bytes{job="kube-etcd"}[30m] offset 8h)), "ago", "8h", "", "") or label_replace((min_over_time(go_memstats_next_gc_bytes{job="kube-etcd"}[30m] offset 12h)), "ago", "12h", "", "") or label_replace((min_over_time(go_memstats_next_gc_bytes{job="kube-etcd"}[30m] offset 24h)), "ago", "24h", "", ""), "target", "etcd", "", ""), "component", "etcd", "", "")
            or label_replace(label_replace(label_replace((min_over_time(go_memstats_next_gc_bytes{job="kube-scheduler"}[30m])), "ago", "0h", "", "") or label_replace((min_over_time(go_memstats_next_gc_bytes{job="kube-scheduler"}[30m] offset 4h)), "ago", "4h", "", "") or label_replace((min_over_time(go_memstats_next_gc_bytes{job="kube-scheduler"}[30m] offset 8h)), "ago", "8h", "", "") or label_replace((min_over_time(go_memstats_next_gc_bytes{job="kube-scheduler"}[30m] offset 12h)), "ago", "12h", "", "") or label_replace((min_over_time(go_memstats_next_gc_bytes{job="kube-scheduler"}[30m] offset 24h)), "ago", "24h", "", ""), "target", "scheduler", "", ""), "component", "scheduler", "", "")
            )
          , "gauge", "go_memstats_next_gc_bytes", "", "")
        labels:
          alertname: KubeleakHeapLeakSuspected
      - record: subject:kubeleak_alert:due
        expr: |-
          (
            (
              max by (cluster, node, component, target) (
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
                or (
                  (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="12h"})) / 12 > 7 * 1048576
                  and max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="0h"}) > max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="12h"}) * 1.1
                  and max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="4h"}) > (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="12h"})) / 4
                  and max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="4h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="8h"}) > (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="12h"})) / 4
                  and max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="8h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="12h"}) > (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="12h"})) / 4
                  unless max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="0h"}) < max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="24h"}) * 1.1
                )
              ) / 1048576
            )
            or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakHeapLeakSuspected"} and on (cluster, node, component, target) (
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
              or (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="0h"}) unless max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="4h"}) < max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="go_memstats_next_gc_bytes", ago="0h"}) / 100)
            )
          )
          unless on (cluster, node, component, target) (
            present_over_time(ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakGoroutineLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected", alertstate="firing"}[4h])
            or present_over_time(subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakGoroutineLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected"}[4h])
              and on (cluster, alertname, cause, component) present_over_time(ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakGoroutineLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected", scope="fleet", alertstate="firing"}[4h])
          )
          unless on (cluster, component) present_over_time(component:kubeleak_target:covered{component!="process"}[30m])
          unless on (cluster, target) present_over_time(component:kubeleak_target:covered{target!=""}[30m])
        labels:
          alertname: KubeleakHeapLeakSuspected
          cause: heap-leak
      - alert: KubeleakHeapLeakSuspected
        expr: |-
          count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakHeapLeakSuspected", component="kubelet", node!=""})) and on (cluster, cause, component) ALERTS{alertname="KubeleakHeapLeakSuspected", scope="fleet", alertstate="firing"}
          or count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakHeapLeakSuspected", component="kubelet", node!=""}) unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakGoroutineLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected"}) >= 3
        for: 15m
        labels:
          severity: warning
          scope: fleet
        annotations:
          summary: The live heap of a process keeps growing.
          description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): The live heap of a process keeps growing.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakHeapLeakSuspected", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakHeapLeakSuspected", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
          runbook: To free the memory for now, restart the process once you have saved the evidence. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. The commands are in runbooks/KubeleakHeapLeakSuspected.md, which `kubeleak generate` writes.
      - alert: KubeleakHeapLeakSuspected
        expr: |-
          (
          (subject:kubeleak_alert:due{alertname="KubeleakHeapLeakSuspected"})
          unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakGoroutineLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected"}
          unless on (cluster, cause, component) count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakHeapLeakSuspected", component="kubelet", node!=""}) unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakGoroutineLeakSuspected|KubeleakChurnLeakSuspected|KubeleakMemoryRunningOutSuspected"}) >= 3
          or (subject:kubeleak_alert:due{alertname="KubeleakHeapLeakSuspected"}) and on (cluster, node, component, target) ALERTS{alertname="KubeleakHeapLeakSuspected", alertstate="firing"}
          )
          unless on (cluster, cause, component) ALERTS{alertname="KubeleakHeapLeakSuspected", scope="fleet", alertstate="firing"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The live heap of a process keeps growing.
          description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} lets its Go heap grow by {{ $value | humanize }} MiB an hour.
          runbook: To free the memory for now, restart the process once you have saved the evidence. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. The commands are in runbooks/KubeleakHeapLeakSuspected.md, which `kubeleak generate` writes.
      - record: replica:kubeleak_gauge:floor
        expr: |-
          label_replace(
            max by (cluster, component, target, instance, ago) (
            vector(0) < 0
            or label_replace(label_replace(label_replace((min_over_time(process_resident_memory_bytes{job="apiserver"}[30m])), "ago", "0h", "", "") or label_replace((min_over_time(process_resident_memory_bytes{job="apiserver"}[30m] offset 4h)), "ago", "4h", "", "") or label_replace((min_over_time(process_resident_memory_bytes{job="apiserver"}[30m] offset 8h)), "ago", "8h", "", "") or label_replace((min_over_time(process_resident_memory_bytes{job="apiserver"}[30m] offset 12h)), "ago", "12h", "", "") or label_replace((min_over_time(process_resident_memory_bytes{job="apiserver"}[30m] offset 24h)), "ago", "24h", "", ""), "target", "apiserver", "", ""), "component", "apiserver", "", "")
            or label_replace(label_replace(label_replace((min_over_time(process_resident_memory_bytes{job="coredns"}[30m])), "ago", "0h", "", "") or label_replace((min_over_time(process_resident_memory_bytes{job="coredns"}[30m] offset 4h)), "ago", "4h", "", "") or label_replace((min_over_time(process_resident_memory_bytes{job="coredns"}[30m] offset 8h)), "ago", "8h", "", "") or label_replace((min_over_time(process_resident_memory_bytes{job="coredns"}[30m] offset 12h)), "ago", "12h", "", "") or label_replace((min_over_time(process_resident_memory_bytes{job="coredns"}[30m] offset 24h)), "ago", "24h", "", ""), "target", "coredns", "", ""), "component", "process", "", "")
            or label_replace(label_replace(label_replace((min_over_time(process_resident_memory_bytes{job="kube-etcd"}[30m])), "ago", "0h", "", "") or label_replace((min_over_time(process_resident_memory_bytes{job="kube-etcd"}[30m] offset 4h)), "ago", "4h", "", "") or label_replace((min_over_time(process_resident_memory_bytes{job="kube-etcd"}[30m] offset 8h)), "ago", "8h", "", "") or label_replace((min_over_time(process_resident_memory_bytes{job="kube-etcd"}[30m] offset 12h)), "ago", "12h", "", "") or label_replace((min_over_time(process_resident_memory_bytes{job="kube-etcd"}[30m] offset 24h)), "ago", "24h", "", ""), "target", "etcd", "", ""), "component", "etcd", "", "")
            or label_replace(label_replace(label_replace((min_over_time(process_resident_memory_bytes{job="kube-scheduler"}[30m])), "ago", "0h", "", "") or label_replace((min_over_time(process_resident_memory_bytes{job="kube-scheduler"}[30m] offset 4h)), "ago", "4h", "", "") or label_replace((min_over_time(process_resident_memory_bytes{job="kube-scheduler"}[30m] offset 8h)), "ago", "8h", "", "") or label_replace((min_over_time(process_resident_memory_bytes{job="kube-scheduler"}[30m] offset 12h)), "ago", "12h", "", "") or label_replace((min_over_time(process_resident_memory_bytes{job="kube-scheduler"}[30m] offset 24h)), "ago", "24h", "", ""), "target", "scheduler", "", ""), "component", "scheduler", "", "")
            )
          , "gauge", "process_resident_memory_bytes", "", "")
        labels:
          alertname: KubeleakUnexplainedGrowthSuspected
      - record: subject:kubeleak_alert:due
        expr: |-
          (
            (
              max by (cluster, node, component, target) (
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
                or (
                  (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="12h"})) / 12 > 7 * 1048576
                  and max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="0h"}) > max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="12h"}) * 1.1
                  and max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="4h"}) > (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="12h"})) / 4
                  and max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="4h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="8h"}) > (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="12h"})) / 4
                  and max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="8h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="12h"}) > (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="12h"})) / 4
                  unless max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="0h"}) < max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="24h"}) * 1.1
                )
              ) / 1048576
            )
            or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowthSuspected"} and on (cluster, node, component, target) (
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
              or (max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="0h"}) unless max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="0h"}) - max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="4h"}) < max by (cluster, component, target, instance) (replica:kubeleak_gauge:floor{gauge="process_resident_memory_bytes", ago="0h"}) / 100)
            )
          )
          unless on (cluster, node, component, target) (
            present_over_time(ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakGoroutineLeakSuspected|KubeleakChurnLeakSuspected|KubeleakHeapLeakSuspected|KubeleakMemoryRunningOutSuspected", alertstate="firing"}[4h])
            or present_over_time(subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakGoroutineLeakSuspected|KubeleakChurnLeakSuspected|KubeleakHeapLeakSuspected|KubeleakMemoryRunningOutSuspected"}[4h])
              and on (cluster, alertname, cause, component) present_over_time(ALERTS{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakGoroutineLeakSuspected|KubeleakChurnLeakSuspected|KubeleakHeapLeakSuspected|KubeleakMemoryRunningOutSuspected", scope="fleet", alertstate="firing"}[4h])
          )
          unless on (cluster, component) present_over_time(component:kubeleak_target:covered{component!="process"}[30m])
          unless on (cluster, target) present_over_time(component:kubeleak_target:covered{target!=""}[30m])
        labels:
          alertname: KubeleakUnexplainedGrowthSuspected
          cause: unexplained-growth
      - alert: KubeleakUnexplainedGrowthSuspected
        expr: |-
          count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowthSuspected", component="kubelet", node!=""})) and on (cluster, cause, component) ALERTS{alertname="KubeleakUnexplainedGrowthSuspected", scope="fleet", alertstate="firing"}
          or count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowthSuspected", component="kubelet", node!=""}) unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakGoroutineLeakSuspected|KubeleakChurnLeakSuspected|KubeleakHeapLeakSuspected|KubeleakMemoryRunningOutSuspected"}) >= 3
        for: 15m
        labels:
          severity: warning
          scope: fleet
        annotations:
          summary: A process grows outside its heap.
          description: '{{ $subject := printf "cluster=%q, cause=%q, component=%q" (index $labels "cluster") (index $labels "cause") (index $labels "component") }}On {{ $value }} node(s): A process grows outside its heap.{{ range printf `sort_desc(count by (version) (group by (cluster, node, version) (label_replace(kubernetes_build_info, "version", "$1", "git_version", "(.*)")) and on (cluster, node) subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowthSuspected", %[1]s}))` $subject | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:{{ range printf `topk(5, subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowthSuspected", %[1]s})` $subject | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}'
          runbook: If threads wait on NFS or another network file system, repair or unmount it first. To free the memory for now, restart the process once you have saved the evidence. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. The commands are in runbooks/KubeleakUnexplainedGrowthSuspected.md, which `kubeleak generate` writes.
      - alert: KubeleakUnexplainedGrowthSuspected
        expr: |-
          (
          (subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowthSuspected"})
          unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakGoroutineLeakSuspected|KubeleakChurnLeakSuspected|KubeleakHeapLeakSuspected|KubeleakMemoryRunningOutSuspected"}
          unless on (cluster, cause, component) count by (cluster, cause, component) ((subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowthSuspected", component="kubelet", node!=""}) unless on (cluster, node, component, target) subject:kubeleak_alert:due{alertname=~"KubeleakStatsHangSuspected|KubeleakStreamLeakSuspected|KubeleakSeriesLeakSuspected|KubeleakConnectionLeakSuspected|KubeleakGoroutineLeakSuspected|KubeleakChurnLeakSuspected|KubeleakHeapLeakSuspected|KubeleakMemoryRunningOutSuspected"}) >= 3
          or (subject:kubeleak_alert:due{alertname="KubeleakUnexplainedGrowthSuspected"}) and on (cluster, node, component, target) ALERTS{alertname="KubeleakUnexplainedGrowthSuspected", alertstate="firing"}
          )
          unless on (cluster, cause, component) ALERTS{alertname="KubeleakUnexplainedGrowthSuspected", scope="fleet", alertstate="firing"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A process grows outside its heap.
          description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} grows by {{ $value | humanize }} MiB an hour, and no other rule explains it.
          runbook: If threads wait on NFS or another network file system, repair or unmount it first. To free the memory for now, restart the process once you have saved the evidence. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. The commands are in runbooks/KubeleakUnexplainedGrowthSuspected.md, which `kubeleak generate` writes.
