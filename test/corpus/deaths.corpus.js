import t from '#tap';
import { wordFinding } from '#src/report/finding.js';
import { checkPaths } from '../support/check.js';
import { dataPath } from '../support/programs.js';

async function causesIn(...path) {
  const { report, unread } = await checkPaths([dataPath(...path)]);
  return [...report.findings.map(({ cause }) => cause).sort(), ...unread];
}

t.test('each made-up death gets its cause', async (t) => {
  const cases = {
    // Nothing that is watched explains what its node lost.
    'node-ran-out.jsonl.gz': ['node-leak', 'node-pressure'],
    'tmpfs-fills.jsonl.gz': ['container-leak'],
    'pod-level-limit.jsonl.gz': ['oom-spike'],
    'three-deaths.json': ['node-pressure', 'oom-kill', 'oom-kill'],
    'memory-stat.txt': ['container-leak'],
    'describe-pod.txt': ['oom-kill'],
    'kernel-cgroup-kill.log': ['oom-kill'],
  };
  for (const [file, causes] of Object.entries(cases))
    t.strictSame(await causesIn('cases', file), causes, file);
});

t.test('what cannot be read is named', async (t) => {
  await t.rejects(causesIn('cases', 'pprof-top.txt'), /"pprof -top"/);
});

t.test('real lists of healthy pods raise nothing', async (t) => {
  for (const file of ['pods-1.35.yaml', 'pods-kube-system-1.23.json'])
    t.strictSame(await causesIn('public', 'api', file), [], file);
});

/** Each finding as its cause, the container or node, and how many deaths it counts. */
async function deathsIn(...path) {
  const { report, unread } = await checkPaths([dataPath(...path)]);
  const deaths = report.findings.map(({ cause, subject, facts }) =>
    [cause, subject.container ?? subject.node, facts.victimCount ?? facts.killsInLog ?? 1]
      .filter(Boolean)
      .join(' '),
  );
  return [...deaths.sort(), ...unread];
}

const findingIn = async (...path) => {
  const { findings, time } = (await checkPaths([dataPath(...path)])).report;
  return { ...findings[0], ...wordFinding(findings[0], time), count: findings.length };
};

t.test('no death in a file is lost, and each kill counts once', async (t) => {
  const cases = {
    'yaml-pods-then-events.yaml': ['oom-kill api 1'],
    'yaml-two-lists.yaml': ['oom-kill api 1'],
    'yaml-two-pods.yaml': ['oom-kill api 1'],
    'describe-arrow.txt': ['oom-kill api 1'],
    'describe-evicted-event.txt': ['node-pressure worker-1 1'],
    'describe-grep-colour.txt': ['oom-kill api 1'],
    'describe-grep.txt': ['oom-kill 1'],
    'describe-init-oom-killed.txt': ['oom-kill api 1'],
    'describe-script-in-command.txt': ['oom-kill api 1'],
    'describe-then-dmesg.txt': ['oom-kill node 1'],
    'zero-time.txt': ['node-pressure worker-1 1'],
    'kernel-group-events.json': ['oom-kill gunicorn 1'],
    'kernel-group-grepped.log': ['oom-kill gunicorn 1'],
    'kernel-later-kill-swallowed.log': ['node-pressure 1', 'oom-kill node 1'],
    'kernel-rate-limited.log': ['node-pressure 2', 'oom-kill gunicorn 1'],
    'kernel-reversed.log': ['oom-kill java 1', 'oom-kill node 1'],
  };
  for (const [file, deaths] of Object.entries(cases))
    t.strictSame(await deathsIn('failing', 'files', file), deaths, file);
  t.equal((await findingIn('failing', 'files', 'zero-time.txt')).facts.victims[0].time, undefined);
  for (const file of ['cut-list.yaml', 'cut-second-object.json'])
    t.equal((await checkPaths([dataPath('failing', 'files', file)])).status, 3, file);
});

t.test('a death names what held the memory', async (t) => {
  const cases = [
    ['failing/memory/task-table.log', 'node-pressure', 'kubelet', /of 16 GiB, `kubelet` held 14 GiB/],
    ['failing/memory/kernel-slab.log', 'oom-kill', 'kernel memory (slab)', /of 500 MiB, 474 MiB was/],
    [
      'failing/memory/abort.json',
      'oom-kill',
      "perhaps the V8 heap's own limit",
      /exited with 134.*restarted 9 times/,
    ],
    ['failing/memory/dotnet-out-of-memory.json', 'oom-kill', "the .NET heap's own limit", /heap was full/],
    [
      'failing/memory/gomemlimit-fieldref.json',
      'oom-kill',
      'GOMEMLIMIT, which does not fit the limit',
      /grow to 1 GiB/,
    ],
    [
      'public/kernel/aks-kubepods-oom.syslog.gz',
      'node-pressure',
      'bash',
      /at 6.8 GiB\. A higher.*`bash` held 6.8 GiB/,
    ],
    [
      'public/kernel/aks-child-oom.syslog.gz',
      'oom-kill',
      undefined,
      /OOM-killed at its 100 MiB.*`stress-ng-vm` held 92 MiB/,
    ],
  ];
  for (const [file, cause, culprit, summary] of cases) {
    const finding = await findingIn(...file.split('/'));
    t.strictSame([finding.count, finding.cause, finding.culprit], [1, cause, culprit], file);
    t.match(finding.summary, summary);
  }
});

t.test('a node that drains is named days ahead, and a known bug is a lead', async (t) => {
  const drains = await findingIn('failing', 'memory', 'node-drains.jsonl.gz');
  t.strictSame([drains.count, drains.cause], [1, 'node-leak']);
  t.match(drains.summary, /loses 320 MiB an hour outside its pods/);
  t.ok(drains.exhaustion - drains.since > 4 * 86_400);
  t.match(await findingIn('failing', 'files', 'available-falls.csv'), { count: 1, cause: 'node-leak' });
  t.strictSame(await causesIn('failing', 'files', 'available-rises.csv'), []);
  t.equal(
    (await findingIn('failing', 'memory', 'known-bug.jsonl.gz')).knownBug.issue,
    'kubernetes/kubernetes#120622',
  );
});
