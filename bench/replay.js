// `kubeleak check` on a simulated recording of one healthy node, with whole bodies, polled every minute.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { columns } from '#src/text/layout.js';
import { leakyPage } from './leaky-page.js';
import { FIGURES, figuresOf, KUBELEAK, race, withScratchFolder, writePieces } from './timed.js';

const START = Date.parse('2026-01-05T00:00:00Z');
const PODS = 30;

function summaryAt(time) {
  const container = (name, bytes) => ({
    name,
    startTime: '2026-01-01T00:00:00Z',
    cpu: { time, usageNanoCores: 1_250_000, usageCoreNanoSeconds: 912_000_000_000 },
    memory: { time, availableBytes: 2 * bytes, usageBytes: bytes, workingSetBytes: bytes, rssBytes: bytes },
  });
  const pods = Array.from({ length: PODS }, (_, index) => ({
    podRef: { namespace: 'shop', name: `web-${index}`, uid: `uid-${index}` },
    containers: [container('app', 5e7)],
  }));
  const systemContainers = [container('kubelet', 9e7), container('runtime', 6e7)];
  return JSON.stringify({
    node: { nodeName: 'worker-1', memory: { availableBytes: 4e9 }, systemContainers },
    pods,
  });
}

function* recording(days) {
  const page = [...leakyPage(0)].join('');
  yield '{"kubeleak": "recording", "version": 1}\n';
  for (let minute = 0; minute < 1440 * days; minute++) {
    const time = new Date(START + 60_000 * minute).toISOString();
    const poll = { time, component: 'kubelet', node: 'worker-1', seconds: 0.1, status: 200 };
    yield `${JSON.stringify({ ...poll, path: '/metrics', body: page })}\n`;
    yield `${JSON.stringify({ ...poll, path: '/stats/summary', body: summaryAt(time) })}\n`;
  }
}

function replay(days, runs, folder) {
  const file = writePieces(join(folder, 'recording.jsonl'), recording(days));
  const [result] = race([{ command: [...KUBELEAK, 'check', file], expect: /^No finding/ }], runs, folder);
  return { ...result, days, megabytes: statSync(file).size / 1e6 };
}

export default async function benchmarkReplay() {
  const results = withScratchFolder((folder) => [replay(1, 3, folder), replay(10, 1, folder)]);
  const rows = results.map((each) => [
    String(each.days),
    each.megabytes.toFixed(0),
    ...figuresOf(each),
    `${(each.wall / results[0].wall).toFixed(1)}x`,
  ]);
  console.log(`\nReplay of one node with ${PODS} pods: a 100 KB page and a summary every 60 s`);
  console.log(
    columns([['DAYS', 'MB', ...FIGURES, 'WALL / ONE DAY'], ...rows], [0, 1, 2, 3, 4, 5]).join('\n'),
  );
}
