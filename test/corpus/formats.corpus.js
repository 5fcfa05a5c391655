import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';
import t from '#tap';
import { originOf } from '#src/sources/files/dumps.js';
import { censusOf } from '#src/formats/census.js';
import { ParseError } from '#src/formats/errors.js';
import { dataPath, output, runKubeleak } from '../support/programs.js';
import { readAny } from '../support/read-any.js';

const read = async (file) => readAny(readFileSync(dataPath('public', file)));
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
const asText = (fields) =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, String(value ?? 'absent')]));

function expectations(name) {
  const lines = readFileSync(dataPath('public', name), 'utf8').trim().split('\n');
  const [columns, ...rows] = lines.filter((line) => !line.startsWith('# ')).map((line) => line.split('\t'));
  return rows.map((row) => Object.fromEntries(row.map((cell, index) => [columns[index], cell])));
}

const ORIGINS = {
  cadvisor: 'kubelet /metrics/cadvisor',
  'controller-manager': 'controller-manager /metrics',
  'kubelet-metrics': 'kubelet /metrics',
};

t.test('every real page agrees with the independent count, and is known for what it is', async (t) => {
  for (const expected of expectations('EXPECTED.tsv')) {
    const { file } = expected;
    const { result: page, warnings } = await read(file);
    const reflectors = page.families.filter(({ name }) => name.startsWith('reflector_'));
    const counted = {
      sample_lines: page.series,
      families: page.families.length,
      largest_family: page.families[0].name,
      largest_family_series: page.families[0].series,
      reflector_families: reflectors.length,
      reflector_series: sum(reflectors, ({ series }) => series),
      go_goroutines: page.vitals.goroutines,
      // On a cAdvisor page, resident memory is that of the kubelet's cgroup.
      ...(!file.startsWith('cadvisor') && { process_resident_memory_bytes: page.vitals.residentBytes }),
    };
    t.hasStrict(expected, asText(counted), file);
    t.strictSame(warnings, []);
    const origin = file.includes('probes') ? 'kubelet /metrics/probes' : ORIGINS[file.split('/')[0]];
    t.equal(Object.values(originOf(page)).join(' '), origin);
  }
});

t.test('every real summary reads to the independent values', async (t) => {
  for (const expected of expectations('EXPECTED-summary.tsv')) {
    const { summary } = (await read(expected.file)).result;
    const kubelet = summary.system.find(({ name }) => name === 'kubelet');
    const found = {
      node_name: summary.nodeName,
      pods: summary.pods.length,
      containers: sum(summary.pods, ({ containers }) => containers.length),
      system_containers: summary.system.map(({ name }) => name),
      kubelet_rss_bytes: kubelet?.rssBytes,
      kubelet_working_set_bytes: kubelet?.workingSetBytes,
    };
    t.hasStrict(expected, asText(found), expected.file);
  }
});

t.test('real pod and node lists', async (t) => {
  for (const name of readdirSync(dataPath('public/api'))) {
    const text = readFileSync(dataPath('public/api', name), 'utf8');
    const { pods, nodes } = (await readAny(text)).result;
    t.equal(pods.length + nodes.length, parse(text).items.length, name);
    t.equal(
      sum(
        pods.flatMap(({ containers }) => containers),
        ({ kills }) => kills.length,
      ),
      text.split('"OOMKilled"').length - 1,
    );
    t.ok(nodes.every(({ ready, kubeletVersion }) => ready && kubeletVersion.startsWith('v1.23')));
    t.notOk(
      pods.some(({ workload }) => workload.kind === 'ReplicaSet'),
      'every ReplicaSet is traced to its Deployment',
    );
  }
});

t.test('no healthy dump is a finding', async (t) => {
  const files = ['EXPECTED.tsv', 'EXPECTED-summary.tsv']
    .flatMap(expectations)
    .map(({ file }) => dataPath('public', file));
  t.match(await runKubeleak(['check', ...files]), { status: 0, stdout: /^No finding/, stderr: /^$/ });
});

t.test('OpenMetrics: valid cases are counted, and invalid ones crash nothing', async (t) => {
  const cases = JSON.parse(readFileSync(dataPath('public/formats/openmetrics-cases.json')));
  for (const { name, text } of cases.filter(({ shouldParse }) => shouldParse)) {
    const { result, warnings } = await readAny(text);
    const declared = [...text.matchAll(/^# TYPE (\S+)/gm)].map(([, family]) => family);
    const undeclared = result.families.filter(
      (family) => declared.length > 0 && !declared.includes(family.name),
    );
    t.strictSame(
      [result.series, undeclared, warnings],
      [text.split('\n').filter((line) => /^[^#]/.test(line)).length, [], []],
      name,
    );
  }
  const crashes = cases.filter(({ text }) => {
    try {
      return !censusOf(text);
    } catch (error) {
      return !(error instanceof ParseError);
    }
  });
  t.strictSame(crashes, []);
});

t.test("the incident's page", async (t) => {
  const input = await output(process.execPath, [dataPath('../tools/leaky-dump.mjs'), '8583']);
  const { families } = JSON.parse((await runKubeleak(['census', '-', '--output', 'json'], { input })).stdout);
  const reflectors = families.filter(({ name }) => name.startsWith('reflector_'));
  t.equal(
    sum(reflectors, ({ series }) => series),
    205_992,
  );
  t.strictSame(
    reflectors.map(({ labels: [{ name, values }] }) => `${name} ${values}`),
    Array(8).fill('name 8583'),
  );
  t.match(await runKubeleak(['check', '-'], { input }), {
    status: 1,
    stdout: /^1 finding in stdin: series-leak/,
  });
});
