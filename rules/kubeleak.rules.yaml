# Written by `kubeleak generate`. To change it, set `alerting` in the config and run that again.
groups:

# Remembers each finding of the exporter (held) until it is clear or its node is removed (ended), so that no
# alert resolves because kubeleak could not look.
- name: kubeleak-findings
  interval: 1m
  rules:
  - record: cluster:kubeleak_shards:complete
    expr: |-
      group by (cluster) (kubeleak_shards or kubeleak_target_up)
      unless count by (cluster) (group by (cluster, shard) (kubeleak_shards)) < min by (cluster) (kubeleak_shards)
  - record: cluster:kubeleak_shards:settled
    expr: cluster:kubeleak_shards:complete and cluster:kubeleak_shards:complete offset 5m
  - record: cluster:kubeleak_nodes:listed
    expr: cluster:kubeleak_shards:complete unless max by (cluster) (kubeleak_source_up{source="nodes"}) == 0
  - record: process:kubeleak_target:polled
    expr: group by (cluster, node, component, target) (kubeleak_target_up or kubeleak_target_resident_memory_bytes)
  - record: process:kubeleak_finding:lost
    expr: |-
      ((process:kubeleak_finding:held and on (cluster, node, component, target, cause) kubeleak_unknown{reason="warming-up"}) * time()
      or process:kubeleak_finding:lost > time() - 18000)
      unless on (cluster, node, component, target, cause) kubeleak_finding
  - record: process:kubeleak_finding:ended
    expr: |-
      process:kubeleak_finding:held and on (cluster, node, component, target) process:kubeleak_target:polled
      unless on (cluster, node, component, target, cause) kubeleak_finding{component!="", container=""}
      unless on (cluster, node, component, target, cause) kubeleak_unknown == 1
      unless process:kubeleak_finding:lost
    labels: {reason: clear}
  - record: process:kubeleak_finding:ended
    expr: |-
      process:kubeleak_finding:held and on (cluster) (cluster:kubeleak_nodes:listed and cluster:kubeleak_nodes:listed offset 10m)
      unless on (cluster, node, component, target) present_over_time(process:kubeleak_target:polled[15m])
    labels: {reason: removed}
  - record: process:kubeleak_finding:held
    expr: |-
      group by (cluster, node, component, target, cause) (kubeleak_finding{component!="", container=""} == 1)
      or process:kubeleak_finding:held unless ignoring (reason) process:kubeleak_finding:ended
  - record: container:kubeleak_finding:ended
    expr: |-
      container:kubeleak_finding:held and on (cluster, node) process:kubeleak_target:polled{component="kubelet"}
      unless on (cluster, namespace, workload, container, node, cause) label_replace(kubeleak_finding{container!=""}, "cause", "container-leak", "component", ".+")
      unless on (cluster, node, cause) kubeleak_unknown{reason!~"few-samples|ambiguous"} == 1
      unless on (cluster, cause) kubeleak_unknown{node=""} == 1
    labels: {reason: clear}
  - record: container:kubeleak_finding:ended
    expr: |-
      container:kubeleak_finding:held and on (cluster, node) process:kubeleak_target:polled{component="kubelet"}
      unless on (cluster, namespace, workload, container, node, cause) label_replace(present_over_time(kubeleak_finding{container!=""}[6h]), "cause", "container-leak", "component", ".+")
    labels: {reason: expired}
  - record: container:kubeleak_finding:ended
    expr: |-
      container:kubeleak_finding:held and on (cluster) (cluster:kubeleak_nodes:listed and cluster:kubeleak_nodes:listed offset 10m)
      unless on (cluster, node) present_over_time(process:kubeleak_target:polled{component="kubelet"}[15m])
    labels: {reason: removed}
  - record: container:kubeleak_finding:held
    expr: |-
      group by (cluster, namespace, workload, container, node, cause) (label_replace(kubeleak_finding{container!=""}, "cause", "container-leak", "component", ".+") == 1)
      or container:kubeleak_finding:held unless ignoring (reason) container:kubeleak_finding:ended
  - record: component:kubeleak_target:covered
    expr: group by (cluster, component, target) (kubeleak_target_up == 1 or kubeleak_target_resident_memory_bytes or process:kubeleak_finding:held)

# Decides which findings in processes are too slow to alert on. Urgency is the rate over the alert's threshold.
# A finding is urgent from 1, or with under a week left, until its urgency is under a half and two weeks are left.
- name: kubeleak-urgency
  interval: 1m
  rules:
  - record: process:kubeleak_finding:days_left
    expr: |-
      max by (cluster, node, component, target, cause) (kubeleak_finding_urgent{container=""}) * 0
      or clamp_min((max by (cluster, node, component, target, cause) (kubeleak_finding_exhaustion_timestamp_seconds{container=""})
      or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{container=""}[1d]))) - time(), 0) / 86400
      and on (cluster, node, component, target, cause) kubeleak_finding{container=""}
  - record: process:kubeleak_finding:items_an_hour
    expr: |-
      (max by (cluster, node, component, target, cause) (kubeleak_finding_growth_items_per_second{container=""})
      or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_growth_items_per_second{container=""}[1d]))) * 3600
      and on (cluster, node, component, target, cause) kubeleak_finding{container=""}
      or max by (cluster, node, component, target, cause) (kubeleak_finding{container=""}) * Inf
  - record: process:kubeleak_finding:mib_an_hour
    expr: |-
      (max by (cluster, node, component, target, cause) (kubeleak_finding_growth_bytes_per_second{container=""})
      or max by (cluster, node, component, target, cause) (last_over_time(kubeleak_finding_growth_bytes_per_second{container=""}[1d]))) * 3600 / 1048576
      and on (cluster, node, component, target, cause) kubeleak_finding{container=""}
      or max by (cluster, node, component, target, cause) (kubeleak_finding{container=""}) * Inf
  - record: process:kubeleak_finding:urgency
    expr: process:kubeleak_finding:items_an_hour{cause="stream-leak"} / 15
    labels: {cause: stream-leak}
  - record: process:kubeleak_finding:urgency
    expr: process:kubeleak_finding:items_an_hour{cause="series-leak"} / 30
    labels: {cause: series-leak}
  - record: process:kubeleak_finding:urgency
    expr: process:kubeleak_finding:items_an_hour{cause="connection-leak"} / 20
    labels: {cause: connection-leak}
  - record: process:kubeleak_finding:urgency
    expr: process:kubeleak_finding:items_an_hour{cause="goroutine-leak"} / 35
    labels: {cause: goroutine-leak}
  - record: process:kubeleak_finding:urgency
    expr: process:kubeleak_finding:mib_an_hour{cause="churn-leak"} / 5
    labels: {cause: churn-leak}
  - record: process:kubeleak_finding:urgency
    expr: process:kubeleak_finding:mib_an_hour{cause="heap-leak"} / 5
    labels: {cause: heap-leak}
  - record: process:kubeleak_finding:urgency
    expr: process:kubeleak_finding:mib_an_hour{cause="unexplained-growth"} / 5
    labels: {cause: unexplained-growth}
  - record: process:kubeleak_finding:urgency
    expr: process:kubeleak_finding:mib_an_hour{cause="runtime-leak"} / 5
    labels: {cause: runtime-leak}
  - record: process:kubeleak_finding:urgency
    expr: process:kubeleak_finding:mib_an_hour{cause="node-leak"} / 20
    labels: {cause: node-leak}
  - record: process:kubeleak_finding:urgent
    expr: |-
      group by (cluster, node, component, target, cause) (process:kubeleak_finding:urgency >= 1 or process:kubeleak_finding:days_left < 7)
      or process:kubeleak_finding:urgent and process:kubeleak_finding:held
        unless (process:kubeleak_finding:urgency < 0.5 unless process:kubeleak_finding:days_left < 14)

