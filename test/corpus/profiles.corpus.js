// The real profiles of a leaking control plane. EXPECTED.tsv has what `go tool pprof` says of them.
import { readFileSync } from 'node:fs';
import t from '#tap';
import { dataPath, runKubeleak } from '../support/programs.js';

const real = (name) => dataPath('control-plane', name);
const pair = (program, form) => ['before', 'after'].map((moment) => real(`${program}-${moment}.${form}`));
const json = async (...args) => JSON.parse((await runKubeleak([...args, '--output', 'json'])).stdout);
const check = async (...files) => (await json('check', ...files)).findings;

t.test("the figures are pprof's", async (t) => {
  const lines = readFileSync(real('EXPECTED.tsv'), 'utf8').trim().split('\n').slice(2);
  const read = new Map();
  for (const [later, earlier, name, flat, cum] of lines.map((line) => line.split('\t'))) {
    const files = [earlier, later].filter((file) => file !== '-').map(real);
    if (!read.has(files.join())) read.set(files.join(), await json('profile', ...files));
    const figures = read.get(files.join()).functions.find((each) => each.name === name);
    t.strictSame(
      { name, flat: figures.flat, cum: figures.cum },
      { name, flat: Number(flat), cum: Number(cum) },
    );
  }
});

t.test("every form of the controller-manager's profiles shows its informers", async (t) => {
  for (const form of [
    'heap.pb.gz',
    'heap.debug1.txt.gz',
    'goroutine.pb.gz',
    'goroutine.debug1.txt.gz',
    'goroutine.debug2.txt.gz',
  ]) {
    const findings = await check(...pair('controller-manager', form));
    const expected = form.startsWith('heap')
      ? ['heap-leak', 'newProcessListener']
      : ['goroutine-leak', 'pop'];
    t.strictSame(
      findings.map(({ cause, functions, knownBug }) => [
        cause,
        functions[0].name.split('.').at(-1),
        knownBug.issue,
      ]),
      [[...expected, 'kubernetes/kubernetes#114066']],
      form,
    );
  }
});

t.test('with its recording they are one finding, and not churn-leak', async (t) => {
  const profiles = ['heap.pb.gz', 'goroutine.pb.gz'].flatMap((form) => pair('controller-manager', form));
  const findings = await check(real('controller-manager-27m.jsonl.gz'), ...profiles);
  t.strictSame(
    findings.map(({ cause, subject }) => [cause, subject.node]),
    [['goroutine-leak', 'n1']],
  );
  t.match(findings[0].functions[0].from.toSorted().join(), /garbagecollector.*resourcequota/);
  t.match(findings[0].summary, /Goroutines pile up too: 1,760 more in/);
});

t.test("the API server's heap grew by series, and its goroutines are steady", async (t) => {
  t.strictSame(
    (await check(...pair('apiserver', 'heap.pb.gz'))).map(({ cause }) => cause),
    ['series-leak'],
  );
  t.strictSame(await check(...pair('apiserver', 'goroutine.pb.gz')), []);
});

t.test('a profile with no function names says so, and is not healthy', async (t) => {
  const file = dataPath('public/profiles/gobench-legacy.heap');
  t.match(await runKubeleak(['profile', file]), { status: 0, stderr: /no function names/ });
  t.equal((await runKubeleak(['check', file])).status, 3);
});

t.test('what the profiles of public reports show', async (t) => {
  const found = async (...names) => await check(...names.map((name) => dataPath('failing/memory', name)));
  t.match(await found('one-stack-a.txt', 'one-stack-b.txt'), [
    { cause: 'goroutine-leak', summary: /900 more in `store\.\(\*Client\)\.Fetch\.func1` \(file\.go:40\)/ },
  ]);
  t.match(await found('unclosed-bodies-a.txt', 'unclosed-bodies-b.txt'), [
    { cause: 'goroutine-leak', summary: /588 of the new ones .* response bodies are not closed/ },
  ]);
  t.match(await found('housekeeping-1.37.txt'), [
    { cause: 'goroutine-leak', summary: /9,000 of 9,001 goroutines are cAdvisor's/ },
  ]);
  t.match(await found('informer-cache.pb.gz'), [
    { cause: 'heap-leak', summary: /800 MiB of the heap's 812 MiB .* narrow their cache/ },
  ]);
});
