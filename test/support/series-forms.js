// One container's memory over time, written in each form that `check` reads it in.
import { HEADER_LINE, recordingLine } from '#src/formats/recording/write.js';

export const CART = { node: 'worker-1', namespace: 'shop', pod: 'cart-0', container: 'api' };

const labelsOf = (labels) => Object.entries(labels).map(([name, value]) => `${name}="${value}"`);

/** `points` are [seconds since 1970, bytes]. */
export function asCsv(points, header = `container_memory_rss{${labelsOf(CART)}}`) {
  const rows = points.map(([time, bytes]) => `${time},${bytes}\n`);
  return `Time,"${header.replaceAll('"', '""')}"\n${rows.join('')}`;
}

export function asRangeReply(points) {
  const values = points.map(([time, bytes]) => [time, String(bytes)]);
  const result = [{ metric: { __name__: 'container_memory_rss', ...CART }, values }];
  return JSON.stringify({ status: 'success', data: { resultType: 'matrix', result } });
}

export const recordingOf = (polls) =>
  HEADER_LINE +
  polls.map((poll) => recordingLine({ kind: 'poll', seconds: 0.1, status: 200, ...poll })).join('');

export function asRecording(points) {
  const { node, namespace, pod, container } = CART;
  return recordingOf(
    points.map(([time, rssBytes]) => {
      const containers = [
        { name: container, time, startTime: points[0][0], rssBytes, workingSetBytes: rssBytes },
      ];
      const summary = { nodeName: node, system: [], pods: [{ namespace, name: pod, uid: 'a', containers }] };
      return { time, node, component: 'kubelet', path: '/stats/summary', summary };
    }),
  );
}