# For each check, records the floor of a gauge, its lowest value in a window: now, one to three steps ago, and
# perhaps a day ago. A kubelet is recorded only while its latest step is not flat.
- name: kubeleak-floors
  interval: 1m
  rules:
  - record: process:kubeleak_floor:now
    expr: |-
      max by (cluster, node, component, target) (min_over_time(kubeleak_series{component=~"kubelet|controller-manager", path="/metrics"}[30m]))
      unless max by (cluster, node, component, target) (min_over_time(kubeleak_series{component=~"kubelet|controller-manager", path="/metrics"}[30m]))
      - max by (cluster, node, component, target) (min_over_time(kubeleak_series{component=~"kubelet|controller-manager", path="/metrics"}[30m] offset 48h)) < 200 * 2 / 2
    labels: {check: series-growth-week}
  - record: process:kubeleak_floor:ago3
    expr: max by (cluster, node, component, target) (min_over_time(kubeleak_series{component=~"kubelet|controller-manager", path="/metrics"}[30m] offset 144h)) and on (node) process:kubeleak_floor:now
    labels: {check: series-growth-week}
  - record: process:kubeleak_floor:ago2
    expr: max by (cluster, node, component, target) (min_over_time(kubeleak_series{component=~"kubelet|controller-manager", path="/metrics"}[30m] offset 96h)) and on (node) process:kubeleak_floor:now
    labels: {check: series-growth-week}
  - record: process:kubeleak_floor:ago1
    expr: max by (cluster, node, component, target) (min_over_time(kubeleak_series{component=~"kubelet|controller-manager", path="/metrics"}[30m] offset 48h)) and on (node) process:kubeleak_floor:now
    labels: {check: series-growth-week}
  - record: process:kubeleak_floor:now
    expr: |-
      max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component=~"kubelet|controller-manager"}[30m]))
      unless max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component=~"kubelet|controller-manager"}[30m]))
      - max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component=~"kubelet|controller-manager"}[30m] offset 8h)) < 120 * 1048576 * 1 / 3 / 2
    labels: {check: memory-growth-day}
  - record: process:kubeleak_floor:ago3
    expr: max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component=~"kubelet|controller-manager"}[30m] offset 24h)) and on (node) process:kubeleak_floor:now
    labels: {check: memory-growth-day}
  - record: process:kubeleak_floor:ago2
    expr: max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component=~"kubelet|controller-manager"}[30m] offset 16h)) and on (node) process:kubeleak_floor:now
    labels: {check: memory-growth-day}
  - record: process:kubeleak_floor:ago1
    expr: max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component=~"kubelet|controller-manager"}[30m] offset 8h)) and on (node) process:kubeleak_floor:now
    labels: {check: memory-growth-day}
  - record: process:kubeleak_floor:now
    expr: |-
      max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component=~"kubelet|controller-manager"}[30m]))
      unless max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component=~"kubelet|controller-manager"}[30m]))
      - max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component=~"kubelet|controller-manager"}[30m] offset 48h)) < 20 * 1048576 * 2 / 2
    labels: {check: memory-growth-week}
  - record: process:kubeleak_floor:ago3
    expr: max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component=~"kubelet|controller-manager"}[30m] offset 144h)) and on (node) process:kubeleak_floor:now
    labels: {check: memory-growth-week}
  - record: process:kubeleak_floor:ago2
    expr: max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component=~"kubelet|controller-manager"}[30m] offset 96h)) and on (node) process:kubeleak_floor:now
    labels: {check: memory-growth-week}
  - record: process:kubeleak_floor:ago1
    expr: max by (cluster, node, component, target) (min_over_time(kubeleak_target_resident_memory_bytes{component=~"kubelet|controller-manager"}[30m] offset 48h)) and on (node) process:kubeleak_floor:now
    labels: {check: memory-growth-week}

# Takes the differences between the floors, for every check at once, and counts the pods gained in a mean step.
- name: kubeleak-growth
  interval: 1m
  rules:
  - record: process:kubeleak_growth:pods48h
    expr: |-
      process:kubeleak_floor:now{component="kubelet"} * 0 + on (cluster, node) group_left () (
        max by (cluster, node) (min_over_time(kubeleak_node_pods[30m]))
        - max by (cluster, node) (min_over_time(kubeleak_node_pods[30m] offset 144h))
      ) / 3
    labels: {component: kubelet}
  - record: process:kubeleak_growth:pods48h
    expr: |-
      process:kubeleak_floor:now{component="controller-manager"} * 0 + on (cluster) group_left () (
        sum by (cluster) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m])))
        - sum by (cluster) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m] offset 144h)))
      ) / 3 / 32
    labels: {component: controller-manager}
  - record: process:kubeleak_growth:difference
    expr: process:kubeleak_floor:now * 0 + on (cluster, node, component, target, check) group_left () (process:kubeleak_floor:ago2 - process:kubeleak_floor:ago3)
    labels: {over: step3}
  - record: process:kubeleak_growth:difference
    expr: process:kubeleak_floor:now * 0 + on (cluster, node, component, target, check) group_left () (process:kubeleak_floor:ago1 - process:kubeleak_floor:ago2)
    labels: {over: step2}
  - record: process:kubeleak_growth:difference
    expr: process:kubeleak_floor:now - on (cluster, node, component, target, check) group_left () process:kubeleak_floor:ago1
    labels: {over: step1}
  - record: process:kubeleak_growth:rate
    expr: process:kubeleak_floor:now - on (cluster, node, component, target, check) group_left () process:kubeleak_floor:ago1
  - record: process:kubeleak_growth:slowest
    expr: |-
      min without (over) (process:kubeleak_growth:difference)
      and count without (over) (process:kubeleak_growth:difference{over=~"step."}) == 3
  - record: process:kubeleak_growth:pods8h
    expr: |-
      process:kubeleak_floor:now{component="kubelet"} * 0 + on (cluster, node) group_left () (
        max by (cluster, node) (min_over_time(kubeleak_node_pods[30m]))
        - max by (cluster, node) (min_over_time(kubeleak_node_pods[30m] offset 24h))
      ) / 3
    labels: {component: kubelet}
  - record: process:kubeleak_growth:pods8h
    expr: |-
      process:kubeleak_floor:now{component="controller-manager"} * 0 + on (cluster) group_left () (
        sum by (cluster) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m])))
        - sum by (cluster) (max by (cluster, node) (min_over_time(kubeleak_node_pods[30m] offset 24h)))
      ) / 3 / 32
    labels: {component: controller-manager}

