// The fixture was written by release 0.2 at the end of the simulated hours of `observe`, with the demo's profiles.
// Its ended findings are those of the same cluster with every node deleted. Beside it is what 0.2 reported of both.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import t from '#tap';
import { defaultSettings } from '#src/config/load.js';
import { openStateDir } from '#src/history/checkpoint/state-dir.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { reportToJson } from '#src/report/json.js';
import { findingLink } from '#src/serve/page/links.js';
import { ALL_FOUND, observe } from '../../support/every-cause.js';
import { recordingLog } from '../../support/feed.js';
import { manualClock } from '../../support/manual-clock.js';
import { scratchFolder } from '../../support/programs.js';
import { startServer } from '../../support/status-server.js';
import { HOUR, MiB, MINUTE, START } from '../../support/story.js';

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const reported = JSON.parse(fixture('version-2.findings.json'));
const byName = (findings) =>
  Object.fromEntries(findings.map((finding) => [`${finding.cause} ${finding.subject.node}`, finding]));

const dir = scratchFolder();
writeFileSync(join(dir, 'history.checkpoint'), gunzipSync(fixture('version-2.checkpoint.gz')));
const stateDir = openStateDir(dir, 'a', manualClock(ALL_FOUND), recordingLog());
const monitor = createMonitor({ ...defaultSettings(), state: await stateDir.restore() });
monitor.restartInput();
monitor.advance(ALL_FOUND);
const asJson = (findings) => reportToJson({ ...monitor.report(), findings }).findings;

t.test('its history is there', async (t) => {
  const { cluster, shortages } = monitor.state;
  const { targets, pods, workloads, profiles } = cluster;
  t.strictSame(
    [targets, pods, workloads, shortages, profiles].map(({ size }) => size),
    [15, 49, 4, 1, 1],
  );
  const kubelet = { node: 'worker-7', component: 'kubelet' };
  const { subject: container } = reported.open.find(({ cause }) => cause === 'container-leak');
  const { points } = monitor.chart(kubelet, 'residentBytes');
  t.ok(
    points[0][0] - START < 120 && points.at(-1)[1] - points[0][1] > 200 * MiB,
    'all 10 hours of a kubelet',
  );
  const { signal } = monitor.report().findings.find(({ cause }) => cause === 'container-leak');
  t.ok(monitor.chart(container, signal).points.length > 10, 'and the memory of a container');
  t.match(monitor.profiles(kubelet, START), [{ kind: 'heap', isGrowth: true }], 'and a pair of profiles');
});

t.test('open and ended findings of every cause keep the dates and evidence that 0.2 reported', async (t) => {
  t.has(byName(asJson(monitor.report().findings)), byName(reported.open));
  t.has(byName(asJson(monitor.ended())), byName(reported.ended));
});

t.test('every finding can be worded and shown', async (t) => {
  const findings = [...monitor.report().findings, ...monitor.ended()];
  t.notMatch(JSON.stringify(asJson(findings)), /undefined|NaN/);
  const { url } = await startServer(t, monitor);
  const links = new Set(findings.map(({ cause, subject }) => findingLink(cause, subject)));
  for (const link of ['', 'metrics', 'node?name=worker-7', ...links]) {
    const answer = await fetch(`${url}/${link}`);
    t.strictSame(
      [answer.status, /.{0,80}\b(undefined|NaN)\b/.exec(await answer.text())?.[0]],
      [200, undefined],
      link,
    );
  }
});

t.test('it goes on being judged, and is saved and opened again in the new format', async (t) => {
  for (const observation of observe(HOUR)) if (observation.time > ALL_FOUND) monitor.ingest(observation);
  const open = byName(monitor.report().findings);
  const leaks = Object.entries(byName(reported.open)).filter(([name]) => !/^(oom-|node-pressure)/.test(name));
  for (const [name, { since }] of leaks) {
    t.equal(Math.floor(open[name]?.since), Date.parse(since) / 1000, `${name} is the same finding`);
    t.ok(open[name]?.seenAt > ALL_FOUND + 30 * MINUTE, `${name} was judged again`);
  }
  await stateDir.keep(monitor.state)();
  t.same((await stateDir.restore()).statuses, monitor.state.statuses);
});
