# Written by `kubeleak generate`. To change it, set `alerting` in the config and run that again.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: kubeleak-rules-only
  labels:
    app.kubernetes.io/name: kubeleak
spec:
  groups:
  
  # Finds the containers that are near their memory limit, or growing. These two rules read every container's
  # memory, and cost the most.
  - name: kubeleak-rules-only-limits
    interval: 1m
    rules:
    - record: container:kubeleak_limit_share:high
      expr: |-
        max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m]))
        / max by (cluster, namespace, pod, container) (
          kube_pod_container_resource_limits{resource="memory", job="kube-state-metrics"}
          or kube_pod_init_container_resource_limits{resource="memory", job="kube-state-metrics"}
        ) > 0.9
    - record: container:kubeleak_limit_share:rise20m
      expr: |-
        (max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m]))
        - max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m] offset 20m)))
        / max by (cluster, namespace, pod, container) (
          kube_pod_container_resource_limits{resource="memory", job="kube-state-metrics"}
          or kube_pod_init_container_resource_limits{resource="memory", job="kube-state-metrics"}
        ) > 1 / 200

  # Finds the containers that were OOM-killed and the pods that were evicted within the hour, and those of them
  # whose node was short of memory (victims).
  - name: kubeleak-rules-only-kills
    interval: 1m
    rules:
    - record: container:kubeleak_oom_kills:restarts
      expr: |-
        max by (cluster, namespace, pod, container) (
          kube_pod_container_status_restarts_total{job="kube-state-metrics"}
            and on (cluster, namespace, pod, container) kube_pod_container_status_last_terminated_reason{reason="OOMKilled", job="kube-state-metrics"} == 1
          or kube_pod_init_container_status_restarts_total{job="kube-state-metrics"}
            and on (cluster, namespace, pod, container) kube_pod_init_container_status_last_terminated_reason{reason="OOMKilled", job="kube-state-metrics"} == 1
        )
    - record: container:kubeleak_oom_kills:ended1h
      expr: |-
        max by (cluster, namespace, pod, container) (
          kube_pod_container_status_terminated_reason{reason="OOMKilled", job="kube-state-metrics"} == 1
          or kube_pod_init_container_status_terminated_reason{reason="OOMKilled", job="kube-state-metrics"} == 1
        )
        unless max by (cluster, namespace, pod, container) (
          kube_pod_container_status_terminated_reason{reason="OOMKilled", job="kube-state-metrics"} offset 1h == 1
          or kube_pod_init_container_status_terminated_reason{reason="OOMKilled", job="kube-state-metrics"} offset 1h == 1
        )
    - record: container:kubeleak_oom_kills:present1h
      expr: |-
        container:kubeleak_oom_kills:restarts > (max by (cluster, namespace, pod, container) (
          kube_pod_container_status_restarts_total{job="kube-state-metrics"} offset 1h
          or kube_pod_init_container_status_restarts_total{job="kube-state-metrics"} offset 1h
        )
        or container:kubeleak_oom_kills:restarts * 0 and on (cluster, namespace, pod) kube_pod_created{job="kube-state-metrics"} > time() - 3600)
        or container:kubeleak_oom_kills:ended1h
    - record: pod:kubeleak_evictions:present1h
      expr: |-
        max by (cluster, namespace, pod) (kube_pod_status_reason{reason="Evicted", job="kube-state-metrics"} == 1)
        unless max by (cluster, namespace, pod) (kube_pod_status_reason{reason="Evicted", job="kube-state-metrics"} offset 1h == 1)
    - record: container:kubeleak_node_victims:present1h
      expr: |-
        (container:kubeleak_oom_kills:present1h or pod:kubeleak_evictions:present1h)
        * on (cluster, namespace, pod) group_left (node) topk by (cluster, namespace, pod) (1, max by (cluster, namespace, pod, node) (kube_pod_info{job="kube-state-metrics"}
          and on (cluster, node) max by (cluster, node) (max_over_time(kube_node_status_condition{condition="MemoryPressure", status="true", job="kube-state-metrics"}[70m])) == 1))

  # For each check, records the floor of a gauge, its lowest value in a window: now, one to three steps ago, and
  # perhaps a day ago. A kubelet is recorded only while its latest step is not flat.
  - name: kubeleak-rules-only-floors
    interval: 1m
    rules:
    - record: replica:kubeleak_floor:now
      expr: |-
        max by (cluster, job, instance, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[5m]))
        unless on (cluster, node) max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[5m]))
        - max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[5m] offset 20m)) < 100 * 1048576 * 1 / 3 / 2
      labels: {check: memory-running-out, component: kubelet}
    - record: replica:kubeleak_floor:ago3
      expr: max by (cluster, job, instance, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[5m] offset 1h) and on (node) replica:kubeleak_floor:now)
      labels: {check: memory-running-out}
    - record: replica:kubeleak_floor:ago2
      expr: max by (cluster, job, instance, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[5m] offset 40m) and on (node) replica:kubeleak_floor:now)
      labels: {check: memory-running-out}
    - record: replica:kubeleak_floor:ago1
      expr: max by (cluster, job, instance, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[5m] offset 20m) and on (node) replica:kubeleak_floor:now)
      labels: {check: memory-running-out}
    - record: replica:kubeleak_floor:now
      expr: |-
        sum by (cluster, job, instance, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m]))
        unless on (cluster, node) sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m]))
        - sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m] offset 20m)) < 40 * 1 / 3 / 2
      labels: {check: stream-leak, component: kubelet}
    - record: replica:kubeleak_floor:ago3
      expr: sum by (cluster, job, instance, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m] offset 1h) and on (node) replica:kubeleak_floor:now)
      labels: {check: stream-leak}
    - record: replica:kubeleak_floor:ago2
      expr: sum by (cluster, job, instance, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m] offset 40m) and on (node) replica:kubeleak_floor:now)
      labels: {check: stream-leak}
    - record: replica:kubeleak_floor:ago1
      expr: sum by (cluster, job, instance, node) (min_over_time(kubelet_http_inflight_requests{path=~"portForward|exec|attach|containerLogs", job="kubelet", metrics_path="/metrics"}[5m] offset 20m) and on (node) replica:kubeleak_floor:now)
      labels: {check: stream-leak}
    - record: replica:kubeleak_floor:now
      expr: |-
        max by (cluster, job, instance, node) (max_over_time(scrape_samples_scraped{job="kubelet", metrics_path="/metrics"}[30m]))
        unless on (cluster, node) max by (cluster, node) (max_over_time(scrape_samples_scraped{job="kubelet", metrics_path="/metrics"}[30m]))
        - max by (cluster, node) (max_over_time(scrape_samples_scraped{job="kubelet", metrics_path="/metrics"}[30m] offset 4h)) < 70 * 4 / 2
      labels: {check: series-leak, component: kubelet}
    - record: replica:kubeleak_floor:now
      expr: |-
        max by (cluster, job, instance, node) (label_replace(max_over_time(scrape_samples_scraped{job="kube-controller-manager"}[30m]), "node", "$1", "instance", "(.*)"))
        unless on (cluster, instance) max by (cluster, instance) (max_over_time(scrape_samples_scraped{job="kube-controller-manager"}[30m]))
        - max by (cluster, instance) (max_over_time(scrape_samples_scraped{job="kube-controller-manager"}[30m] offset 4h)) < 70 * 4 / 2
      labels: {check: series-leak, component: controller-manager}
    - record: replica:kubeleak_floor:ago1d
      expr: |-
        max by (cluster, job, instance, node) (
          max_over_time(scrape_samples_scraped{job="kubelet", metrics_path="/metrics"}[30m] offset 24h) and on (node) replica:kubeleak_floor:now
          or label_replace(max_over_time(scrape_samples_scraped{job="kube-controller-manager"}[30m] offset 24h), "node", "$1", "instance", "(.*)")
          or max_over_time(scrape_samples_scraped{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m] offset 24h)
        )
      labels: {check: series-leak}
    - record: replica:kubeleak_floor:ago3
      expr: |-
        max by (cluster, job, instance, node) (
          max_over_time(scrape_samples_scraped{job="kubelet", metrics_path="/metrics"}[30m] offset 12h) and on (node) replica:kubeleak_floor:now
          or label_replace(max_over_time(scrape_samples_scraped{job="kube-controller-manager"}[30m] offset 12h), "node", "$1", "instance", "(.*)")
          or max_over_time(scrape_samples_scraped{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m] offset 12h)
        )
      labels: {check: series-leak}
    - record: replica:kubeleak_floor:ago2
      expr: |-
        max by (cluster, job, instance, node) (
          max_over_time(scrape_samples_scraped{job="kubelet", metrics_path="/metrics"}[30m] offset 8h) and on (node) replica:kubeleak_floor:now
          or label_replace(max_over_time(scrape_samples_scraped{job="kube-controller-manager"}[30m] offset 8h), "node", "$1", "instance", "(.*)")
          or max_over_time(scrape_samples_scraped{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m] offset 8h)
        )
      labels: {check: series-leak}
    - record: replica:kubeleak_floor:ago1
      expr: |-
        max by (cluster, job, instance, node) (
          max_over_time(scrape_samples_scraped{job="kubelet", metrics_path="/metrics"}[30m] offset 4h) and on (node) replica:kubeleak_floor:now
          or label_replace(max_over_time(scrape_samples_scraped{job="kube-controller-manager"}[30m] offset 4h), "node", "$1", "instance", "(.*)")
          or max_over_time(scrape_samples_scraped{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m] offset 4h)
        )
      labels: {check: series-leak}
    - record: job:kubeleak_floor:scraped
      expr: |-
        vector(0) < 0
        or max_over_time(scrape_samples_scraped{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m])
      labels: {check: series-leak}
    - record: replica:kubeleak_floor:now
      expr: |-
        max by (cluster, job, instance, node) (label_replace(min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m]), "node", "$1", "instance", "(.*)"))
        unless on (cluster, instance) max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m]))
        - max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 2h)) < 30 * 1048576 * 2 / 2
      labels: {check: churn-leak, component: controller-manager}
    - record: replica:kubeleak_floor:ago1d
      expr: max by (cluster, job, instance, node) (label_replace(min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 24h), "node", "$1", "instance", "(.*)"))
      labels: {check: churn-leak}
    - record: replica:kubeleak_floor:ago3
      expr: max by (cluster, job, instance, node) (label_replace(min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 6h), "node", "$1", "instance", "(.*)"))
      labels: {check: churn-leak}
    - record: replica:kubeleak_floor:ago2
      expr: max by (cluster, job, instance, node) (label_replace(min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 4h), "node", "$1", "instance", "(.*)"))
      labels: {check: churn-leak}
    - record: replica:kubeleak_floor:ago1
      expr: max by (cluster, job, instance, node) (label_replace(min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 2h), "node", "$1", "instance", "(.*)"))
      labels: {check: churn-leak}

  # More of kubeleak-rules-only-floors, since Mimir takes 20 rules a group.
  - name: kubeleak-rules-only-floors-2
    interval: 1m
    rules:
    - record: replica:kubeleak_floor:now
      expr: |-
        max by (cluster, job, instance, node) (min_over_time(process_open_fds{job="kubelet", metrics_path="/metrics"}[30m]))
        unless on (cluster, node) max by (cluster, node) (min_over_time(process_open_fds{job="kubelet", metrics_path="/metrics"}[30m]))
        - max by (cluster, node) (min_over_time(process_open_fds{job="kubelet", metrics_path="/metrics"}[30m] offset 4h)) < 30 * 4 / 2
      labels: {check: connection-leak, component: kubelet}
    - record: replica:kubeleak_floor:now
      expr: |-
        max by (cluster, job, instance, node) (label_replace(min_over_time(process_open_fds{job="kube-controller-manager"}[30m]), "node", "$1", "instance", "(.*)"))
        unless on (cluster, instance) max by (cluster, instance) (min_over_time(process_open_fds{job="kube-controller-manager"}[30m]))
        - max by (cluster, instance) (min_over_time(process_open_fds{job="kube-controller-manager"}[30m] offset 4h)) < 30 * 4 / 2
      labels: {check: connection-leak, component: controller-manager}
    - record: replica:kubeleak_floor:ago1d
      expr: |-
        max by (cluster, job, instance, node) (
          min_over_time(process_open_fds{job="kubelet", metrics_path="/metrics"}[30m] offset 24h) and on (node) replica:kubeleak_floor:now
          or label_replace(min_over_time(process_open_fds{job="kube-controller-manager"}[30m] offset 24h), "node", "$1", "instance", "(.*)")
          or min_over_time(process_open_fds{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m] offset 24h)
        )
      labels: {check: connection-leak}
    - record: replica:kubeleak_floor:ago3
      expr: |-
        max by (cluster, job, instance, node) (
          min_over_time(process_open_fds{job="kubelet", metrics_path="/metrics"}[30m] offset 12h) and on (node) replica:kubeleak_floor:now
          or label_replace(min_over_time(process_open_fds{job="kube-controller-manager"}[30m] offset 12h), "node", "$1", "instance", "(.*)")
          or min_over_time(process_open_fds{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m] offset 12h)
        )
      labels: {check: connection-leak}
    - record: replica:kubeleak_floor:ago2
      expr: |-
        max by (cluster, job, instance, node) (
          min_over_time(process_open_fds{job="kubelet", metrics_path="/metrics"}[30m] offset 8h) and on (node) replica:kubeleak_floor:now
          or label_replace(min_over_time(process_open_fds{job="kube-controller-manager"}[30m] offset 8h), "node", "$1", "instance", "(.*)")
          or min_over_time(process_open_fds{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m] offset 8h)
        )
      labels: {check: connection-leak}
    - record: replica:kubeleak_floor:ago1
      expr: |-
        max by (cluster, job, instance, node) (
          min_over_time(process_open_fds{job="kubelet", metrics_path="/metrics"}[30m] offset 4h) and on (node) replica:kubeleak_floor:now
          or label_replace(min_over_time(process_open_fds{job="kube-controller-manager"}[30m] offset 4h), "node", "$1", "instance", "(.*)")
          or min_over_time(process_open_fds{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m] offset 4h)
        )
      labels: {check: connection-leak}
    - record: job:kubeleak_floor:scraped
      expr: |-
        vector(0) < 0
        or min_over_time(process_open_fds{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m])
      labels: {check: connection-leak}
    - record: replica:kubeleak_floor:now
      expr: |-
        max by (cluster, job, instance, node) (min_over_time(go_goroutines{job="kubelet", metrics_path="/metrics"}[30m]))
        unless on (cluster, node) max by (cluster, node) (min_over_time(go_goroutines{job="kubelet", metrics_path="/metrics"}[30m]))
        - max by (cluster, node) (min_over_time(go_goroutines{job="kubelet", metrics_path="/metrics"}[30m] offset 4h)) < 60 * 4 / 2
      labels: {check: goroutine-leak, component: kubelet}
    - record: replica:kubeleak_floor:now
      expr: |-
        max by (cluster, job, instance, node) (label_replace(min_over_time(go_goroutines{job="kube-controller-manager"}[30m]), "node", "$1", "instance", "(.*)"))
        unless on (cluster, instance) max by (cluster, instance) (min_over_time(go_goroutines{job="kube-controller-manager"}[30m]))
        - max by (cluster, instance) (min_over_time(go_goroutines{job="kube-controller-manager"}[30m] offset 4h)) < 60 * 4 / 2
      labels: {check: goroutine-leak, component: controller-manager}
    - record: replica:kubeleak_floor:ago1d
      expr: |-
        max by (cluster, job, instance, node) (
          min_over_time(go_goroutines{job="kubelet", metrics_path="/metrics"}[30m] offset 24h) and on (node) replica:kubeleak_floor:now
          or label_replace(min_over_time(go_goroutines{job="kube-controller-manager"}[30m] offset 24h), "node", "$1", "instance", "(.*)")
          or min_over_time(go_goroutines{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m] offset 24h)
        )
      labels: {check: goroutine-leak}
    - record: replica:kubeleak_floor:ago3
      expr: |-
        max by (cluster, job, instance, node) (
          min_over_time(go_goroutines{job="kubelet", metrics_path="/metrics"}[30m] offset 12h) and on (node) replica:kubeleak_floor:now
          or label_replace(min_over_time(go_goroutines{job="kube-controller-manager"}[30m] offset 12h), "node", "$1", "instance", "(.*)")
          or min_over_time(go_goroutines{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m] offset 12h)
        )
      labels: {check: goroutine-leak}
    - record: replica:kubeleak_floor:ago2
      expr: |-
        max by (cluster, job, instance, node) (
          min_over_time(go_goroutines{job="kubelet", metrics_path="/metrics"}[30m] offset 8h) and on (node) replica:kubeleak_floor:now
          or label_replace(min_over_time(go_goroutines{job="kube-controller-manager"}[30m] offset 8h), "node", "$1", "instance", "(.*)")
          or min_over_time(go_goroutines{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m] offset 8h)
        )
      labels: {check: goroutine-leak}
    - record: replica:kubeleak_floor:ago1
      expr: |-
        max by (cluster, job, instance, node) (
          min_over_time(go_goroutines{job="kubelet", metrics_path="/metrics"}[30m] offset 4h) and on (node) replica:kubeleak_floor:now
          or label_replace(min_over_time(go_goroutines{job="kube-controller-manager"}[30m] offset 4h), "node", "$1", "instance", "(.*)")
          or min_over_time(go_goroutines{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m] offset 4h)
        )
      labels: {check: goroutine-leak}
    - record: job:kubeleak_floor:scraped
      expr: |-
        vector(0) < 0
        or min_over_time(go_goroutines{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m])
      labels: {check: goroutine-leak}

  # More of kubeleak-rules-only-floors, since Mimir takes 20 rules a group.
  - name: kubeleak-rules-only-floors-3
    interval: 1m
    rules:
    - record: replica:kubeleak_floor:now
      expr: |-
        max by (cluster, job, instance, node) (min_over_time(go_memstats_next_gc_bytes{job="kubelet", metrics_path="/metrics"}[30m]))
        unless on (cluster, node) max by (cluster, node) (min_over_time(go_memstats_next_gc_bytes{job="kubelet", metrics_path="/metrics"}[30m]))
        - max by (cluster, node) (min_over_time(go_memstats_next_gc_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 4h)) < 7 * 1048576 * 4 / 2
      labels: {check: heap-leak, component: kubelet}
    - record: replica:kubeleak_floor:now
      expr: |-
        max by (cluster, job, instance, node) (label_replace(min_over_time(go_memstats_next_gc_bytes{job="kube-controller-manager"}[30m]), "node", "$1", "instance", "(.*)"))
        unless on (cluster, instance) max by (cluster, instance) (min_over_time(go_memstats_next_gc_bytes{job="kube-controller-manager"}[30m]))
        - max by (cluster, instance) (min_over_time(go_memstats_next_gc_bytes{job="kube-controller-manager"}[30m] offset 4h)) < 7 * 1048576 * 4 / 2
      labels: {check: heap-leak, component: controller-manager}
    - record: replica:kubeleak_floor:ago1d
      expr: |-
        max by (cluster, job, instance, node) (
          min_over_time(go_memstats_next_gc_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 24h) and on (node) replica:kubeleak_floor:now
          or label_replace(min_over_time(go_memstats_next_gc_bytes{job="kube-controller-manager"}[30m] offset 24h), "node", "$1", "instance", "(.*)")
          or min_over_time(go_memstats_next_gc_bytes{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m] offset 24h)
        )
      labels: {check: heap-leak}
    - record: replica:kubeleak_floor:ago3
      expr: |-
        max by (cluster, job, instance, node) (
          min_over_time(go_memstats_next_gc_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 12h) and on (node) replica:kubeleak_floor:now
          or label_replace(min_over_time(go_memstats_next_gc_bytes{job="kube-controller-manager"}[30m] offset 12h), "node", "$1", "instance", "(.*)")
          or min_over_time(go_memstats_next_gc_bytes{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m] offset 12h)
        )
      labels: {check: heap-leak}
    - record: replica:kubeleak_floor:ago2
      expr: |-
        max by (cluster, job, instance, node) (
          min_over_time(go_memstats_next_gc_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 8h) and on (node) replica:kubeleak_floor:now
          or label_replace(min_over_time(go_memstats_next_gc_bytes{job="kube-controller-manager"}[30m] offset 8h), "node", "$1", "instance", "(.*)")
          or min_over_time(go_memstats_next_gc_bytes{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m] offset 8h)
        )
      labels: {check: heap-leak}
    - record: replica:kubeleak_floor:ago1
      expr: |-
        max by (cluster, job, instance, node) (
          min_over_time(go_memstats_next_gc_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 4h) and on (node) replica:kubeleak_floor:now
          or label_replace(min_over_time(go_memstats_next_gc_bytes{job="kube-controller-manager"}[30m] offset 4h), "node", "$1", "instance", "(.*)")
          or min_over_time(go_memstats_next_gc_bytes{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m] offset 4h)
        )
      labels: {check: heap-leak}
    - record: job:kubeleak_floor:scraped
      expr: |-
        vector(0) < 0
        or min_over_time(go_memstats_next_gc_bytes{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m])
      labels: {check: heap-leak}
    - record: replica:kubeleak_floor:now
      expr: |-
        max by (cluster, job, instance, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[30m]))
        unless on (cluster, node) max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[30m]))
        - max by (cluster, node) (min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 4h)) < 7 * 1048576 * 4 / 2
      labels: {check: unexplained-growth, component: kubelet}
    - record: replica:kubeleak_floor:now
      expr: |-
        max by (cluster, job, instance, node) (label_replace(min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m]), "node", "$1", "instance", "(.*)"))
        unless on (cluster, instance) max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m]))
        - max by (cluster, instance) (min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 4h)) < 7 * 1048576 * 4 / 2
      labels: {check: unexplained-growth, component: controller-manager}
    - record: replica:kubeleak_floor:ago1d
      expr: |-
        max by (cluster, job, instance, node) (
          min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 24h) and on (node) replica:kubeleak_floor:now
          or label_replace(min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 24h), "node", "$1", "instance", "(.*)")
          or min_over_time(process_resident_memory_bytes{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m] offset 24h)
        )
      labels: {check: unexplained-growth}
    - record: replica:kubeleak_floor:ago3
      expr: |-
        max by (cluster, job, instance, node) (
          min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 12h) and on (node) replica:kubeleak_floor:now
          or label_replace(min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 12h), "node", "$1", "instance", "(.*)")
          or min_over_time(process_resident_memory_bytes{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m] offset 12h)
        )
      labels: {check: unexplained-growth}
    - record: replica:kubeleak_floor:ago2
      expr: |-
        max by (cluster, job, instance, node) (
          min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 8h) and on (node) replica:kubeleak_floor:now
          or label_replace(min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 8h), "node", "$1", "instance", "(.*)")
          or min_over_time(process_resident_memory_bytes{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m] offset 8h)
        )
      labels: {check: unexplained-growth}
    - record: replica:kubeleak_floor:ago1
      expr: |-
        max by (cluster, job, instance, node) (
          min_over_time(process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"}[30m] offset 4h) and on (node) replica:kubeleak_floor:now
          or label_replace(min_over_time(process_resident_memory_bytes{job="kube-controller-manager"}[30m] offset 4h), "node", "$1", "instance", "(.*)")
          or min_over_time(process_resident_memory_bytes{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m] offset 4h)
        )
      labels: {check: unexplained-growth}
    - record: job:kubeleak_floor:scraped
      expr: |-
        vector(0) < 0
        or min_over_time(process_resident_memory_bytes{job=~"apiserver|coredns|kube-etcd|kube-scheduler"}[30m])
      labels: {check: unexplained-growth}

  # Takes the differences between the floors, for every check at once, and counts the pods gained in a mean step.
  - name: kubeleak-rules-only-growth
    interval: 1m
    rules:
    - record: replica:kubeleak_growth:pods20m
      expr: |-
        replica:kubeleak_floor:now{component="kubelet"} * 0 + on (cluster, node) group_left () (
          max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[5m]))
          - max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[5m] offset 1h))
        ) / 3
      labels: {component: kubelet}
    - record: replica:kubeleak_growth:difference
      expr: abs(replica:kubeleak_floor:now - on (cluster, job, instance, node, check) group_left () replica:kubeleak_floor:ago1d)
      labels: {over: day}
    - record: replica:kubeleak_growth:difference
      expr: replica:kubeleak_floor:now * 0 + on (cluster, job, instance, node, check) group_left () (replica:kubeleak_floor:ago2 - replica:kubeleak_floor:ago3)
      labels: {over: step3}
    - record: replica:kubeleak_growth:difference
      expr: replica:kubeleak_floor:now * 0 + on (cluster, job, instance, node, check) group_left () (replica:kubeleak_floor:ago1 - replica:kubeleak_floor:ago2)
      labels: {over: step2}
    - record: replica:kubeleak_growth:difference
      expr: replica:kubeleak_floor:now - on (cluster, job, instance, node, check) group_left () replica:kubeleak_floor:ago1
      labels: {over: step1}
    - record: replica:kubeleak_growth:rate
      expr: replica:kubeleak_floor:now - on (cluster, job, instance, node, check) group_left () replica:kubeleak_floor:ago1
    - record: replica:kubeleak_growth:slowest
      expr: |-
        min without (over) (replica:kubeleak_growth:difference)
        and count without (over) (replica:kubeleak_growth:difference{over=~"step."}) == 3
    - record: replica:kubeleak_growth:continues
      expr: replica:kubeleak_floor:now
    - record: replica:kubeleak_growth:continues
      expr: up{job="kubelet", metrics_path="/metrics"} == 0
      labels: {component: kubelet}
    - record: replica:kubeleak_growth:continues
      expr: label_replace(up{job="kube-controller-manager"} == 0, "node", "$1", "instance", "(.*)")
      labels: {component: controller-manager}
    - record: replica:kubeleak_growth:pods4h
      expr: |-
        replica:kubeleak_floor:now{component="kubelet"} * 0 + on (cluster, node) group_left () (
          max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m]))
          - max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m] offset 12h))
        ) / 3
      labels: {component: kubelet}
    - record: replica:kubeleak_growth:pods4h
      expr: |-
        replica:kubeleak_floor:now{component="controller-manager"} * 0 + on (cluster) group_left () (
          sum by (cluster) (max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m])))
          - sum by (cluster) (max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m] offset 12h)))
        ) / 3 / 32
      labels: {component: controller-manager}
    - record: job:kubeleak_floor:named
      expr: |-
        max by (cluster, job, instance, node, target, check) (
        vector(0) < 0
        or label_replace(job:kubeleak_floor:scraped{job="apiserver"}, "target", "apiserver", "", "")
        or label_replace(job:kubeleak_floor:scraped{job="coredns"}, "target", "coredns", "", "")
        or label_replace(job:kubeleak_floor:scraped{job="kube-etcd"}, "target", "etcd", "", "")
        or label_replace(job:kubeleak_floor:scraped{job="kube-scheduler"}, "target", "scheduler", "", "")
        )
    - record: job:kubeleak_floor:now
      expr: max without (target) (job:kubeleak_floor:named)
    - record: job:kubeleak_growth:total
      expr: |-
        job:kubeleak_floor:now - replica:kubeleak_floor:ago3
        and job:kubeleak_floor:now > replica:kubeleak_floor:ago3 * 1.1
        unless job:kubeleak_floor:now < replica:kubeleak_floor:ago1d * 1.1
    - record: job:kubeleak_growth:even
      expr: |-
        job:kubeleak_growth:total / 3
        and job:kubeleak_floor:now - replica:kubeleak_floor:ago1 > job:kubeleak_growth:total / 4
        and replica:kubeleak_floor:ago1 - replica:kubeleak_floor:ago2 > job:kubeleak_growth:total / 4
        and replica:kubeleak_floor:ago2 - replica:kubeleak_floor:ago3 > job:kubeleak_growth:total / 4
    - record: replica:kubeleak_growth:continues
      expr: label_replace(label_replace(max by (cluster, target, check) (job:kubeleak_floor:named unless on (cluster, job, instance, node, check) job:kubeleak_floor:now - replica:kubeleak_floor:ago1 < job:kubeleak_floor:now / 100), "component", "process", "", ""), "component", "$1", "target", "(apiserver|scheduler|etcd|process)")
      labels: {of: job}
    - record: replica:kubeleak_growth:rate
      expr: label_replace(label_replace(max by (cluster, target, check) (job:kubeleak_floor:named * 0 + on (cluster, job, instance, node, check) group_left () job:kubeleak_growth:even), "component", "process", "", ""), "component", "$1", "target", "(apiserver|scheduler|etcd|process)")
      labels: {of: job}
    - record: replica:kubeleak_growth:slowest
      expr: replica:kubeleak_growth:rate{of="job"}
      labels: {of: job}
    - record: replica:kubeleak_growth:pods2h
      expr: |-
        replica:kubeleak_floor:now{component="controller-manager"} * 0 + on (cluster) group_left () (
          sum by (cluster) (max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m])))
          - sum by (cluster) (max by (cluster, node) (min_over_time(kubelet_running_pods{job="kubelet", metrics_path="/metrics"}[30m] offset 6h)))
        ) / 3 / 32
      labels: {component: controller-manager}

  # Records for whom each warning about a process is due. Growth is fast if every step passes the threshold and new
  # pods do not explain it. An alert gives way to one of lower rank about the same subject, so one fault gives one alert.
  - name: kubeleak-rules-only-conditions
    interval: 1m
    rules:
    - record: subject:kubeleak_suspect:firing
      expr: |-
        subject:kubeleak_suspect:due and on (cluster, node, component, target, namespace, workload, container, alertname, cause) ALERTS{alertname=~"Kubeleak.+", alertstate="firing"}
        or subject:kubeleak_suspect:due and on (cluster, alertname, cause, component) ALERTS{alertname=~"Kubeleak.+", scope="fleet", alertstate="firing"}
    - record: subject:kubeleak_suspect:due
      expr: count by (cluster, node, component, target) (label_replace(container:kubeleak_node_victims:present1h, "component", "kubelet", "", "")) >= 1
      labels: {alertname: KubeleakNodePressureSuspected, cause: node-pressure}
    - record: replica:kubeleak_growth:fast
      expr: |-
        replica:kubeleak_growth:rate{check="stream-leak"} / (1 / 3)
        and replica:kubeleak_growth:slowest > 40 * 1 / 3
        unless replica:kubeleak_growth:pods20m * 2 > 40 * 1 / 3 / 2
      labels: {check: stream-leak}
    - record: process:kubeleak_suspect:outranked
      expr: |-
        subject:kubeleak_suspect:firing{rank=~"0|10"}
        or subject:kubeleak_suspect:due{rank=~"0|10"} unless on (cluster, node, component, target) subject:kubeleak_suspect:firing{rank="20"}
      labels: {rank: "20"}
    - record: subject:kubeleak_suspect:due
      expr: |-
        (max by (cluster, node, component, target) (replica:kubeleak_growth:fast{check="stream-leak"})
        or on (cluster, node, component, target) subject:kubeleak_suspect:due{alertname="KubeleakStreamLeakSuspected"}
          and on (cluster, node, component, target) (replica:kubeleak_growth:continues{check=~"stream-leak|"}))
        unless on (cluster, node, component, target) process:kubeleak_suspect:outranked{rank="20"}
      labels: {alertname: KubeleakStreamLeakSuspected, cause: stream-leak, rank: "20"}
    - record: replica:kubeleak_growth:fast
      expr: |-
        replica:kubeleak_growth:rate{check="series-leak"} / (4)
        and replica:kubeleak_growth:slowest > 70 * 4
        unless replica:kubeleak_growth:pods4h * 20 > 70 * 4 / 2
      labels: {check: series-leak}
    - record: subject:kubeleak_suspect:due
      expr: |-
        (max by (cluster, node, component, target) (replica:kubeleak_growth:fast{check="series-leak"})
        or on (cluster, node, component, target) subject:kubeleak_suspect:due{alertname="KubeleakSeriesLeakSuspected"}
          and on (cluster, node, component, target) (replica:kubeleak_growth:continues{check=~"series-leak|"}))
        unless on (cluster, node, component, target) process:kubeleak_suspect:outranked{rank="20"}
      labels: {alertname: KubeleakSeriesLeakSuspected, cause: series-leak, rank: "20"}
    - record: replica:kubeleak_growth:fast
      expr: |-
        replica:kubeleak_growth:rate{check="churn-leak"} / (1048576 * 2)
        and replica:kubeleak_growth:slowest > 30 * 1048576 * 2
        unless replica:kubeleak_growth:pods2h * 3145728 > 30 * 1048576 * 2 / 2
      labels: {check: churn-leak}
    - record: process:kubeleak_suspect:outranked
      expr: |-
        present_over_time(subject:kubeleak_suspect:firing{rank=~"0|10|20"}[4h])
        or subject:kubeleak_suspect:due{rank=~"0|10|20"} unless on (cluster, node, component, target) subject:kubeleak_suspect:firing{rank="25"}
      labels: {rank: "25"}
    - record: subject:kubeleak_suspect:due
      expr: |-
        (max by (cluster, node, component, target) (replica:kubeleak_growth:fast{check="churn-leak"})
        and on (cluster) sum by (cluster) (increase(kubelet_started_pods_total{job="kubelet", metrics_path="/metrics"}[1h])) >= 100
        or on (cluster, node, component, target) subject:kubeleak_suspect:due{alertname="KubeleakChurnLeakSuspected"}
          and on (cluster, node, component, target) (replica:kubeleak_growth:continues{check=~"churn-leak|"}))
        unless on (cluster, node, component, target) process:kubeleak_suspect:outranked{rank="25"}
      labels: {alertname: KubeleakChurnLeakSuspected, cause: churn-leak, rank: "25"}
    - record: replica:kubeleak_growth:fast
      expr: |-
        replica:kubeleak_growth:rate{check="connection-leak"} / (4)
        and replica:kubeleak_growth:slowest > 30 * 4
        unless replica:kubeleak_growth:pods4h * 2 > 30 * 4 / 2
      labels: {check: connection-leak}
    - record: process:kubeleak_suspect:outranked
      expr: |-
        present_over_time(subject:kubeleak_suspect:firing{rank=~"0|10|20|25"}[4h])
        or subject:kubeleak_suspect:due{rank=~"0|10|20|25"} unless on (cluster, node, component, target) subject:kubeleak_suspect:firing{rank="30"}
      labels: {rank: "30"}
    - record: subject:kubeleak_suspect:due
      expr: |-
        (max by (cluster, node, component, target) (replica:kubeleak_growth:fast{check="connection-leak"})
        or on (cluster, node, component, target) subject:kubeleak_suspect:due{alertname="KubeleakConnectionLeakSuspected"}
          and on (cluster, node, component, target) (replica:kubeleak_growth:continues{check=~"connection-leak|"}))
        unless on (cluster, node, component, target) process:kubeleak_suspect:outranked{rank="30"}
      labels: {alertname: KubeleakConnectionLeakSuspected, cause: connection-leak, rank: "30"}
    - record: replica:kubeleak_growth:fast
      expr: |-
        replica:kubeleak_growth:rate{check="goroutine-leak"} / (4)
        and replica:kubeleak_growth:slowest > 60 * 4
        unless replica:kubeleak_growth:pods4h * 12 > 60 * 4 / 2
      labels: {check: goroutine-leak}
    - record: process:kubeleak_suspect:outranked
      expr: |-
        present_over_time(subject:kubeleak_suspect:firing{rank=~"0|10|20|25|30"}[4h])
        or subject:kubeleak_suspect:due{rank=~"0|10|20|25|30"} unless on (cluster, node, component, target) subject:kubeleak_suspect:firing{rank="40"}
      labels: {rank: "40"}
    - record: subject:kubeleak_suspect:due
      expr: |-
        (max by (cluster, node, component, target) (replica:kubeleak_growth:fast{check="goroutine-leak"})
        or on (cluster, node, component, target) subject:kubeleak_suspect:due{alertname="KubeleakGoroutineLeakSuspected"}
          and on (cluster, node, component, target) (replica:kubeleak_growth:continues{check=~"goroutine-leak|"}))
        unless on (cluster, node, component, target) process:kubeleak_suspect:outranked{rank="40"}
      labels: {alertname: KubeleakGoroutineLeakSuspected, cause: goroutine-leak, rank: "40"}
    - record: replica:kubeleak_growth:fast
      expr: |-
        replica:kubeleak_growth:rate{check="heap-leak"} / (1048576 * 4)
        and replica:kubeleak_growth:slowest > 7 * 1048576 * 4
        unless replica:kubeleak_growth:pods4h * 3145728 > 7 * 1048576 * 4 / 2
      labels: {check: heap-leak}
    - record: process:kubeleak_suspect:outranked
      expr: |-
        present_over_time(subject:kubeleak_suspect:firing{rank=~"0|10|20|25|30|40"}[4h])
        or subject:kubeleak_suspect:due{rank=~"0|10|20|25|30|40"} unless on (cluster, node, component, target) subject:kubeleak_suspect:firing{rank="50"}
      labels: {rank: "50"}
    - record: subject:kubeleak_suspect:due
      expr: |-
        (max by (cluster, node, component, target) (replica:kubeleak_growth:fast{check="heap-leak"})
        or on (cluster, node, component, target) subject:kubeleak_suspect:due{alertname="KubeleakHeapLeakSuspected"}
          and on (cluster, node, component, target) (replica:kubeleak_growth:continues{check=~"heap-leak|"}))
        unless on (cluster, node, component, target) process:kubeleak_suspect:outranked{rank="50"}
      labels: {alertname: KubeleakHeapLeakSuspected, cause: heap-leak, rank: "50"}

  # More of kubeleak-rules-only-conditions, since Mimir takes 20 rules a group.
  - name: kubeleak-rules-only-conditions-2
    interval: 1m
    rules:
    - record: replica:kubeleak_growth:fast
      expr: |-
        replica:kubeleak_growth:rate{check="unexplained-growth"} / (1048576 * 4)
        and replica:kubeleak_growth:slowest > 7 * 1048576 * 4
        unless replica:kubeleak_growth:pods4h * 3145728 > 7 * 1048576 * 4 / 2
      labels: {check: unexplained-growth}
    - record: process:kubeleak_suspect:outranked
      expr: |-
        present_over_time(subject:kubeleak_suspect:firing{rank=~"0|10|20|25|30|40|50"}[4h])
        or subject:kubeleak_suspect:due{rank=~"0|10|20|25|30|40|50"} unless on (cluster, node, component, target) subject:kubeleak_suspect:firing{rank="60"}
      labels: {rank: "60"}
    - record: subject:kubeleak_suspect:due
      expr: |-
        (max by (cluster, node, component, target) (replica:kubeleak_growth:fast{check="unexplained-growth"})
        or on (cluster, node, component, target) subject:kubeleak_suspect:due{alertname="KubeleakUnexplainedGrowthSuspected"}
          and on (cluster, node, component, target) (replica:kubeleak_growth:continues{check=~"unexplained-growth|"}))
        unless on (cluster, node, component, target) process:kubeleak_suspect:outranked{rank="60"}
      labels: {alertname: KubeleakUnexplainedGrowthSuspected, cause: unexplained-growth, rank: "60"}

  # The alerts that page, with their conditions. For every alert about processes, it also decides whether to raise
  # it for each process, or once for a fleet of kubelets.
  - name: kubeleak-rules-only-critical
    interval: 1m
    rules:
    - record: node:kubeleak_requests:stuck
      expr: |-
        sum by (cluster, node) (min_over_time(kubelet_http_inflight_requests{path=~"stats.*", job="kubelet", metrics_path="/metrics"}[2m])) >= 10
        or max by (cluster, node) (scrape_duration_seconds{job="kubelet", metrics_path="/metrics"} > 5 and up{job="kubelet", metrics_path="/metrics"} == 0)
          and on (cluster, node) up{job="kubelet", metrics_path="/metrics/cadvisor"} == 1
      labels: {component: kubelet}
    - record: subject:kubeleak_suspect:due
      expr: |-
        node:kubeleak_requests:stuck
        or on (cluster, node, component, target) subject:kubeleak_suspect:due{alertname="KubeleakStatsHangSuspected"}
          and on (cluster, node, component, target) (label_replace(up{job="kubelet", metrics_path="/metrics"} == 0, "component", "kubelet", "", ""))
      labels: {alertname: KubeleakStatsHangSuspected, cause: stats-hang, rank: "0"}
    - record: replica:kubeleak_growth:fast
      expr: |-
        replica:kubeleak_growth:rate{check="memory-running-out"} / (1048576 * 1 / 3)
        and replica:kubeleak_growth:slowest > 100 * 1048576 * 1 / 3
        unless replica:kubeleak_growth:pods20m * 3145728 > 100 * 1048576 * 1 / 3 / 2
      labels: {check: memory-running-out}
    - record: node:kubeleak_memory:seconds_left
      expr: |-
        clamp_min(
          max by (cluster, node) (kube_node_status_capacity{resource="memory", job="kube-state-metrics"})
          - sum by (cluster, node) (container_memory_working_set_bytes{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"})
          - max by (cluster, node) (process_resident_memory_bytes{job="kubelet", metrics_path="/metrics"})
        , 0) / 1048576
        / on (cluster, node) group_right () max by (cluster, node, component, target) (replica:kubeleak_growth:fast{check="memory-running-out"}) * 3600
    - record: process:kubeleak_suspect:outranked
      expr: |-
        subject:kubeleak_suspect:firing{rank=~"0"}
        or subject:kubeleak_suspect:due{rank=~"0"} unless on (cluster, node, component, target) subject:kubeleak_suspect:firing{rank="10"}
      labels: {rank: "10"}
    - record: subject:kubeleak_suspect:due
      expr: |-
        (round(node:kubeleak_memory:seconds_left, 60) < 4 * 3600
        or on (cluster, node, component, target) subject:kubeleak_suspect:due{alertname="KubeleakMemoryRunningOutSuspected"}
          and on (cluster, node, component, target) (replica:kubeleak_growth:continues{check=~"memory-running-out|"}))
        unless on (cluster, node, component, target) process:kubeleak_suspect:outranked{rank="10"}
      labels: {alertname: KubeleakMemoryRunningOutSuspected, rank: "10"}
    - record: process:kubeleak_suspect:wanted
      expr: |-
        subject:kubeleak_suspect:due{component!=""}
        unless on (cluster, component) present_over_time(component:kubeleak_target:covered{component!="process"}[30m])
        unless on (cluster, target) present_over_time(component:kubeleak_target:covered{target!=""}[30m])
    - record: fleet:kubeleak_suspect:raised
      expr: |-
        count by (cluster, alertname, cause, component) (process:kubeleak_suspect:wanted{component="kubelet", node!=""}) >= 3
        or count by (cluster, alertname, cause, component) (process:kubeleak_suspect:wanted{component="kubelet", node!=""})
          and on (cluster, alertname, cause, component) ALERTS{alertname=~"Kubeleak.+", scope="fleet", alertstate="firing"}
    - record: process:kubeleak_suspect:raised
      expr: |-
        max without (rank) (
          process:kubeleak_suspect:wanted{component!=""} unless on (cluster, alertname, cause, component) count by (cluster, alertname, cause, component) (process:kubeleak_suspect:wanted{component="kubelet", node!=""}) >= 3
          or process:kubeleak_suspect:wanted{component!=""} and on (cluster, node, component, target, alertname, cause) ALERTS{alertname=~"Kubeleak.+", alertstate="firing"}
        ) unless on (cluster, alertname, cause, component) ALERTS{alertname=~"Kubeleak.+", scope="fleet", alertstate="firing"}
    - record: fleet:kubeleak_suspect:examples
      expr: topk by (cluster, alertname, cause, component) (5, process:kubeleak_suspect:wanted{component="kubelet", node!=""})
    - record: fleet:kubeleak_suspect:versions
      expr: |-
        count by (cluster, alertname, cause, component, version) (
          process:kubeleak_suspect:wanted{component="kubelet", node!=""}
          * on (cluster, node) group_left (version) topk by (cluster, node) (1, label_replace(kubernetes_build_info{job="kubelet", metrics_path="/metrics"}, "version", "$1", "git_version", "(.*)"))
        )
    - alert: KubeleakStatsHangSuspected
      expr: process:kubeleak_suspect:raised{alertname="KubeleakStatsHangSuspected"}
      for: 5m
      labels: {severity: critical}
      annotations:
        summary: Stats requests to a kubelet never return.
        description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} is alive, but requests pile up in it or its /metrics times out.
        runbook: "Send SIGTERM to the main containerd process alone, provided that systemd will start it again. Containers keep running, and the kubelet's memory returns over about an hour. Restarting the kubelet would free the memory but leave the fault. On k3s, restarting its unit restarts containerd too. Commands: runbooks/KubeleakStatsHangSuspected.md of `kubeleak generate`."
    - alert: KubeleakMemoryRunningOutSuspected
      expr: process:kubeleak_suspect:raised{alertname="KubeleakMemoryRunningOutSuspected"}
      for: 5m
      labels: {severity: critical}
      annotations:
        summary: A leak will soon use up the memory of a node.
        description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} grows fast enough to use up the node's memory in about {{ $value | humanizeDuration }}.
        runbook: "Keep new pods away from it, and undo that later with `kubectl uncordon`. To free the memory for now, restart the process; for `runtime-leak`, the container runtime. Pods keep running. For `node-leak` that frees nothing: drain the node. The leak will come back. Follow the runbook of its cause. Commands: runbooks/KubeleakMemoryRunningOutSuspected.md of `kubeleak generate`."
    - alert: KubeleakStatsHangSuspected
      expr: fleet:kubeleak_suspect:raised{alertname="KubeleakStatsHangSuspected"}
      for: 5m
      labels: {severity: critical, scope: fleet}
      annotations:
        summary: Stats requests to a kubelet never return.
        description: |-
          On {{ $value }} node(s): Stats requests to a kubelet never return.
          {{- $s := printf "alertname='KubeleakStatsHangSuspected',cluster=%q" (index $labels "cluster") }}
          {{- range printf `sort_desc(fleet:kubeleak_suspect:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
          {{- range printf `fleet:kubeleak_suspect:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
        runbook: "Send SIGTERM to the main containerd process alone, provided that systemd will start it again. Containers keep running, and the kubelet's memory returns over about an hour. Restarting the kubelet would free the memory but leave the fault. On k3s, restarting its unit restarts containerd too. Commands: runbooks/KubeleakStatsHangSuspected.md of `kubeleak generate`."
    - alert: KubeleakMemoryRunningOutSuspected
      expr: fleet:kubeleak_suspect:raised{alertname="KubeleakMemoryRunningOutSuspected"}
      for: 5m
      labels: {severity: critical, scope: fleet}
      annotations:
        summary: A leak will soon use up the memory of a node.
        description: |-
          On {{ $value }} node(s): A leak will soon use up the memory of a node.
          {{- $s := printf "alertname='KubeleakMemoryRunningOutSuspected',cluster=%q" (index $labels "cluster") }}
          {{- range printf `sort_desc(fleet:kubeleak_suspect:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
          {{- range printf `fleet:kubeleak_suspect:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
        runbook: "Keep new pods away from it, and undo that later with `kubectl uncordon`. To free the memory for now, restart the process; for `runtime-leak`, the container runtime. Pods keep running. For `node-leak` that frees nothing: drain the node. The leak will come back. Follow the runbook of its cause. Commands: runbooks/KubeleakMemoryRunningOutSuspected.md of `kubeleak generate`."

  # The warnings about one process or node.
  - name: kubeleak-rules-only-warnings
    interval: 1m
    rules:
    - alert: KubeleakNodePressureSuspected
      expr: process:kubeleak_suspect:raised{alertname="KubeleakNodePressureSuspected"}
      for: 5m
      labels: {severity: warning}
      annotations:
        summary: A node ran out of memory, and containers were killed or evicted.
        description: Node {{ or $labels.node $labels.target }} has lost {{ $value }} container(s) or pod(s) within the hour because it ran out of memory.
        runbook: "If the kubelet or the container runtime took the memory, a restart of that process frees it for now. Watching the node with kubeleak names its leak. If a pod grew, give it a memory limit, and a request near its real use, so that it dies alone and the scheduler counts it. If the kernel holds it, only a reboot frees it. Drain the node first. Then look for the cache's name, or the driver's, in the notes of newer kernels. Do not raise the victims' limits. A request that covers a pod's use makes it among the last to be chosen. Commands: runbooks/KubeleakNodePressureSuspected.md of `kubeleak generate`."
    - alert: KubeleakStreamLeakSuspected
      expr: process:kubeleak_suspect:raised{alertname="KubeleakStreamLeakSuspected"}
      for: 10m
      labels: {severity: warning}
      annotations:
        summary: Streams to a kubelet are opened and never closed.
        description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} gains {{ $value | humanize }} open streams an hour.
        runbook: "Restart the client, which closes its streams and frees the memory. Then fix it to close each stream when it is done. `streamingConnectionIdleTimeout` has no effect on current kubelets. If you cannot find the client, restarting the process ends every stream. Pods keep running. Commands: runbooks/KubeleakStreamLeakSuspected.md of `kubeleak generate`."
    - alert: KubeleakSeriesLeakSuspected
      expr: process:kubeleak_suspect:raised{alertname="KubeleakSeriesLeakSuspected"}
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: A process adds metric series and never removes them.
        description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} adds {{ $value | humanize }} metric series an hour.
        runbook: "Stop what feeds the label, often a crash-looping pod or a busy CronJob. Stop what feeds the label, often CRDs that are made and deleted: their series stay. Take the label off, or delete its series when their subject has gone. To free the memory for now, restart the process once you have saved the evidence. To shield Prometheus, drop the families in this target's `metric_relabel_configs`. That does not stop the leak. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. Commands: runbooks/KubeleakSeriesLeakSuspected.md of `kubeleak generate`."
    - alert: KubeleakChurnLeakSuspected
      expr: process:kubeleak_suspect:raised{alertname="KubeleakChurnLeakSuspected"}
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: The controller-manager keeps memory for pods that were deleted.
        description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} grows by {{ $value | humanize }} MiB an hour while pods come and go.
        runbook: "Cut the churn at its owner: run a CronJob less often, or repair the node on which a DaemonSet keeps replacing its pod. Set `resources.limits.memory` in the controller-manager's manifest (under kubeadm, `/etc/kubernetes/manifests/kube-controller-manager.yaml`), so that it is restarted before its node suffers. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. Commands: runbooks/KubeleakChurnLeakSuspected.md of `kubeleak generate`."
    - alert: KubeleakConnectionLeakSuspected
      expr: process:kubeleak_suspect:raised{alertname="KubeleakConnectionLeakSuspected"}
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: A process leaks file descriptors.
        description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} gains {{ $value | humanize }} file descriptors an hour.
        runbook: "Repair or upgrade the plugin or client that the most descriptors lead to. To free the memory for now, restart the process once you have saved the evidence. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. Commands: runbooks/KubeleakConnectionLeakSuspected.md of `kubeleak generate`."
    - alert: KubeleakGoroutineLeakSuspected
      expr: process:kubeleak_suspect:raised{alertname="KubeleakGoroutineLeakSuspected"}
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: A process leaks goroutines or threads.
        description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} gains {{ $value | humanize }} goroutines an hour.
        runbook: "To free the memory for now, restart the process once you have saved the evidence. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. Commands: runbooks/KubeleakGoroutineLeakSuspected.md of `kubeleak generate`."
    - alert: KubeleakHeapLeakSuspected
      expr: process:kubeleak_suspect:raised{alertname="KubeleakHeapLeakSuspected"}
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: The live heap of a process keeps growing.
        description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} lets its Go heap grow by {{ $value | humanize }} MiB an hour.
        runbook: "To free the memory for now, restart the process once you have saved the evidence. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. Commands: runbooks/KubeleakHeapLeakSuspected.md of `kubeleak generate`."
    - alert: KubeleakUnexplainedGrowthSuspected
      expr: process:kubeleak_suspect:raised{alertname="KubeleakUnexplainedGrowthSuspected"}
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: A process grows outside its heap.
        description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} grows by {{ $value | humanize }} MiB an hour, and no other rule explains it.
        runbook: "If threads wait on NFS or another network file system, repair or unmount it first. To free the memory for now, restart the process once you have saved the evidence. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. Commands: runbooks/KubeleakUnexplainedGrowthSuspected.md of `kubeleak generate`."

  # The same warnings, for when many nodes have them. Each stays until its last node is clear.
  - name: kubeleak-rules-only-fleets
    interval: 1m
    rules:
    - alert: KubeleakNodePressureSuspected
      expr: fleet:kubeleak_suspect:raised{alertname="KubeleakNodePressureSuspected"}
      for: 5m
      labels: {severity: warning, scope: fleet}
      annotations:
        summary: A node ran out of memory, and containers were killed or evicted.
        description: |-
          On {{ $value }} node(s): A node ran out of memory, and containers were killed or evicted.
          {{- $s := printf "alertname='KubeleakNodePressureSuspected',cluster=%q" (index $labels "cluster") }}
          {{- range printf `sort_desc(fleet:kubeleak_suspect:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
          {{- range printf `fleet:kubeleak_suspect:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
        runbook: "If the kubelet or the container runtime took the memory, a restart of that process frees it for now. Watching the node with kubeleak names its leak. If a pod grew, give it a memory limit, and a request near its real use, so that it dies alone and the scheduler counts it. If the kernel holds it, only a reboot frees it. Drain the node first. Then look for the cache's name, or the driver's, in the notes of newer kernels. Do not raise the victims' limits. A request that covers a pod's use makes it among the last to be chosen. Commands: runbooks/KubeleakNodePressureSuspected.md of `kubeleak generate`."
    - alert: KubeleakStreamLeakSuspected
      expr: fleet:kubeleak_suspect:raised{alertname="KubeleakStreamLeakSuspected"}
      for: 10m
      labels: {severity: warning, scope: fleet}
      annotations:
        summary: Streams to a kubelet are opened and never closed.
        description: |-
          On {{ $value }} node(s): Streams to a kubelet are opened and never closed.
          {{- $s := printf "alertname='KubeleakStreamLeakSuspected',cluster=%q" (index $labels "cluster") }}
          {{- range printf `sort_desc(fleet:kubeleak_suspect:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
          {{- range printf `fleet:kubeleak_suspect:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
        runbook: "Restart the client, which closes its streams and frees the memory. Then fix it to close each stream when it is done. `streamingConnectionIdleTimeout` has no effect on current kubelets. If you cannot find the client, restarting the process ends every stream. Pods keep running. Commands: runbooks/KubeleakStreamLeakSuspected.md of `kubeleak generate`."
    - alert: KubeleakSeriesLeakSuspected
      expr: fleet:kubeleak_suspect:raised{alertname="KubeleakSeriesLeakSuspected"}
      for: 15m
      labels: {severity: warning, scope: fleet}
      annotations:
        summary: A process adds metric series and never removes them.
        description: |-
          On {{ $value }} node(s): A process adds metric series and never removes them.
          {{- $s := printf "alertname='KubeleakSeriesLeakSuspected',cluster=%q" (index $labels "cluster") }}
          {{- range printf `sort_desc(fleet:kubeleak_suspect:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
          {{- range printf `fleet:kubeleak_suspect:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
        runbook: "Stop what feeds the label, often a crash-looping pod or a busy CronJob. Stop what feeds the label, often CRDs that are made and deleted: their series stay. Take the label off, or delete its series when their subject has gone. To free the memory for now, restart the process once you have saved the evidence. To shield Prometheus, drop the families in this target's `metric_relabel_configs`. That does not stop the leak. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. Commands: runbooks/KubeleakSeriesLeakSuspected.md of `kubeleak generate`."
    - alert: KubeleakChurnLeakSuspected
      expr: fleet:kubeleak_suspect:raised{alertname="KubeleakChurnLeakSuspected"}
      for: 15m
      labels: {severity: warning, scope: fleet}
      annotations:
        summary: The controller-manager keeps memory for pods that were deleted.
        description: |-
          On {{ $value }} node(s): The controller-manager keeps memory for pods that were deleted.
          {{- $s := printf "alertname='KubeleakChurnLeakSuspected',cluster=%q" (index $labels "cluster") }}
          {{- range printf `sort_desc(fleet:kubeleak_suspect:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
          {{- range printf `fleet:kubeleak_suspect:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
        runbook: "Cut the churn at its owner: run a CronJob less often, or repair the node on which a DaemonSet keeps replacing its pod. Set `resources.limits.memory` in the controller-manager's manifest (under kubeadm, `/etc/kubernetes/manifests/kube-controller-manager.yaml`), so that it is restarted before its node suffers. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. Commands: runbooks/KubeleakChurnLeakSuspected.md of `kubeleak generate`."
    - alert: KubeleakConnectionLeakSuspected
      expr: fleet:kubeleak_suspect:raised{alertname="KubeleakConnectionLeakSuspected"}
      for: 15m
      labels: {severity: warning, scope: fleet}
      annotations:
        summary: A process leaks file descriptors.
        description: |-
          On {{ $value }} node(s): A process leaks file descriptors.
          {{- $s := printf "alertname='KubeleakConnectionLeakSuspected',cluster=%q" (index $labels "cluster") }}
          {{- range printf `sort_desc(fleet:kubeleak_suspect:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
          {{- range printf `fleet:kubeleak_suspect:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
        runbook: "Repair or upgrade the plugin or client that the most descriptors lead to. To free the memory for now, restart the process once you have saved the evidence. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. Commands: runbooks/KubeleakConnectionLeakSuspected.md of `kubeleak generate`."
    - alert: KubeleakGoroutineLeakSuspected
      expr: fleet:kubeleak_suspect:raised{alertname="KubeleakGoroutineLeakSuspected"}
      for: 15m
      labels: {severity: warning, scope: fleet}
      annotations:
        summary: A process leaks goroutines or threads.
        description: |-
          On {{ $value }} node(s): A process leaks goroutines or threads.
          {{- $s := printf "alertname='KubeleakGoroutineLeakSuspected',cluster=%q" (index $labels "cluster") }}
          {{- range printf `sort_desc(fleet:kubeleak_suspect:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
          {{- range printf `fleet:kubeleak_suspect:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
        runbook: "To free the memory for now, restart the process once you have saved the evidence. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. Commands: runbooks/KubeleakGoroutineLeakSuspected.md of `kubeleak generate`."
    - alert: KubeleakHeapLeakSuspected
      expr: fleet:kubeleak_suspect:raised{alertname="KubeleakHeapLeakSuspected"}
      for: 15m
      labels: {severity: warning, scope: fleet}
      annotations:
        summary: The live heap of a process keeps growing.
        description: |-
          On {{ $value }} node(s): The live heap of a process keeps growing.
          {{- $s := printf "alertname='KubeleakHeapLeakSuspected',cluster=%q" (index $labels "cluster") }}
          {{- range printf `sort_desc(fleet:kubeleak_suspect:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
          {{- range printf `fleet:kubeleak_suspect:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
        runbook: "To free the memory for now, restart the process once you have saved the evidence. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. Commands: runbooks/KubeleakHeapLeakSuspected.md of `kubeleak generate`."
    - alert: KubeleakUnexplainedGrowthSuspected
      expr: fleet:kubeleak_suspect:raised{alertname="KubeleakUnexplainedGrowthSuspected"}
      for: 15m
      labels: {severity: warning, scope: fleet}
      annotations:
        summary: A process grows outside its heap.
        description: |-
          On {{ $value }} node(s): A process grows outside its heap.
          {{- $s := printf "alertname='KubeleakUnexplainedGrowthSuspected',cluster=%q" (index $labels "cluster") }}
          {{- range printf `sort_desc(fleet:kubeleak_suspect:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
          {{- range printf `fleet:kubeleak_suspect:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
        runbook: "If threads wait on NFS or another network file system, repair or unmount it first. To free the memory for now, restart the process once you have saved the evidence. Look for a fix in the notes of newer patch releases, and upgrade. If there is none, report the leak upstream with the evidence. Commands: runbooks/KubeleakUnexplainedGrowthSuspected.md of `kubeleak generate`."

  # The alerts about containers, with their conditions. A workload's pods give one alert.
  - name: kubeleak-rules-only-containers
    interval: 1m
    rules:
    - record: container:kubeleak_limit:seconds_left
      expr: |-
        round((1 - (
          max by (cluster, namespace, pod, container) (min_over_time(container_memory_rss{container!="", container!="POD", job="kubelet", metrics_path="/metrics/cadvisor"}[2m]))
          / max by (cluster, namespace, pod, container) (
            kube_pod_container_resource_limits{resource="memory", job="kube-state-metrics"}
            or kube_pod_init_container_resource_limits{resource="memory", job="kube-state-metrics"}
          ) > 0.5
        )) / container:kubeleak_limit_share:rise20m * 1200, 60)
    - record: workload:kubeleak_limit:growing
      expr: group by (cluster, namespace, workload, container) (label_replace(container:kubeleak_limit_share:rise20m or container:kubeleak_oom_kills:present1h, "workload", "$1", "pod", "(.+?)((-[bcdfghjklmnpqrstvwxz24-9]{6,10}|-[0-9]{8,10})?-[b-df-hj-np-tv-z2-9]{5}|-[0-9]{1,4})?"))
    - record: workload:kubeleak_limit:seconds_left
      expr: |-
        min by (cluster, namespace, workload, container) (label_replace(
          container:kubeleak_limit:seconds_left < 2 * 3600
          and abs(container:kubeleak_limit_share:rise20m offset 20m / container:kubeleak_limit_share:rise20m - 1) < 0.35
          and abs(container:kubeleak_limit_share:rise20m offset 40m / container:kubeleak_limit_share:rise20m - 1) < 0.35
        , "workload", "$1", "pod", "(.+?)((-[bcdfghjklmnpqrstvwxz24-9]{6,10}|-[0-9]{8,10})?-[b-df-hj-np-tv-z2-9]{5}|-[0-9]{1,4})?"))
    - record: subject:kubeleak_suspect:due
      expr: |-
        workload:kubeleak_limit:seconds_left
        or on (cluster, namespace, workload, container) subject:kubeleak_suspect:due{alertname="KubeleakContainerLeakSuspected"}
          and on (cluster, namespace, workload, container) (workload:kubeleak_limit:growing)
      labels: {alertname: KubeleakContainerLeakSuspected, cause: container-leak, rank: "20"}
    - record: workload:kubeleak_suspect:outranked
      expr: |-
        present_over_time(subject:kubeleak_suspect:firing{rank=~"20"}[1h])
        or subject:kubeleak_suspect:due{rank=~"20"} unless on (cluster, namespace, workload, container) subject:kubeleak_suspect:firing{rank="25"}
      labels: {rank: "25"}
    - record: subject:kubeleak_suspect:due
      expr: |-
        (count by (cluster, namespace, workload, container) (label_replace(container:kubeleak_oom_kills:present1h unless on (cluster, namespace, pod, container) container:kubeleak_node_victims:present1h and on (cluster, namespace, pod, container) present_over_time(container:kubeleak_limit_share:high[70m]), "workload", "$1", "pod", "(.+?)((-[bcdfghjklmnpqrstvwxz24-9]{6,10}|-[0-9]{8,10})?-[b-df-hj-np-tv-z2-9]{5}|-[0-9]{1,4})?")) >= 1)
        unless on (cluster, namespace, workload, container) workload:kubeleak_suspect:outranked{rank="25"}
      labels: {alertname: KubeleakOomKillSuspected, cause: oom-kill, rank: "25"}
    - record: workload:kubeleak_suspect:outranked
      expr: |-
        present_over_time(subject:kubeleak_suspect:firing{rank=~"20|25"}[1h])
        or subject:kubeleak_suspect:due{rank=~"20|25"} unless on (cluster, namespace, workload, container) subject:kubeleak_suspect:firing{rank="30"}
      labels: {rank: "30"}
    - record: subject:kubeleak_suspect:due
      expr: |-
        (count by (cluster, namespace, workload, container) (label_replace(container:kubeleak_oom_kills:present1h unless on (cluster, namespace, pod, container) container:kubeleak_node_victims:present1h, "workload", "$1", "pod", "(.+?)((-[bcdfghjklmnpqrstvwxz24-9]{6,10}|-[0-9]{8,10})?-[b-df-hj-np-tv-z2-9]{5}|-[0-9]{1,4})?")) >= 1)
        unless on (cluster, namespace, workload, container) workload:kubeleak_suspect:outranked{rank="30"}
      labels: {alertname: KubeleakOomSpikeSuspected, cause: oom-spike, rank: "30"}
    - alert: KubeleakContainerLeakSuspected
      expr: |-
        max without (rank) (subject:kubeleak_suspect:due{alertname="KubeleakContainerLeakSuspected"}
        unless on (cluster) present_over_time(component:kubeleak_target:covered{component="kubelet"}[30m]))
      for: 5m
      labels: {severity: warning}
      annotations:
        summary: A container grows towards its memory limit.
        description: Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.workload }} grows steadily, and reaches its memory limit in about {{ $value | humanizeDuration }}.
        runbook: "If `-Xmx`, `MaxRAMPercentage`, `--max-old-space-size` or `GOMEMLIMIT` lets the heap reach the limit, first lower it to about three quarters of the limit. For kernel memory (slab), `slabtop` on the node names the cache. `dentry` grows with each look-up of a file that does not exist, as an old curl's exec probe makes by the thousand; sockets and inotify watches have caches of their own. Heap profiles will show nothing. For tmpfs or shared memory, find the files that pile up in /dev/shm or in an emptyDir with `medium: Memory`, and have them removed, or move the volume to disk. They outlast a restart of the container. Against a leak, a higher limit only delays the kill. Until it is fixed, restart the pods at a time that you choose. If a rollout brought the leak, go back to the last good revision with `kubectl rollout undo --to-revision`. Commands: runbooks/KubeleakContainerLeakSuspected.md of `kubeleak generate`."
    - alert: KubeleakOomKillSuspected
      expr: |-
        max without (rank) (subject:kubeleak_suspect:due{alertname="KubeleakOomKillSuspected"}
        unless on (cluster) present_over_time(component:kubeleak_target:covered{component="kubelet"}[30m]))
      for: 5m
      labels: {severity: warning}
      annotations:
        summary: A container ran out of memory, by a leak or by a peak.
        description: "Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.workload }} was OOM-killed in {{ $value }} pod(s) within the hour, after standing near its limit: by a slow leak, or by a peak."
        runbook: "If `-Xmx`, `MaxRAMPercentage`, `--max-old-space-size` or `GOMEMLIMIT` lets the heap reach the limit, first lower it to about three quarters of the limit. If it grows, find the leak by comparing two heap profiles. Until it is fixed, restart the pods at a time that you choose. If it is level, double the limit that it hit, or make the peak smaller. Commands: runbooks/KubeleakOomKillSuspected.md of `kubeleak generate`."
    - alert: KubeleakOomSpikeSuspected
      expr: |-
        max without (rank) (subject:kubeleak_suspect:due{alertname="KubeleakOomSpikeSuspected"}
        unless on (cluster) present_over_time(component:kubeleak_target:covered{component="kubelet"}[30m]))
      for: 5m
      labels: {severity: warning}
      annotations:
        summary: A container was OOM-killed by a short peak.
        description: Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.workload }} was OOM-killed in {{ $value }} pod(s) within the hour, and no long growth came before.
        runbook: "If `-Xmx`, `MaxRAMPercentage`, `--max-old-space-size` or `GOMEMLIMIT` lets the heap reach the limit, first lower it to about three quarters of the limit. Raise the limit to at least twice the one that failed. Do not size it from sampled use, which misses the peak: the kill proves that the need was above the limit, by an unknown amount. Or make the peak smaller: stream large inputs, and bound how many are handled at once. Commands: runbooks/KubeleakOomSpikeSuspected.md of `kubeleak generate`."