# Records for whom each warning about a process is due. Growth is fast if every step passes the threshold and new
# pods do not explain it. An alert gives way to one of lower rank about the same subject, so one fault gives one alert.
- name: kubeleak-conditions
  interval: 1m
  rules:
  - record: subject:kubeleak_alert:firing
    expr: |-
      subject:kubeleak_alert:due and on (cluster, node, component, target, namespace, workload, container, alertname, cause) ALERTS{alertname=~"Kubeleak.+", alertstate="firing"}
      or subject:kubeleak_alert:due and on (cluster, alertname, cause, component) ALERTS{alertname=~"Kubeleak.+", scope="fleet", alertstate="firing"}
  - record: process:kubeleak_stats_seconds:slow_p99
    expr: |-
      histogram_quantile(0.99, sum by (cluster, node, component, target, le) (rate(kubeleak_request_duration_seconds_bucket{path="/stats/summary"}[15m]))) > 5
      and on (cluster, node, component, target) max_over_time(kubeleak_target_up{path="/stats/summary"}[5m]) == 1
  - record: subject:kubeleak_alert:due
    expr: |-
      process:kubeleak_stats_seconds:slow_p99
      unless on (cluster, node) present_over_time(kubeleak_node_excused[5m])
      unless on (cluster, node, component, target) present_over_time(process:kubeleak_finding:held{cause="stats-hang"}[15m])
      or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakStatsSlow"}
        unless on (cluster) cluster:kubeleak_shards:settled
    labels: {alertname: KubeleakStatsSlow}
  - record: process:kubeleak_target:failing
    expr: |-
      min by (cluster, node, component, target) (max by (cluster, node, component, target, path) (max_over_time(kubeleak_target_up{path=~"/metrics|/stats/summary"}[5m]))) == 0
      unless on (cluster, node, component, target) (present_over_time(kubeleak_target_up{component!="kubelet", target=""}[5m]) unless on (cluster, node, component, target) kubeleak_last_success_timestamp_seconds > 0)
  - record: subject:kubeleak_alert:due
    expr: |-
      process:kubeleak_target:failing
      unless on (cluster, node) present_over_time(kubeleak_node_excused[5m])
      unless on (cluster, node, component, target) present_over_time(process:kubeleak_finding:held{cause="stats-hang"}[15m])
      or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakBlind"}
        unless on (cluster) cluster:kubeleak_shards:settled
    labels: {alertname: KubeleakBlind}
  - record: process:kubeleak_alert:outranked
    expr: |-
      subject:kubeleak_alert:firing{rank=~"0|10"}
      or subject:kubeleak_alert:due{rank=~"0|10"} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:firing{rank="20"}
    labels: {rank: "20"}
  - record: subject:kubeleak_alert:due
    expr: |-
      (process:kubeleak_finding:urgent{cause="stream-leak"})
      unless on (cluster, node, component, target, cause) process:kubeleak_alert:outranked{rank="20"}
    labels: {alertname: KubeleakStreamLeak, cause: stream-leak, rank: "20"}
  - record: subject:kubeleak_alert:due
    expr: |-
      (process:kubeleak_finding:urgent{cause="series-leak"})
      unless on (cluster, node, component, target, cause) process:kubeleak_alert:outranked{rank="20"}
    labels: {alertname: KubeleakSeriesLeak, cause: series-leak, rank: "20"}
  - record: subject:kubeleak_alert:due
    expr: |-
      (process:kubeleak_finding:urgent{cause="connection-leak"})
      unless on (cluster, node, component, target, cause) process:kubeleak_alert:outranked{rank="20"}
    labels: {alertname: KubeleakConnectionLeak, cause: connection-leak, rank: "20"}
  - record: subject:kubeleak_alert:due
    expr: |-
      (process:kubeleak_finding:urgent{cause="goroutine-leak"})
      unless on (cluster, node, component, target, cause) process:kubeleak_alert:outranked{rank="20"}
    labels: {alertname: KubeleakGoroutineLeak, cause: goroutine-leak, rank: "20"}
  - record: subject:kubeleak_alert:due
    expr: |-
      (process:kubeleak_finding:urgent{cause="churn-leak"})
      unless on (cluster, node, component, target, cause) process:kubeleak_alert:outranked{rank="20"}
    labels: {alertname: KubeleakChurnLeak, cause: churn-leak, rank: "20"}
  - record: subject:kubeleak_alert:due
    expr: |-
      (process:kubeleak_finding:urgent{cause="heap-leak"})
      unless on (cluster, node, component, target, cause) process:kubeleak_alert:outranked{rank="20"}
    labels: {alertname: KubeleakHeapLeak, cause: heap-leak, rank: "20"}
  - record: subject:kubeleak_alert:due
    expr: |-
      (process:kubeleak_finding:urgent{cause="unexplained-growth"})
      unless on (cluster, node, component, target, cause) process:kubeleak_alert:outranked{rank="20"}
    labels: {alertname: KubeleakUnexplainedGrowth, cause: unexplained-growth, rank: "20"}
  - record: subject:kubeleak_alert:due
    expr: |-
      (process:kubeleak_finding:urgent{cause="runtime-leak"})
      unless on (cluster, node, component, target, cause) process:kubeleak_alert:outranked{rank="20"}
    labels: {alertname: KubeleakRuntimeLeak, cause: runtime-leak, rank: "20"}
  - record: subject:kubeleak_alert:due
    expr: |-
      (process:kubeleak_finding:urgent{cause="node-leak"})
      unless on (cluster, node, component, target, cause) process:kubeleak_alert:outranked{rank="20"}
    labels: {alertname: KubeleakNodeLeak, cause: node-leak, rank: "20"}
  - record: subject:kubeleak_alert:due
    expr: |-
      (group by (cluster, node, component, target, cause) (process:kubeleak_finding:held{cause="node-pressure"} or kubeleak_finding{cause="node-pressure", container=""}))
      unless on (cluster, node, component, target, cause) process:kubeleak_alert:outranked{rank="20"}
    labels: {alertname: KubeleakNodePressure, cause: node-pressure, rank: "20"}
  - record: process:kubeleak_growth:fast
    expr: |-
      process:kubeleak_growth:rate{check="series-growth-week"} / (2)
      and process:kubeleak_growth:slowest > 200 * 2
      unless process:kubeleak_growth:pods48h * 20 > 200 * 2 / 2
    labels: {check: series-growth-week}
  - record: process:kubeleak_alert:outranked
    expr: |-
      present_over_time(subject:kubeleak_alert:firing{rank=~"0|10|20"}[2d])
      or subject:kubeleak_alert:due{rank=~"0|10|20"} unless on (cluster, node, component, target) subject:kubeleak_alert:firing{rank="30"}
    labels: {rank: "30"}
  - record: subject:kubeleak_alert:due
    expr: |-
      (max by (cluster, node, component, target) (process:kubeleak_growth:fast{check="series-growth-week"})
      or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakSeriesGrowthWeek"}
        and on (cluster, node, component, target) (process:kubeleak_floor:now{check="series-growth-week"})
      or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakSeriesGrowthWeek"}
        unless on (cluster) cluster:kubeleak_shards:settled)
      unless on (cluster, node, component, target) process:kubeleak_alert:outranked{rank="30"}
    labels: {alertname: KubeleakSeriesGrowthWeek, rank: "30"}

# More of kubeleak-conditions, since Mimir takes 20 rules a group.
- name: kubeleak-conditions-2
  interval: 1m
  rules:
  - record: process:kubeleak_growth:fast
    expr: |-
      process:kubeleak_growth:rate{check="memory-growth-day"} / (1048576 * 1 / 3)
      and process:kubeleak_growth:slowest > 120 * 1048576 * 1 / 3
      unless process:kubeleak_growth:pods8h * 3145728 > 120 * 1048576 * 1 / 3 / 2
    labels: {check: memory-growth-day}
  - record: process:kubeleak_alert:outranked
    expr: |-
      present_over_time(subject:kubeleak_alert:firing{rank=~"0|10|20|30"}[8h])
      or subject:kubeleak_alert:due{rank=~"0|10|20|30"} unless on (cluster, node, component, target) subject:kubeleak_alert:firing{rank="40"}
    labels: {rank: "40"}
  - record: subject:kubeleak_alert:due
    expr: |-
      (max by (cluster, node, component, target) (process:kubeleak_growth:fast{check="memory-growth-day"})
      or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthDay"}
        and on (cluster, node, component, target) (process:kubeleak_floor:now{check="memory-growth-day"})
      or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthDay"}
        unless on (cluster) cluster:kubeleak_shards:settled)
      unless on (cluster, node, component, target) process:kubeleak_alert:outranked{rank="40"}
    labels: {alertname: KubeleakMemoryGrowthDay, rank: "40"}
  - record: process:kubeleak_growth:fast
    expr: |-
      process:kubeleak_growth:rate{check="memory-growth-week"} / (1048576 * 2)
      and process:kubeleak_growth:slowest > 20 * 1048576 * 2
      unless process:kubeleak_growth:pods48h * 3145728 > 20 * 1048576 * 2 / 2
    labels: {check: memory-growth-week}
  - record: process:kubeleak_alert:outranked
    expr: |-
      present_over_time(subject:kubeleak_alert:firing{rank=~"0|10|20|30|40"}[2d])
      or subject:kubeleak_alert:due{rank=~"0|10|20|30|40"} unless on (cluster, node, component, target) subject:kubeleak_alert:firing{rank="50"}
    labels: {rank: "50"}
  - record: subject:kubeleak_alert:due
    expr: |-
      (max by (cluster, node, component, target) (process:kubeleak_growth:fast{check="memory-growth-week"})
      or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthWeek"}
        and on (cluster, node, component, target) (process:kubeleak_floor:now{check="memory-growth-week"})
      or on (cluster, node, component, target) subject:kubeleak_alert:due{alertname="KubeleakMemoryGrowthWeek"}
        unless on (cluster) cluster:kubeleak_shards:settled)
      unless on (cluster, node, component, target) process:kubeleak_alert:outranked{rank="50"}
    labels: {alertname: KubeleakMemoryGrowthWeek, rank: "50"}

