import t from '#tap';
import { app, inStatus, nodeWith } from '../../support/dying-containers.js';
import { causesOf, GiB, HOUR, MiB, MINUTE, near, START } from '../../support/story.js';

t.test('a heap that does not fit its limit is named, whatever the cause', async (t) => {
  const fitOf = (heapLimit, more = { spikes: [HOUR] }) => {
    const [finding] = nodeWith(
      { ...app, ...more },
      { change: inStatus(() => ({ setup: { heapLimit } })) },
    ).until(62 * MINUTE);
    return [
      finding.cause,
      /set `(.*)`/.exec(finding.advice.map(({ text }) => text).join('\n'))?.[1],
      finding.suggestedLimitBytes / MiB,
    ];
  };
  t.strictSame(fitOf({ setting: '-Xmx', bytes: 3 * GiB }), ['oom-spike', '-Xmx384m', 4096]);
  t.strictSame(fitOf({ setting: '-Xmx', bytes: 300 * MiB }), ['oom-spike', undefined, 1024]);
  t.strictSame(fitOf({ setting: 'MaxRAMPercentage', percent: 100 }), [
    'oom-spike',
    '-XX:MaxRAMPercentage=75.0',
    1024,
  ]);
  t.strictSame(fitOf({ setting: 'GOMEMLIMIT', bytes: 480 * MiB }), ['oom-spike', undefined, 1024]);
  t.strictSame(fitOf({ setting: 'GOMEMLIMIT', bytes: GiB }), ['oom-spike', 'GOMEMLIMIT=460MiB', 1152]);
  const climbing = { leak: { at: 0, bytesPerHour: 450 * MiB } };
  t.strictSame(fitOf({ setting: '--max-old-space-size', bytes: GiB }, climbing).slice(0, 2), [
    'container-leak',
    '--max-old-space-size=384',
  ]);
});

t.test("under a pod's limit, a container's room is what the others leave", async (t) => {
  const change = (snapshot) => {
    const [pod] = snapshot.summary?.pods ?? [];
    if (pod?.containers[0])
      pod.containers.push({
        ...pod.containers[0],
        name: 'cache',
        rssBytes: 200 * MiB,
        workingSetBytes: 200 * MiB,
      });
    return inStatus(() => ({ setup: { sharesLimit: true, podLimitBytes: 512 * MiB } }))(snapshot);
  };
  const findings = nodeWith({ ...app, leak: { at: 0, bytesPerHour: 70 * MiB } }, { change }).until(
    2.7 * HOUR,
  );
  t.strictSame(causesOf(findings), ['container-leak']);
  near(t, findings[0].exhaustion - START, (212 / 70) * HOUR, 0.08, 'the time of the kill');
  const full = nodeWith({ ...app, baseBytes: 290 * MiB, spikes: [2 * HOUR] }, { change });
  t.strictSame(causesOf(full.until(2.1 * HOUR)), ['oom-kill'], 'and either may have filled it');
});
