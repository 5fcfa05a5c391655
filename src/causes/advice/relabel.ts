import { escapeRegex } from '../../text/escape.js';

/** What the alerts of kubernetes-mixin, the etcd and CoreDNS mixins, and the usual request SLOs are computed from. */
const NEEDED_BY_ALERTS = new RegExp(
  `^(?:${[
    'apiserver_request_(?:total|terminations_total|(?:sli_|slo_)?duration_seconds)',
    'apiserver_client_certificate_expiration_seconds',
    'aggregator_unavailable_apiservice(?:_total)?',
    'rest_client_requests_total',
    'kubelet_(?:pleg_relist|pod_worker)_duration_seconds',
    'kubelet_volume_stats_\\w+',
    'container_cpu_(?:usage_seconds|cfs_periods|cfs_throttled_periods)_total',
    'container_memory_working_set_bytes',
    'etcd_(?:server|disk|network_peer)_\\w+',
    'grpc_server_(?:handled_total|handling_seconds)',
    'coredns_dns_(?:requests_total|responses_total|request_duration_seconds)',
    'http_(?:requests_total|(?:server_)?request_duration_seconds|server_requests_seconds)',
  ].join('|')})$`,
);

export function isNeededByAlerts(family: string): boolean {
  return NEEDED_BY_ALERTS.test(family.replace(/_(?:bucket|sum|count)$/, ''));
}

/** Drops at scrape time the families that no common alert needs. Dropping only the label would make their series collide. */
export function relabelRule(families: string[]): string {
  const dropped = families.filter((family) => !isNeededByAlerts(family));
  const regex = `(${dropped.toSorted().map(escapeRegex).join('|')})(_bucket|_sum|_count)?`;
  // A JSON string is a YAML string, whatever is in it.
  return `- source_labels: [__name__]\n  regex: ${JSON.stringify(regex)}\n  action: drop`;
}
