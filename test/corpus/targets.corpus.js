// Real pages and a real recording of the control plane.
import { readFileSync } from 'node:fs';
import t from '#tap';
import { componentsOn } from '#src/model/kinds.js';
import { dataPath, runKubeleak } from '../support/programs.js';
import { readAny } from '../support/read-any.js';

async function check(...args) {
  const { status, stdout } = await runKubeleak(['check', ...args, '--output', 'json']);
  const { findings } = JSON.parse(stdout);
  return { status, findings, causes: findings.map(({ cause }) => cause) };
}
const pages = (name) =>
  ['before', 'after'].map((when) => dataPath('control-plane', `${name}-${when}.metrics.txt.gz`));

t.test('each healthy page is of exactly its own kind, and raises nothing', async (t) => {
  const other = (name) => dataPath('public/other-components', `${name}-1.35.txt.gz`);
  const kinds = [
    ...['apiserver', 'etcd', 'scheduler'].map((name) => [other(name), [name]]),
    ...['apiserver', 'etcd', 'controller-manager'].map((name) => [pages(name)[0], [name]]),
    [other('kube-state-metrics'), []],
  ];
  for (const [file, expected] of kinds)
    t.strictSame(componentsOn((await readAny(readFileSync(file))).result), expected, file);
  t.strictSame((await check(...kinds.map(([file]) => file))).causes, []);
});

t.test('two pages show each real leak, and none in etcd', async (t) => {
  t.strictSame((await check(...pages('controller-manager'))).causes, ['goroutine-leak']);
  t.strictSame((await check(...pages('etcd'))).causes, []);
  const { causes, findings } = await check(...pages('apiserver'));
  t.strictSame([causes, findings[0].subject.component], [['series-leak'], 'apiserver']);
  t.ok(findings[0].evidence.families.includes('apiserver_request_total'));
  t.match(findings[0].relabelRule, /etcd_request_duration_seconds/);
  t.notMatch(findings[0].relabelRule, /apiserver_request_(total|duration|sli)/);
});

t.test("a soak test names the controller-manager's goroutines, and not the Jobs", async (t) => {
  const { status, causes } = await check('--soak', dataPath('control-plane/controller-manager-27m.jsonl.gz'));
  t.strictSame([status, causes], [1, ['goroutine-leak']]);
});

t.test("the API server's pod is named, with its version's bug (simulated)", async (t) => {
  const { causes, findings } = await check(dataPath('cases/apiserver-pod.jsonl.gz'));
  t.strictSame([causes, findings[0].knownBug.issue], [['container-leak'], 'kubernetes/kubernetes#126918']);
  t.match(findings[0].summary, /API server/);
  t.notMatch(findings[0].remedy, /application|rollout/);
});
