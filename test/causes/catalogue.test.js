import { readFileSync } from 'node:fs';
import t from '#tap';
import { causes } from '#src/causes/index.js';
import { knownBug } from '#src/causes/known-bugs.js';
import { CASES } from '../../bench/scorecard/trials.js';

t.test('every cause has trials, and comes after those that it yields to', async (t) => {
  const ids = causes.map(({ id }) => id);
  t.same(new Set(CASES.map(({ cause }) => cause)), new Set(ids));
  for (const [index, { id, yieldsTo = [] }] of causes.entries()) {
    t.same(
      yieldsTo.filter((other) => !ids.slice(0, index).includes(other)),
      [],
      id,
    );
  }
});

t.test('the manual describes every cause', async (t) => {
  const page = readFileSync(new URL('../../docs/causes.md', import.meta.url), 'utf8');
  t.same(
    causes.filter(({ id }) => !page.includes(`\n### ${id}\n`)),
    [],
  );
});

t.test('a known bug is named only for the releases that have it', async (t) => {
  const fix = (version, culprit = 'reflector_*') =>
    knownBug('series-leak', 'kubelet', version, culprit)?.fixedIn;
  t.same(
    ['v1.11.9', 'v1.12.6-gke.1', 'v1.12.7', 'v1.13.4', 'v1.13.5', 'v1.14.0', 'v1.30.1', undefined].map(
      (version) => fix(version),
    ),
    [undefined, '1.12.7', undefined, '1.13.5', undefined, undefined, undefined, undefined],
  );
  t.equal(fix('v1.12.5', 'csi_calls'), undefined);
  t.equal(knownBug('churn-leak', 'controller-manager', 'v1.7.3').fixedIn, '1.8.15');
  t.same(
    ['v1.36.2', 'v1.36.3'].map((version) => knownBug('heap-leak', 'kubelet', version)?.fixedIn),
    ['1.36.3', undefined],
  );
  for (const [question, issue, fixedIn] of [
    [['heap-leak', 'kubelet', 'v1.30.5'], 126918, '1.30.6'],
    [['heap-leak', 'kubelet', 'v1.29.9-eks-1'], 126918, '1.29.10'],
    [['series-leak', 'kubelet', 'v1.22.3', 'rest_client_*'], 106538, '1.24.0'],
    [
      ['series-leak', 'controller-manager', 'v1.11.2', 'rest_client_request_latency_seconds'],
      68115,
      '1.11.4',
    ],
    [['connection-leak', 'kubelet', 'v1.10.3'], 64341, '1.10.4'],
  ]) {
    t.match(knownBug(...question), { issue: `kubernetes/kubernetes#${issue}`, fixedIn });
    t.equal(knownBug(...question.with(2, fixedIn)), undefined);
  }
  t.equal(knownBug('heap-leak', 'kubelet', 'v1.28.9'), undefined);
  t.equal(knownBug('heap-leak', 'controller-manager', 'v1.30.5'), undefined);
});
