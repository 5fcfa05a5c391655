// A simulated cluster as kube-prometheus-stack would have stored it, in OpenMetrics for promtool.
import { renderPage } from '#src/simulate/render.js';
import { createSimulation } from '#src/simulate/simulation.js';

const STEP = 60;
const braces = (labels) =>
  Object.entries(labels).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${JSON.stringify(value)}`,
  );

/** `relabel` may change a target's labels, or return nothing to drop the target. Lines come without `# EOF`. */
export function* storedSeries(scenario, seconds, relabel = (labels) => labels) {
  const simulation = createSimulation({ ...scenario, interval: STEP });
  const pods = new Map();
  for (let elapsed = 0; elapsed < seconds; elapsed += STEP) {
    const lines = [];
    const scrape = (labels) => {
      const target = relabel(labels);
      const suffix = ` ${simulation.start + elapsed}\n`;
      const own = target && braces(target).join();
      return {
        add: (name, value, more = {}) =>
          target && lines.push(`${name}{${[own, ...braces(more)]}} ${value}${suffix}`),
        addLine: (line) =>
          target &&
          lines.push(line.replace(/\{| /, (mark) => (mark === '{' ? `{${own},` : `{${own}} `)) + suffix),
      };
    };
    for (const { type, pod } of simulation.podEvents(elapsed)) {
      const restarts = (pods.get(pod.uid)?.restarts ?? 0) + Number(type === 'MODIFIED');
      if (type === 'DELETED') pods.delete(pod.uid);
      else pods.set(pod.uid, { ...pod, restarts });
    }
    for (const target of simulation.targets) {
      const { node, component } = target;
      const kubelet = { job: 'kubelet', instance: `${node}:10250`, node };
      const labels =
        component === 'kubelet'
          ? { ...kubelet, metrics_path: '/metrics' }
          : { job: 'kube-controller-manager', instance: node };
      const answer = target.answer('/metrics', elapsed);
      storePage(scrape(labels), answer);
      if (component === 'kubelet') {
        storeCadvisor(
          scrape({ ...kubelet, metrics_path: '/metrics/cadvisor' }),
          answer,
          target.pods,
          elapsed,
        );
      }
    }
    const stateMetrics = scrape({ job: 'kube-state-metrics', instance: 'kube-state-metrics:8080' });
    for (const pod of pods.values()) storePod(stateMetrics, pod);
    yield lines.join('');
  }
}

function storePage({ add, addLine }, answer) {
  if (answer.kind === 'gap') return;
  const lines = answer.state ? renderPage(answer.state).match(/^[^#\n].*/gm) : [];
  lines.forEach(addLine);
  add('up', Number(lines.length > 0));
  add('scrape_samples_scraped', lines.length);
  add('scrape_duration_seconds', answer.seconds ?? (answer.kind === 'down' ? 0.001 : 10));
}

function storeCadvisor({ add }, answer, pods, elapsed) {
  if (answer.kind === 'gap') return;
  const alive = !['down', 'cut-off'].includes(answer.kind);
  add('up', Number(alive));
  for (const memory of alive ? pods.flatMap((pod) => pod.memory(elapsed) ?? []) : []) {
    for (const { name, rssBytes, workingSetBytes, startTime } of memory.containers) {
      const labels = {
        namespace: memory.namespace,
        pod: memory.name,
        container: name,
        id: `/kubepods/${memory.uid}/${startTime}`,
      };
      add('container_memory_rss', rssBytes, labels);
      add('container_memory_working_set_bytes', workingSetBytes, labels);
      add('container_start_time_seconds', startTime, labels);
    }
  }
}

function storePod({ add }, { namespace, name, uid, node, owner, ownTolerations, containers, restarts }) {
  const pod = { namespace, pod: name, uid };
  add('kube_pod_info', 1, { ...pod, node, created_by_kind: owner?.kind, created_by_name: owner?.name });
  if (ownTolerations) add('kube_pod_tolerations', 1, { ...pod, key: 'dedicated' });
  for (const { name: container, image, limitBytes, kills } of containers) {
    const labels = { ...pod, container };
    add('kube_pod_container_info', 1, { ...labels, image_spec: image });
    if (limitBytes) add('kube_pod_container_resource_limits', limitBytes, { ...labels, resource: 'memory' });
    add('kube_pod_container_status_restarts_total', restarts, labels);
    if (kills.length === 0) continue;
    add('kube_pod_container_status_last_terminated_reason', 1, { ...labels, reason: 'OOMKilled' });
    add('kube_pod_container_status_last_terminated_timestamp', kills[0].finishedAt, labels);
  }
}
