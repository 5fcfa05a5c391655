// The worked example of docs/detection.md: a made-up container, judged and worded by the product.
import { defaultSettings } from '#src/config/load.js';
import { DAY, GiB, MiB, MINUTE } from '#src/model/units.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { basisSentence } from '#src/report/basis.js';
import { NO_RESTARTS } from '#src/trend/runs.js';
import { UNEVEN } from '#src/trend/shape.js';
import { windowOf } from '#src/trend/window.js';

const START = Date.parse('2026-03-02T00:00:00Z') / 1000;
const [DAYS, STEP] = [9, 20 * MINUTE];
/** The day of each burst, and the MiB that it leaves behind. */
const BURSTS = [
  [3.4, 90],
  [4.3, 60],
  [4.7, 110],
  [5.9, 130],
  [6.6, 70],
  [7.2, 120],
  [8.4, 90],
];

function mibOn(day) {
  const traffic = 45 * (1 - Math.cos(2 * Math.PI * day));
  const garbage = 25 * ((day * 31) % 1);
  return BURSTS.reduce((sum, [at, mib]) => sum + (day >= at ? mib : 0), 700 + traffic + garbage);
}

function judge() {
  const monitor = createMonitor(defaultSettings());
  const id = { subject: { series: 'api', container: 'api' }, shows: 'container' };
  for (let time = START; time <= START + DAYS * DAY; time += STEP) {
    const memory = { rssBytes: MiB * mibOn((time - START) / DAY), limitBytes: 2 * GiB };
    monitor.ingest({ kind: 'series', time, id, memory });
    const open = [...monitor.state.statuses.values()][0]?.byCause.get('container-leak')?.open;
    if (!open) continue;
    const [{ containers }] = monitor.state.cluster.pods.values();
    return {
      ...open.finding,
      window: windowOf(containers[0].life.memory, open.followUp.growth.from, NO_RESTARTS, UNEVEN),
    };
  }
  throw new Error('The example of docs/detection.md is no longer found.');
}

export function detectionPicture() {
  const { since, basis, window } = judge();
  const x = (time) => (70 + (720 * (time - START)) / (DAYS * DAY)).toFixed(1);
  const y = (mib) => (250 - (mib - 600) / 4).toFixed(1);
  const points = Array.from({ length: (DAYS * DAY) / STEP + 1 }, (_, index) => index * STEP).map(
    (age) => `${x(START + age)},${y(mibOn(age / DAY))}`,
  );
  const from = window.runs.times[0];
  const edge = (part) => x(from + ((since - from) * part) / UNEVEN.parts);
  const text = (left, top, words, anchor = 'start') =>
    `<text x="${left}" y="${top}" text-anchor="${anchor}">${words}</text>`;
  const lines = [
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 820 335" font-family="sans-serif" font-size="13">',
    '<rect width="820" height="335" fill="#fff"/>',
    `<path d="M${x(from)} 25H${x(since)}V250H${x(from)}Z" fill="#fdf0e3"/>`,
    '<path d="M70 25V250H790" fill="none" stroke="#888"/>',
    ...[600, 1000, 1400].map((mib) => text(64, y(mib - 16), `${mib} MiB`, 'end')),
    ...[0, 3, 6, 9].map((day) => text(x(START + day * DAY), 268, `day ${day}`, 'middle')),
    `<polyline points="${points.join(' ')}" fill="none" stroke="#2b6cb0"/>`,
    ...window.floors.map(
      (floor, part) =>
        `<path d="M${edge(part)} ${y(floor / MiB)}H${edge(part + 1)}" stroke="#c05621" stroke-width="3"/>`,
    ),
    text(Number(x(from)) + 6, 42, 'The window, and its floors'),
    text(x(since), 18, 'Found', 'middle'),
    ...basisSentence(basis)
      .split(/(?<=;) /)
      .map((line, index) => text(70, 298 + 18 * index, line)),
    '</svg>',
  ];
  return [['docs/detection.svg', `${lines.join('\n')}\n`]];
}
