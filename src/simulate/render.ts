import type { Vitals } from '../model/census.js';
import type { ContainerMemory, Summary } from '../model/summary.js';
import { formatTime } from '../text/format.js';
import { BOUNDS, labelValue, QUANTILES, type SimulatedFamily } from './page-families.js';
import type { ProcessState } from './process.js';

/** The page that a process of this version would serve, under that version's metric names. */
export function renderPage({ vitals, families }: ProcessState): string {
  return renderVitals(vitals) + families.map(renderFamily).join('');
}

function header(name: string, type: string): string {
  return `# HELP ${name} Simulated.\n# TYPE ${name} ${type}\n`;
}

function renderVitals(vitals: Vitals): string {
  const minor = Number(vitals.version?.split('.')[1]);
  const gauge = (name: string, value: number | undefined, labels = ''): string =>
    value === undefined ? '' : `${header(name, 'gauge')}${name}${labels} ${value}\n`;
  const inflight = 'kubelet_http_inflight_requests';
  return [
    gauge('go_gc_heap_live_bytes', minor >= 29 ? vitals.heapBytes : undefined),
    gauge('go_goroutines', vitals.goroutines),
    gauge('go_memstats_next_gc_bytes', vitals.heapBytes && 2 * vitals.heapBytes),
    gauge('go_threads', vitals.threads),
    vitals.inflight ? header(inflight, 'gauge') : '',
    ...(vitals.inflight ?? []).map(
      ([path, count]) =>
        `${inflight}{long_running="false",method="GET",path="${path}",server_type="readwrite"} ${count}\n`,
    ),
    gauge(minor >= 19 ? 'kubelet_running_pods' : 'kubelet_running_pod_count', vitals.runningPods),
    gauge(
      'kubernetes_build_info',
      vitals.version === undefined ? undefined : 1,
      `{${minor >= 19 ? 'git_version' : 'gitVersion'}="${vitals.version ?? ''}"}`,
    ),
    gauge(
      'leader_election_master_status',
      vitals.leader === undefined ? undefined : Number(vitals.leader),
      '{name="kube-controller-manager"}',
    ),
    gauge('process_max_fds', vitals.maxFds),
    gauge('process_open_fds', vitals.openFds),
    gauge('process_resident_memory_bytes', vitals.residentBytes),
    gauge('process_start_time_seconds', vitals.startTime),
  ].join('');
}

function renderFamily(family: SimulatedFamily): string {
  const { name, type, label, values } = family;
  let text = values > 0 ? header(name, type) : '';
  for (let index = 0; index < values; index++) {
    const pair = `${label}="${labelValue(family, index)}"`;
    if (type === 'summary')
      text += QUANTILES.map((quantile) => `${name}{${pair},quantile="${quantile}"} NaN\n`).join('');
    if (type === 'histogram')
      text += BOUNDS.map((bound) => `${name}_bucket{${pair},le="${bound}"} 12\n`).join('');
    text +=
      type === 'summary' || type === 'histogram'
        ? `${name}_sum{${pair}} 0.04\n${name}_count{${pair}} 12\n`
        : `${name}{${pair}} 12\n`;
  }
  return text;
}

/** `/stats/summary?only_cpu_and_memory=true`, with the fields that kubeleak skips, since they cost time to parse. */
export function renderSummary({ nodeName, availableBytes, node, system, pods }: Summary): string {
  const { startTime, ...memory } = node ?? {};
  return JSON.stringify({
    node: {
      nodeName,
      startTime: startTime && formatTime(startTime),
      systemContainers: system.map(renderCgroup),
      memory: { availableBytes, ...memory },
    },
    pods: pods.map(({ namespace, name, uid, containers }) => ({
      ...(containers[0] && renderCgroup(containers[0])),
      name: undefined,
      podRef: { name, namespace, uid },
      containers: containers.map(renderCgroup),
    })),
  });
}

function renderCgroup({
  name,
  time,
  startTime,
  workingSetBytes = 0,
  rssBytes,
  limitBytes,
}: ContainerMemory): object {
  const sampled = time === undefined ? undefined : formatTime(time);
  const availableBytes = limitBytes === undefined ? undefined : limitBytes - workingSetBytes;
  return {
    name,
    startTime: startTime === undefined ? undefined : formatTime(startTime),
    cpu: { time: sampled, usageNanoCores: 1_204_551, usageCoreNanoSeconds: 48_220_915_000 },
    memory: {
      time: sampled,
      availableBytes,
      usageBytes: workingSetBytes,
      workingSetBytes,
      rssBytes,
      pageFaults: 20_411,
      majorPageFaults: 33,
    },
  };
}
