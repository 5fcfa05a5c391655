import t from '#tap';
import { checkPaths } from '../support/check.js';
import { dataPath } from '../support/programs.js';

async function causesIn(...path) {
  const { report, unread } = await checkPaths([dataPath(...path)]);
  return [...report.findings.map(({ cause }) => cause).sort(), ...unread];
}

t.test('each made-up death gets its cause', async (t) => {
  const cases = {
    'node-ran-out.jsonl.gz': ['node-pressure'],
    'tmpfs-fills.jsonl.gz': ['container-leak'],
    'pod-level-limit.jsonl.gz': ['oom-spike'],
    'three-deaths.json': ['node-pressure', 'oom-kill', 'oom-kill'],
    'describe-pod.txt': ['oom-kill'],
    'kernel-cgroup-kill.log': ['oom-kill'],
  };
  for (const [file, causes] of Object.entries(cases))
    t.strictSame(await causesIn('cases', file), causes, file);
});

t.test('what cannot be read is named', async (t) => {
  const cases = {
    'kubectl-top.txt': /"kubectl top"/,
    'pprof-top.txt': /"pprof -top"/,
    'memory-stat.txt': /cgroup's memory\.stat/,
  };
  for (const [file, message] of Object.entries(cases)) await t.rejects(causesIn('cases', file), message);
});

t.test('real lists of healthy pods raise nothing', async (t) => {
  for (const file of ['pods-1.35.yaml', 'pods-kube-system-1.23.json'])
    t.strictSame(await causesIn('public', 'api', file), [], file);
});