# The alerts that page, with their conditions. For every alert about processes, it also decides whether to raise
# it for each process, or once for a fleet of kubelets.
- name: kubeleak-critical
  interval: 1m
  rules:
  - record: subject:kubeleak_alert:due
    expr: group by (cluster, node, component, target, cause) (process:kubeleak_finding:held{cause="stats-hang"} or kubeleak_finding{cause="stats-hang", container=""})
    labels: {alertname: KubeleakStatsHang, cause: stats-hang, rank: "0"}
  - record: process:kubeleak_finding:seconds_left
    expr: |-
      clamp_min(min by (cluster, node, component, target, cause) (kubeleak_finding_exhaustion_timestamp_seconds{component!="", node!="", container=""}) - time(), 0)
      or group by (cluster, node, component, target, cause) (kubeleak_finding{container=""}) * Inf
  - record: process:kubeleak_finding:current_forecast
    expr: |-
      round(process:kubeleak_finding:seconds_left, 60)
      unless on (cluster, node, component, target, cause) kubeleak_unknown == 1
  - record: process:kubeleak_alert:outranked
    expr: |-
      subject:kubeleak_alert:firing{rank=~"0"}
      or subject:kubeleak_alert:due{rank=~"0"} unless on (cluster, node, component, target, cause) subject:kubeleak_alert:firing{rank="10"}
    labels: {rank: "10"}
  - record: subject:kubeleak_alert:due
    expr: |-
      (process:kubeleak_finding:current_forecast < 4 * 3600
      or on (cluster, node, component, target, cause) subject:kubeleak_alert:due{alertname="KubeleakMemoryRunningOut"}
        and on (cluster, node, component, target, cause) (process:kubeleak_finding:held unless process:kubeleak_finding:seconds_left >= 4 * 3600 * 2))
      unless on (cluster, node, component, target, cause) process:kubeleak_alert:outranked{rank="10"}
    labels: {alertname: KubeleakMemoryRunningOut, rank: "10"}
  - record: fleet:kubeleak_alert:raised
    expr: |-
      count by (cluster, alertname, cause, component) (subject:kubeleak_alert:due{component="kubelet", node!=""}) >= 3
      or count by (cluster, alertname, cause, component) (subject:kubeleak_alert:due{component="kubelet", node!=""})
        and on (cluster, alertname, cause, component) ALERTS{alertname=~"Kubeleak.+", scope="fleet", alertstate="firing"}
  - record: process:kubeleak_alert:raised
    expr: |-
      max without (rank) (
        subject:kubeleak_alert:due{component!=""} unless on (cluster, alertname, cause, component) count by (cluster, alertname, cause, component) (subject:kubeleak_alert:due{component="kubelet", node!=""}) >= 3
        or subject:kubeleak_alert:due{component!=""} and on (cluster, node, component, target, alertname, cause) ALERTS{alertname=~"Kubeleak.+", alertstate="firing"}
      ) unless on (cluster, alertname, cause, component) ALERTS{alertname=~"Kubeleak.+", scope="fleet", alertstate="firing"}
  - record: fleet:kubeleak_alert:examples
    expr: topk by (cluster, alertname, cause, component) (5, subject:kubeleak_alert:due{component="kubelet", node!=""})
  - record: fleet:kubeleak_alert:versions
    expr: |-
      count by (cluster, alertname, cause, component, version) (
        subject:kubeleak_alert:due{component="kubelet", node!=""}
        * on (cluster, node) group_left (version) topk by (cluster, node) (1, kubeleak_target_info{component="kubelet"})
      )
  - alert: KubeleakStatsHang
    expr: process:kubeleak_alert:raised{alertname="KubeleakStatsHang"}
    for: 1m
    labels: {severity: critical}
    annotations:
      summary: Stats requests to a kubelet never return.
      description: |-
        The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} is alive, but its stats requests never return, and each one costs it memory.
        {{- $s := printf "cause='stats-hang',cluster=%q,node=%q,component=%q,target=%q" (index $labels "cluster") (index $labels "node") $labels.component (index $labels "target") }}
        {{- range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $s | query }} No answer comes from {{ .Labels.culprit }}.{{ end }}
        {{- range printf `topk(1, kubeleak_finding_function_info{%[1]s})` $s | query }} Its profiles point to {{ .Labels.function }}.{{ end }}
        {{- range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $s | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}
        {{- range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $s | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}
      finding_url: http://localhost:9847/finding?cause=stats-hang&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakStatsHang?cause=stats-hang&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
  - alert: KubeleakMemoryRunningOut
    expr: process:kubeleak_alert:raised{alertname="KubeleakMemoryRunningOut"}
    for: 5m
    labels: {severity: critical}
    annotations:
      summary: A leak will soon use up the memory of a node.
      description: |-
        The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} will use up the node's memory in about {{ $value | humanizeDuration }}. The cause is {{ $labels.cause }}.
        {{- $s := printf "cluster=%q,node=%q,component=%q,target=%q,cause=%q" (index $labels "cluster") (index $labels "node") $labels.component (index $labels "target") $labels.cause }}
        {{- range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $s | query }} At fault: {{ .Labels.culprit }}.{{ end }}
        {{- range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600)` $s | query }} It grows by {{ .Value | humanize1024 }}B an hour.{{ end }}
      finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakMemoryRunningOut?cause={{ $labels.cause }}&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
  - alert: KubeleakStatsHang
    expr: fleet:kubeleak_alert:raised{alertname="KubeleakStatsHang"}
    for: 1m
    labels: {severity: critical, scope: fleet}
    annotations:
      summary: Stats requests to a kubelet never return.
      description: |-
        On {{ $value }} node(s): Stats requests to a kubelet never return.
        {{- $s := printf "alertname='KubeleakStatsHang',cluster=%q" (index $labels "cluster") }}
        {{- range printf `sort_desc(fleet:kubeleak_alert:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
        {{- range printf `fleet:kubeleak_alert:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
      finding_url: http://localhost:9847/finding?cause=stats-hang&component=kubelet
      runbook_url: http://localhost:9847/runbooks/KubeleakStatsHang?cause=stats-hang&component=kubelet
  - alert: KubeleakMemoryRunningOut
    expr: fleet:kubeleak_alert:raised{alertname="KubeleakMemoryRunningOut"}
    for: 5m
    labels: {severity: critical, scope: fleet}
    annotations:
      summary: A leak will soon use up the memory of a node.
      description: |-
        On {{ $value }} node(s): A leak will soon use up the memory of a node.
        {{- $s := printf "alertname='KubeleakMemoryRunningOut',cluster=%q,cause=%q" (index $labels "cluster") $labels.cause }}
        {{- range printf `sort_desc(fleet:kubeleak_alert:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
        {{- range printf `fleet:kubeleak_alert:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
      finding_url: http://localhost:9847/finding?cause={{ $labels.cause }}&component=kubelet
      runbook_url: http://localhost:9847/runbooks/KubeleakMemoryRunningOut?cause={{ $labels.cause }}&component=kubelet

# The warnings about one process or node.
- name: kubeleak-warnings
  interval: 1m
  rules:
  - alert: KubeleakStatsSlow
    expr: process:kubeleak_alert:raised{alertname="KubeleakStatsSlow"}
    for: 30m
    labels: {severity: warning}
    annotations:
      summary: A kubelet is slow to answer stats requests.
      description: The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} takes {{ $value | humanizeDuration }} to answer /stats/summary at the 99th percentile.
      runbook_url: http://localhost:9847/runbooks/KubeleakStatsSlow?{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
  - alert: KubeleakBlind
    expr: process:kubeleak_alert:raised{alertname="KubeleakBlind"}
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: kubeleak cannot read a node that should answer.
      description: |-
        The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} cannot be read by kubeleak, so a leak there would go unseen.
        {{- $s := printf "cluster=%q,node=%q,component=%q,target=%q" (index $labels "cluster") (index $labels "node") $labels.component (index $labels "target") }}
        {{- range printf `topk(1, count by (reason) (kubeleak_unknown{%[1]s, reason!~"warming-up|no-signal"}))` $s | query }} The reason is: {{ .Labels.reason }}.{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakBlind?{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
  - alert: KubeleakStreamLeak
    expr: process:kubeleak_alert:raised{alertname="KubeleakStreamLeak"}
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: Streams to a kubelet are opened and never closed.
      description: |-
        The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} holds ever more streams that are never closed.
        {{- $s := printf "cause='stream-leak',cluster=%q,node=%q,component=%q,target=%q" (index $labels "cluster") (index $labels "node") $labels.component (index $labels "target") }}
        {{- range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $s | query }} Their kind is {{ .Labels.culprit }}.{{ end }}
        {{- range printf `topk(1, kubeleak_finding_function_info{%[1]s})` $s | query }} Its profiles point to {{ .Labels.function }}.{{ end }}
        {{- range printf `topk(1, round(kubeleak_finding_growth_items_per_second{%[1]s} * 3600) > 0)` $s | query }} The rate is {{ .Value | humanize }} streams an hour.{{ end }}
        {{- range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $s | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}
        {{- range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $s | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}
      finding_url: http://localhost:9847/finding?cause=stream-leak&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakStreamLeak?cause=stream-leak&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
  - alert: KubeleakSeriesLeak
    expr: process:kubeleak_alert:raised{alertname="KubeleakSeriesLeak"}
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: A process adds metric series and never removes them.
      description: |-
        The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} adds metric series and never removes them.
        {{- $s := printf "cause='series-leak',cluster=%q,node=%q,component=%q,target=%q" (index $labels "cluster") (index $labels "node") $labels.component (index $labels "target") }}
        {{- range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $s | query }} They belong to {{ .Labels.culprit }}.{{ end }}
        {{- range printf `topk(1, kubeleak_finding_function_info{%[1]s})` $s | query }} Its profiles point to {{ .Labels.function }}.{{ end }}
        {{- range printf `topk(1, round(kubeleak_finding_growth_items_per_second{%[1]s} * 3600) > 0)` $s | query }} The rate is {{ .Value | humanize }} series an hour.{{ end }}
        {{- range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $s | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}
        {{- range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $s | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}
      finding_url: http://localhost:9847/finding?cause=series-leak&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakSeriesLeak?cause=series-leak&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
  - alert: KubeleakConnectionLeak
    expr: process:kubeleak_alert:raised{alertname="KubeleakConnectionLeak"}
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: A process leaks file descriptors.
      description: |-
        The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} keeps opening file descriptors, and streams do not explain them.
        {{- $s := printf "cause='connection-leak',cluster=%q,node=%q,component=%q,target=%q" (index $labels "cluster") (index $labels "node") $labels.component (index $labels "target") }}
        {{- range printf `topk(1, kubeleak_finding_function_info{%[1]s})` $s | query }} Its profiles point to {{ .Labels.function }}.{{ end }}
        {{- range printf `topk(1, round(kubeleak_finding_growth_items_per_second{%[1]s} * 3600) > 0)` $s | query }} The rate is {{ .Value | humanize }} descriptors an hour.{{ end }}
        {{- range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $s | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}
        {{- range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $s | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}
      finding_url: http://localhost:9847/finding?cause=connection-leak&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakConnectionLeak?cause=connection-leak&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
  - alert: KubeleakGoroutineLeak
    expr: process:kubeleak_alert:raised{alertname="KubeleakGoroutineLeak"}
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: A process leaks goroutines or threads.
      description: |-
        The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} starts goroutines or threads that never end.
        {{- $s := printf "cause='goroutine-leak',cluster=%q,node=%q,component=%q,target=%q" (index $labels "cluster") (index $labels "node") $labels.component (index $labels "target") }}
        {{- range printf `topk(1, kubeleak_finding_function_info{%[1]s})` $s | query }} Its profiles point to {{ .Labels.function }}.{{ end }}
        {{- range printf `topk(1, round(kubeleak_finding_growth_items_per_second{%[1]s} * 3600) > 0)` $s | query }} The rate is {{ .Value | humanize }} goroutines or threads an hour.{{ end }}
        {{- range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $s | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}
        {{- range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $s | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}
      finding_url: http://localhost:9847/finding?cause=goroutine-leak&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakGoroutineLeak?cause=goroutine-leak&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
  - alert: KubeleakChurnLeak
    expr: process:kubeleak_alert:raised{alertname="KubeleakChurnLeak"}
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: The controller-manager keeps memory for pods that were deleted.
      description: |-
        The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} keeps memory for every pod that is deleted.
        {{- $s := printf "cause='churn-leak',cluster=%q,node=%q,component=%q,target=%q" (index $labels "cluster") (index $labels "node") $labels.component (index $labels "target") }}
        {{- range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $s | query }} The most come from {{ .Labels.culprit }}.{{ end }}
        {{- range printf `topk(1, kubeleak_finding_function_info{%[1]s})` $s | query }} Its profiles point to {{ .Labels.function }}.{{ end }}
        {{- range printf `topk(1, round(kubeleak_finding_growth_items_per_second{%[1]s} * 3600) > 0)` $s | query }} The rate is {{ .Value | humanize }} deleted pods an hour.{{ end }}
        {{- range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $s | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}
        {{- range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $s | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}
      finding_url: http://localhost:9847/finding?cause=churn-leak&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakChurnLeak?cause=churn-leak&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
  - alert: KubeleakHeapLeak
    expr: process:kubeleak_alert:raised{alertname="KubeleakHeapLeak"}
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: The live heap of a process keeps growing.
      description: |-
        The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} keeps more and more objects alive on its heap.
        {{- $s := printf "cause='heap-leak',cluster=%q,node=%q,component=%q,target=%q" (index $labels "cluster") (index $labels "node") $labels.component (index $labels "target") }}
        {{- range printf `topk(1, kubeleak_finding_function_info{%[1]s})` $s | query }} Its profiles point to {{ .Labels.function }}.{{ end }}
        {{- range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $s | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}
        {{- range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $s | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}
      finding_url: http://localhost:9847/finding?cause=heap-leak&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakHeapLeak?cause=heap-leak&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
  - alert: KubeleakUnexplainedGrowth
    expr: process:kubeleak_alert:raised{alertname="KubeleakUnexplainedGrowth"}
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: A process grows outside its heap.
      description: |-
        The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} keeps growing, though its heap does not.
        {{- $s := printf "cause='unexplained-growth',cluster=%q,node=%q,component=%q,target=%q" (index $labels "cluster") (index $labels "node") $labels.component (index $labels "target") }}
        {{- range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $s | query }} What grows is {{ .Labels.culprit }}.{{ end }}
        {{- range printf `topk(1, kubeleak_finding_function_info{%[1]s})` $s | query }} Its profiles point to {{ .Labels.function }}.{{ end }}
        {{- range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $s | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}
        {{- range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $s | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}
      finding_url: http://localhost:9847/finding?cause=unexplained-growth&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakUnexplainedGrowth?cause=unexplained-growth&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
  - alert: KubeleakRuntimeLeak
    expr: process:kubeleak_alert:raised{alertname="KubeleakRuntimeLeak"}
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: The container runtime of a node keeps growing.
      description: |-
        The container runtime on {{ or $labels.node $labels.target }} keeps growing.
        {{- $s := printf "cause='runtime-leak',cluster=%q,node=%q,component=%q,target=%q" (index $labels "cluster") (index $labels "node") $labels.component (index $labels "target") }}
        {{- range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $s | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}
        {{- range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $s | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}
      finding_url: http://localhost:9847/finding?cause=runtime-leak&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakRuntimeLeak?cause=runtime-leak&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
  - alert: KubeleakNodeLeak
    expr: process:kubeleak_alert:raised{alertname="KubeleakNodeLeak"}
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: A node keeps losing memory outside its pods.
      description: |-
        Node {{ or $labels.node $labels.target }} keeps losing memory outside its pods, the kubelet and the runtime.
        {{- $s := printf "cause='node-leak',cluster=%q,node=%q,component=%q,target=%q" (index $labels "cluster") (index $labels "node") $labels.component (index $labels "target") }}
        {{- range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $s | query }} Look first at {{ .Labels.culprit }}.{{ end }}
        {{- range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $s | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}
        {{- range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $s | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}
      finding_url: http://localhost:9847/finding?cause=node-leak&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakNodeLeak?cause=node-leak&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
  - alert: KubeleakNodePressure
    expr: process:kubeleak_alert:raised{alertname="KubeleakNodePressure"}
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: A node ran out of memory, and containers were killed or evicted.
      description: |-
        Node {{ or $labels.node $labels.target }} has lost containers because it ran out of memory, so higher limits would not help.
        {{- $s := printf "cause='node-pressure',cluster=%q,node=%q,component=%q,target=%q" (index $labels "cluster") (index $labels "node") $labels.component (index $labels "target") }}
        {{- range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $s | query }} What grew most is {{ .Labels.culprit }}.{{ end }}
      finding_url: http://localhost:9847/finding?cause=node-pressure&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakNodePressure?cause=node-pressure&{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
  - alert: KubeleakSeriesGrowthWeek
    expr: process:kubeleak_alert:raised{alertname="KubeleakSeriesGrowthWeek"}
    for: 1h
    labels: {severity: warning}
    annotations:
      summary: The metrics page of a process has grown all week.
      description: |-
        The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} has added metric series all week, lately {{ $value | humanize }} a day.
        {{- $s := printf "cluster=%q,node=%q,component=%q,target=%q" (index $labels "cluster") (index $labels "node") $labels.component (index $labels "target") }}
        {{- range printf `topk(1, max by (family) (kubeleak_family_series{%[1]s, family!="(other)"}) - max by (family) (kubeleak_family_series{%[1]s, family!="(other)"} offset 2d) > 0)` $s | query }} The family that grew most is {{ .Labels.family }}.{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakSeriesGrowthWeek?{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
  - alert: KubeleakMemoryGrowthDay
    expr: process:kubeleak_alert:raised{alertname="KubeleakMemoryGrowthDay"}
    for: 1h
    labels: {severity: warning}
    annotations:
      summary: The memory of a process has grown all day.
      description: |-
        The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} has grown all day, lately by {{ $value | humanize }} MiB a day.
        {{- $s := printf "cluster=%q,node=%q,component=%q,target=%q" (index $labels "cluster") (index $labels "node") $labels.component (index $labels "target") }}
        {{- range printf `topk(1, group by (cause) (kubeleak_finding{%[1]s}))` $s | query }} kubeleak has found a slow {{ .Labels.cause }} in it.{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakMemoryGrowthDay?{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}
  - alert: KubeleakMemoryGrowthWeek
    expr: process:kubeleak_alert:raised{alertname="KubeleakMemoryGrowthWeek"}
    for: 1h
    labels: {severity: warning}
    annotations:
      summary: The memory of a process has grown all week.
      description: |-
        The {{ $labels.component }}{{ with $labels.target }}{{ if ne . $labels.component }} {{ . }}{{ end }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }} has grown all week, lately by {{ $value | humanize }} MiB a day.
        {{- $s := printf "cluster=%q,node=%q,component=%q,target=%q" (index $labels "cluster") (index $labels "node") $labels.component (index $labels "target") }}
        {{- range printf `topk(1, group by (cause) (kubeleak_finding{%[1]s}))` $s | query }} kubeleak has found a slow {{ .Labels.cause }} in it.{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakMemoryGrowthWeek?{{ with $labels.node }}node={{ urlquery . }}&{{ end }}component={{ $labels.component }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}

# The same warnings, for when many nodes have them. Each stays until its last node is clear.
- name: kubeleak-fleets
  interval: 1m
  rules:
  - alert: KubeleakStatsSlow
    expr: fleet:kubeleak_alert:raised{alertname="KubeleakStatsSlow"}
    for: 30m
    labels: {severity: warning, scope: fleet}
    annotations:
      summary: A kubelet is slow to answer stats requests.
      description: |-
        On {{ $value }} node(s): A kubelet is slow to answer stats requests.
        {{- $s := printf "alertname='KubeleakStatsSlow',cluster=%q" (index $labels "cluster") }}
        {{- range printf `sort_desc(fleet:kubeleak_alert:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
        {{- range printf `fleet:kubeleak_alert:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakStatsSlow?component=kubelet
  - alert: KubeleakBlind
    expr: fleet:kubeleak_alert:raised{alertname="KubeleakBlind"}
    for: 15m
    labels: {severity: warning, scope: fleet}
    annotations:
      summary: kubeleak cannot read a node that should answer.
      description: |-
        On {{ $value }} node(s): kubeleak cannot read a node that should answer.
        {{- $s := printf "alertname='KubeleakBlind',cluster=%q" (index $labels "cluster") }}
        {{- range printf `sort_desc(fleet:kubeleak_alert:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
        {{- range printf `fleet:kubeleak_alert:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakBlind?component=kubelet
  - alert: KubeleakStreamLeak
    expr: fleet:kubeleak_alert:raised{alertname="KubeleakStreamLeak"}
    for: 5m
    labels: {severity: warning, scope: fleet}
    annotations:
      summary: Streams to a kubelet are opened and never closed.
      description: |-
        On {{ $value }} node(s): Streams to a kubelet are opened and never closed.
        {{- $s := printf "alertname='KubeleakStreamLeak',cluster=%q" (index $labels "cluster") }}
        {{- range printf `sort_desc(fleet:kubeleak_alert:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
        {{- range printf `fleet:kubeleak_alert:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
      finding_url: http://localhost:9847/finding?cause=stream-leak&component=kubelet
      runbook_url: http://localhost:9847/runbooks/KubeleakStreamLeak?cause=stream-leak&component=kubelet
  - alert: KubeleakSeriesLeak
    expr: fleet:kubeleak_alert:raised{alertname="KubeleakSeriesLeak"}
    for: 5m
    labels: {severity: warning, scope: fleet}
    annotations:
      summary: A process adds metric series and never removes them.
      description: |-
        On {{ $value }} node(s): A process adds metric series and never removes them.
        {{- $s := printf "alertname='KubeleakSeriesLeak',cluster=%q" (index $labels "cluster") }}
        {{- range printf `sort_desc(fleet:kubeleak_alert:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
        {{- range printf `fleet:kubeleak_alert:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
      finding_url: http://localhost:9847/finding?cause=series-leak&component=kubelet
      runbook_url: http://localhost:9847/runbooks/KubeleakSeriesLeak?cause=series-leak&component=kubelet
  - alert: KubeleakConnectionLeak
    expr: fleet:kubeleak_alert:raised{alertname="KubeleakConnectionLeak"}
    for: 5m
    labels: {severity: warning, scope: fleet}
    annotations:
      summary: A process leaks file descriptors.
      description: |-
        On {{ $value }} node(s): A process leaks file descriptors.
        {{- $s := printf "alertname='KubeleakConnectionLeak',cluster=%q" (index $labels "cluster") }}
        {{- range printf `sort_desc(fleet:kubeleak_alert:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
        {{- range printf `fleet:kubeleak_alert:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
      finding_url: http://localhost:9847/finding?cause=connection-leak&component=kubelet
      runbook_url: http://localhost:9847/runbooks/KubeleakConnectionLeak?cause=connection-leak&component=kubelet
  - alert: KubeleakGoroutineLeak
    expr: fleet:kubeleak_alert:raised{alertname="KubeleakGoroutineLeak"}
    for: 5m
    labels: {severity: warning, scope: fleet}
    annotations:
      summary: A process leaks goroutines or threads.
      description: |-
        On {{ $value }} node(s): A process leaks goroutines or threads.
        {{- $s := printf "alertname='KubeleakGoroutineLeak',cluster=%q" (index $labels "cluster") }}
        {{- range printf `sort_desc(fleet:kubeleak_alert:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
        {{- range printf `fleet:kubeleak_alert:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
      finding_url: http://localhost:9847/finding?cause=goroutine-leak&component=kubelet
      runbook_url: http://localhost:9847/runbooks/KubeleakGoroutineLeak?cause=goroutine-leak&component=kubelet
  - alert: KubeleakChurnLeak
    expr: fleet:kubeleak_alert:raised{alertname="KubeleakChurnLeak"}
    for: 5m
    labels: {severity: warning, scope: fleet}
    annotations:
      summary: The controller-manager keeps memory for pods that were deleted.
      description: |-
        On {{ $value }} node(s): The controller-manager keeps memory for pods that were deleted.
        {{- $s := printf "alertname='KubeleakChurnLeak',cluster=%q" (index $labels "cluster") }}
        {{- range printf `sort_desc(fleet:kubeleak_alert:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
        {{- range printf `fleet:kubeleak_alert:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
      finding_url: http://localhost:9847/finding?cause=churn-leak&component=kubelet
      runbook_url: http://localhost:9847/runbooks/KubeleakChurnLeak?cause=churn-leak&component=kubelet
  - alert: KubeleakHeapLeak
    expr: fleet:kubeleak_alert:raised{alertname="KubeleakHeapLeak"}
    for: 5m
    labels: {severity: warning, scope: fleet}
    annotations:
      summary: The live heap of a process keeps growing.
      description: |-
        On {{ $value }} node(s): The live heap of a process keeps growing.
        {{- $s := printf "alertname='KubeleakHeapLeak',cluster=%q" (index $labels "cluster") }}
        {{- range printf `sort_desc(fleet:kubeleak_alert:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
        {{- range printf `fleet:kubeleak_alert:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
      finding_url: http://localhost:9847/finding?cause=heap-leak&component=kubelet
      runbook_url: http://localhost:9847/runbooks/KubeleakHeapLeak?cause=heap-leak&component=kubelet
  - alert: KubeleakUnexplainedGrowth
    expr: fleet:kubeleak_alert:raised{alertname="KubeleakUnexplainedGrowth"}
    for: 5m
    labels: {severity: warning, scope: fleet}
    annotations:
      summary: A process grows outside its heap.
      description: |-
        On {{ $value }} node(s): A process grows outside its heap.
        {{- $s := printf "alertname='KubeleakUnexplainedGrowth',cluster=%q" (index $labels "cluster") }}
        {{- range printf `sort_desc(fleet:kubeleak_alert:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
        {{- range printf `fleet:kubeleak_alert:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
      finding_url: http://localhost:9847/finding?cause=unexplained-growth&component=kubelet
      runbook_url: http://localhost:9847/runbooks/KubeleakUnexplainedGrowth?cause=unexplained-growth&component=kubelet
  - alert: KubeleakRuntimeLeak
    expr: fleet:kubeleak_alert:raised{alertname="KubeleakRuntimeLeak"}
    for: 5m
    labels: {severity: warning, scope: fleet}
    annotations:
      summary: The container runtime of a node keeps growing.
      description: |-
        On {{ $value }} node(s): The container runtime of a node keeps growing.
        {{- $s := printf "alertname='KubeleakRuntimeLeak',cluster=%q" (index $labels "cluster") }}
        {{- range printf `sort_desc(fleet:kubeleak_alert:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
        {{- range printf `fleet:kubeleak_alert:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
      finding_url: http://localhost:9847/finding?cause=runtime-leak&component=kubelet
      runbook_url: http://localhost:9847/runbooks/KubeleakRuntimeLeak?cause=runtime-leak&component=kubelet
  - alert: KubeleakNodeLeak
    expr: fleet:kubeleak_alert:raised{alertname="KubeleakNodeLeak"}
    for: 5m
    labels: {severity: warning, scope: fleet}
    annotations:
      summary: A node keeps losing memory outside its pods.
      description: |-
        On {{ $value }} node(s): A node keeps losing memory outside its pods.
        {{- $s := printf "alertname='KubeleakNodeLeak',cluster=%q" (index $labels "cluster") }}
        {{- range printf `sort_desc(fleet:kubeleak_alert:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
        {{- range printf `fleet:kubeleak_alert:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
      finding_url: http://localhost:9847/finding?cause=node-leak&component=kubelet
      runbook_url: http://localhost:9847/runbooks/KubeleakNodeLeak?cause=node-leak&component=kubelet
  - alert: KubeleakNodePressure
    expr: fleet:kubeleak_alert:raised{alertname="KubeleakNodePressure"}
    for: 5m
    labels: {severity: warning, scope: fleet}
    annotations:
      summary: A node ran out of memory, and containers were killed or evicted.
      description: |-
        On {{ $value }} node(s): A node ran out of memory, and containers were killed or evicted.
        {{- $s := printf "alertname='KubeleakNodePressure',cluster=%q" (index $labels "cluster") }}
        {{- range printf `sort_desc(fleet:kubeleak_alert:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
        {{- range printf `fleet:kubeleak_alert:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
      finding_url: http://localhost:9847/finding?cause=node-pressure&component=kubelet
      runbook_url: http://localhost:9847/runbooks/KubeleakNodePressure?cause=node-pressure&component=kubelet
  - alert: KubeleakSeriesGrowthWeek
    expr: fleet:kubeleak_alert:raised{alertname="KubeleakSeriesGrowthWeek"}
    for: 1h
    labels: {severity: warning, scope: fleet}
    annotations:
      summary: The metrics page of a process has grown all week.
      description: |-
        On {{ $value }} node(s): The metrics page of a process has grown all week.
        {{- $s := printf "alertname='KubeleakSeriesGrowthWeek',cluster=%q" (index $labels "cluster") }}
        {{- range printf `sort_desc(fleet:kubeleak_alert:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
        {{- range printf `fleet:kubeleak_alert:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakSeriesGrowthWeek?component=kubelet
  - alert: KubeleakMemoryGrowthDay
    expr: fleet:kubeleak_alert:raised{alertname="KubeleakMemoryGrowthDay"}
    for: 1h
    labels: {severity: warning, scope: fleet}
    annotations:
      summary: The memory of a process has grown all day.
      description: |-
        On {{ $value }} node(s): The memory of a process has grown all day.
        {{- $s := printf "alertname='KubeleakMemoryGrowthDay',cluster=%q" (index $labels "cluster") }}
        {{- range printf `sort_desc(fleet:kubeleak_alert:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
        {{- range printf `fleet:kubeleak_alert:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakMemoryGrowthDay?component=kubelet
  - alert: KubeleakMemoryGrowthWeek
    expr: fleet:kubeleak_alert:raised{alertname="KubeleakMemoryGrowthWeek"}
    for: 1h
    labels: {severity: warning, scope: fleet}
    annotations:
      summary: The memory of a process has grown all week.
      description: |-
        On {{ $value }} node(s): The memory of a process has grown all week.
        {{- $s := printf "alertname='KubeleakMemoryGrowthWeek',cluster=%q" (index $labels "cluster") }}
        {{- range printf `sort_desc(fleet:kubeleak_alert:versions{%s})` $s | query }} {{ .Value }} with kubelet {{ .Labels.version }}.{{ end }} Among them:
        {{- range printf `fleet:kubeleak_alert:examples{%s}` $s | query | sortByLabel "node" }} {{ .Labels.node }}{{ end }}
      runbook_url: http://localhost:9847/runbooks/KubeleakMemoryGrowthWeek?component=kubelet

# The alerts about containers, with their conditions. A workload's pods give one alert.
- name: kubeleak-containers
  interval: 1m
  rules:
  - record: container:kubeleak_finding:days_since_kill
    expr: |-
      (time() - (max by (cluster, namespace, workload, container, cause, node, pod) (kubeleak_finding_last_kill_timestamp_seconds{container!=""})
      or max by (cluster, namespace, workload, container, cause, node, pod) (last_over_time(kubeleak_finding_last_kill_timestamp_seconds{container!=""}[1d])))) / 86400
      and on (cluster, namespace, workload, container, cause, node, pod) kubeleak_finding{container!=""}
  - record: container:kubeleak_finding:days_left
    expr: |-
      max by (cluster, namespace, workload, container, cause, node, pod) (kubeleak_finding_urgent{container!=""}) * 0
      or clamp_min((max by (cluster, namespace, workload, container, cause, node, pod) (kubeleak_finding_exhaustion_timestamp_seconds{container!=""})
      or max by (cluster, namespace, workload, container, cause, node, pod) (last_over_time(kubeleak_finding_exhaustion_timestamp_seconds{container!=""}[1d]))) - time(), 0) / 86400
      and on (cluster, namespace, workload, container, cause, node, pod) kubeleak_finding{container!=""}
  - record: container:kubeleak_finding:mib_an_hour
    expr: |-
      (max by (cluster, namespace, workload, container, cause, node, pod) (kubeleak_finding_growth_bytes_per_second{container!=""})
      or max by (cluster, namespace, workload, container, cause, node, pod) (last_over_time(kubeleak_finding_growth_bytes_per_second{container!=""}[1d]))) * 3600 / 1048576
      and on (cluster, namespace, workload, container, cause, node, pod) kubeleak_finding{container!=""}
      or max by (cluster, namespace, workload, container, cause, node, pod) (kubeleak_finding{container!=""}) * Inf
  - record: container:kubeleak_finding:urgency
    expr: |-
      max by (cluster, namespace, workload, container, node) (
        (container:kubeleak_finding:days_since_kill{cause!~"oom-spike|oom-kill"} < 7) * 0 + Inf
        or 7 / container:kubeleak_finding:days_left{cause!~"oom-spike|oom-kill"}
        or container:kubeleak_finding:mib_an_hour{cause!~"oom-spike|oom-kill"} / 5
      )
  - record: subject:kubeleak_alert:due
    expr: |-
      count by (cluster, namespace, workload, container, cause) (container:kubeleak_finding:held{cause="container-leak"} and on (cluster, namespace, workload, container, node) container:kubeleak_finding:urgency >= 1)
      or on (cluster, namespace, workload, container, cause) subject:kubeleak_alert:due{alertname="KubeleakContainerLeak"}
        and on (cluster, namespace, workload, container, cause) (container:kubeleak_finding:held{cause="container-leak"} unless on (cluster, namespace, workload, container, node) container:kubeleak_finding:urgency < 0.5)
    labels: {alertname: KubeleakContainerLeak, cause: container-leak}
  - record: subject:kubeleak_alert:due
    expr: count by (cluster, namespace, workload, container, cause) (container:kubeleak_finding:held{cause="oom-spike"})
    labels: {alertname: KubeleakOomSpike, cause: oom-spike}
  - record: subject:kubeleak_alert:due
    expr: count by (cluster, namespace, workload, container, cause) (container:kubeleak_finding:held{cause="oom-kill"})
    labels: {alertname: KubeleakOomKill, cause: oom-kill}
  - alert: KubeleakContainerLeak
    expr: subject:kubeleak_alert:due{alertname="KubeleakContainerLeak"}
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: A container grows towards its memory limit.
      description: |-
        Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.workload }} leaks memory, so a higher limit only delays its OOM kill.
        {{- $s := printf "cluster=%q,namespace=%q,workload=%q,container=%q" (index $labels "cluster") $labels.namespace $labels.workload $labels.container }}
        {{- range printf `topk(1, kubeleak_finding_growth_bytes_per_second{%[1]s} * 3600 > 0)` $s | query }} Memory grows by {{ .Value | humanize1024 }}B an hour.{{ end }}
        {{- range printf `topk(1, round(min(kubeleak_finding_exhaustion_timestamp_seconds{%[1]s}) - time(), 60) > 0)` $s | query }} Memory runs out in about {{ .Value | humanizeDuration }}.{{ end }}
      finding_url: http://localhost:9847/finding?namespace={{ $labels.namespace }}&workload={{ $labels.workload }}&container={{ $labels.container }}
      runbook_url: http://localhost:9847/runbooks/KubeleakContainerLeak?namespace={{ $labels.namespace }}&workload={{ $labels.workload }}&container={{ $labels.container }}
  - alert: KubeleakOomSpike
    expr: subject:kubeleak_alert:due{alertname="KubeleakOomSpike"}
    for: 1m
    labels: {severity: warning}
    annotations:
      summary: A container was OOM-killed by a short peak.
      description: |-
        Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.workload }} was OOM-killed by a short peak.
        {{- $s := printf "cluster=%q,namespace=%q,workload=%q,container=%q" (index $labels "cluster") $labels.namespace $labels.workload $labels.container }}
        {{- range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $s | query }} That is inferred from {{ .Labels.culprit }}.{{ end }}
        {{- range printf `topk(1, kubeleak_finding_suggested_limit_bytes{%[1]s})` $s | query }} Try a limit of {{ .Value | humanize1024 }}.{{ end }}
      finding_url: http://localhost:9847/finding?namespace={{ $labels.namespace }}&workload={{ $labels.workload }}&container={{ $labels.container }}
      runbook_url: http://localhost:9847/runbooks/KubeleakOomSpike?namespace={{ $labels.namespace }}&workload={{ $labels.workload }}&container={{ $labels.container }}
  - alert: KubeleakOomKill
    expr: subject:kubeleak_alert:due{alertname="KubeleakOomKill"}
    for: 1m
    labels: {severity: warning}
    annotations:
      summary: A container ran out of memory, by a leak or by a peak.
      description: |-
        Container {{ $labels.container }} of {{ $labels.namespace }}/{{ $labels.workload }} ran out of memory, and what was seen does not say whether by a leak or by a short peak.
        {{- $s := printf "cluster=%q,namespace=%q,workload=%q,container=%q" (index $labels "cluster") $labels.namespace $labels.workload $labels.container }}
        {{- range printf `topk(1, kubeleak_finding_info{%[1]s, culprit!=""})` $s | query }} Look first at {{ .Labels.culprit }}.{{ end }}
      finding_url: http://localhost:9847/finding?namespace={{ $labels.namespace }}&workload={{ $labels.workload }}&container={{ $labels.container }}
      runbook_url: http://localhost:9847/runbooks/KubeleakOomKill?namespace={{ $labels.namespace }}&workload={{ $labels.workload }}&container={{ $labels.container }}

# The alerts about kubeleak itself.
- name: kubeleak-self
  interval: 1m
  rules:
  - record: subject:kubeleak_alert:due
    expr: max by (cluster, source) (max_over_time(kubeleak_source_up{source=~"nodes|pods|namespaces"}[5m])) == 0
    labels: {alertname: KubeleakWatchFailing}
  - record: subject:kubeleak_alert:due
    expr: |-
      present_over_time(cluster:kubeleak_shards:complete[1d]) unless cluster:kubeleak_shards:complete
      or absent_over_time(cluster:kubeleak_shards:complete[1d])
    labels: {alertname: KubeleakAbsent}
  - alert: KubeleakWatchFailing
    expr: subject:kubeleak_alert:due{alertname="KubeleakWatchFailing"}
    for: 30m
    labels: {severity: warning}
    annotations:
      summary: kubeleak cannot watch nodes or pods.
      description: kubeleak cannot list or watch {{ $labels.source }}.
      runbook: "Grant `list` and `watch` on nodes and pods, and with `ownerLabels` on namespaces, and let the pod reach the API server. kubeleak recovers by itself. Commands: runbooks/KubeleakWatchFailing.md of `kubeleak generate`."
      runbook_url: http://localhost:9847/runbooks/KubeleakWatchFailing
  - alert: KubeleakAbsent
    expr: subject:kubeleak_alert:due{alertname="KubeleakAbsent"}
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: Prometheus does not scrape kubeleak.
      description: kubeleak is missing from Prometheus, or one of its shards is. New leaks go unseen, and open alerts cannot resolve.
      runbook: "Give the ServiceMonitor the missing label; kube-prometheus-stack wants `release`. Check that `alerting.selectors.kubeleak` matches the series, and that no NetworkPolicy keeps Prometheus out. If you do not run the exporter, load only the rules-only file. Commands: runbooks/KubeleakAbsent.md of `kubeleak generate`."
      runbook_url: http://localhost:9847/runbooks/KubeleakAbsent
