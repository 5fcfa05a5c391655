// Outcomes of `check` for the writers of reports: written out by a test, or judged from a table.
import { DAY, HOUR, MiB } from '#src/model/units.js';
import { finding, HOSTILE_NAMES, NOW } from './status-server.js';

/** A week by the hour, from 100 MiB, with some jitter. */
export function week(mibADay) {
  return Array.from({ length: 169 }, (_, hour) => [
    NOW - 7 * DAY + hour * HOUR,
    Math.round((100 + (mibADay * hour) / 24 + ((hour * 7) % 5) / 4) * MiB),
  ]);
}

export const container = (workload) => ({
  node: 'worker-1',
  namespace: 'shop',
  workload,
  pod: `${workload}-7c9d5b6f84-mnq24`,
  container: 'api',
});

export const judged = (subject) => ({
  subject,
  from: NOW - 7 * DAY,
  to: NOW,
  smallestVisibleBytesPerSecond: (3 * MiB) / DAY,
});

export const leak = (subject, more) =>
  finding('container-leak', subject, {
    bytesPerSecond: (40 * MiB) / DAY,
    exhaustion: NOW + 3 * DAY,
    ...more,
  });

export function outcomeOf({ findings = [], unknown = [], growing, judged, ...more } = {}) {
  return {
    report: { time: NOW, findings, unknown, growing, judged },
    sources: ['a test'],
    unread: [],
    readAs: [],
    goroutineDumps: [],
    history: { chart: () => ({ points: week(40), ceiling: 512 * MiB, isLimit: true }), profiles: () => [] },
    ...more,
  };
}

export const MARKUP = [
  ...HOSTILE_NAMES,
  '</style></title></summary></details><h1>x</h1>',
  ']]>&amp;\uffff\u0000',
  '| [a](http://127.0.0.1/) ![b](c) **d**',
  '`` <img src=x> ` ``` <b>',
];

/** Markup of every output format, in each place that holds text from elsewhere. */
export function outcomeOfMarkup() {
  const each = (make) => MARKUP.map(make);
  return outcomeOf({
    findings: each((name) =>
      leak(
        { series: name },
        { storedWords: { summary: `${name} \`${name}\``, evidence: {} }, labels: { team: name } },
      ),
    ),
    unknown: each((name) => ({
      cause: name,
      subject: { series: `u ${name}` },
      reason: 'stale',
      detail: name,
    })),
    growing: each((name) => ({
      subject: { series: `g ${name}` },
      bytesPerSecond: 1,
      seconds: DAY,
      memoryBytes: MiB,
    })),
    judged: each((name) => judged({ series: `j ${name}` })),
    sources: MARKUP,
    unread: each((name) => ({ name, detail: name })),
    readAs: each((name) => ({ name, detail: name })),
  });
}

/** A table as `check` reads it, with a column for each name. */
export function weekAsCsv(mibADayByName) {
  const columns = Object.values(mibADayByName).map(week);
  const rows = columns[0].map(([time], at) => [
    new Date(time * 1000).toISOString(),
    ...columns.map((points) => points[at][1]),
  ]);
  return [['time', ...Object.keys(mibADayByName)], ...rows].map((row) => `${row.join()}\n`).join('');
}
