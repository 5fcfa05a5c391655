import { existsSync, readFileSync } from 'node:fs';
import t from '#tap';
import { wordFinding } from '#src/report/finding.js';
import { checkFiles } from '../../support/check.js';
import { journal, KERNEL } from '../../support/deaths.js';
import { plain } from '../../support/pages.js';
import { readAny } from '../../support/read-any.js';

const MiB = 2 ** 20;

/** A node of 16 GiB. Sizes are in MiB, and what is not `hidden` or listed is free. */
function meminfo({ hidden = 0, total = 16_384, ...more } = {}) {
  const used = {
    Buffers: 100,
    Cached: 3000,
    AnonPages: 4000,
    SReclaimable: 300,
    SUnreclaim: 150,
    PageTables: 50,
    ...more,
  };
  const { Shmem = 10, Hugetlb = 0, ...apart } = used;
  const MemFree = total - hidden - Hugetlb - Object.values(apart).reduce((sum, size) => sum + size);
  return Object.entries({ MemTotal: total, MemFree, ...apart, Shmem, Hugepagesize: 2, Hugetlb })
    .map(([name, size]) => `${`${name}:`.padEnd(16)}${size * 1024} kB\n`)
    .join('');
}

/** Sizes are in MiB. */
const stat = (sizes, pgfault) =>
  Object.entries({ anon: 100, file: 50, shmem: 0, slab: 5, ...sizes })
    .map(([name, size]) => `${name} ${size * MiB}\n`)
    .join('') + (pgfault ? `pgfault ${pgfault}\n` : '');

async function verdictOn(files) {
  const { report, status } = await checkFiles(files);
  return [status, ...report.findings.map(({ cause, culprit }) => `${cause}: ${culprit}`)].join(' ');
}

t.test("/proc/meminfo names memory that no pod's process holds", async (t) => {
  const cases = [
    [{ a: meminfo() }, '0'],
    [{ a: meminfo({ SUnreclaim: 6000 }) }, '1 node-leak: kernel memory (slab)'],
    [{ a: meminfo({ hidden: 6000 }) }, '1 node-leak: memory that the kernel does not list'],
    [{ a: meminfo({ Hugetlb: 6000 }) }, '0'],
    [{ a: meminfo({ SReclaimable: 6000 }) }, '0'],
    [{ a: meminfo(), b: meminfo({ SUnreclaim: 900 }) }, '1 node-leak: kernel memory (slab)'],
    [
      { a: `${meminfo()}\n$ cat /proc/meminfo\n${meminfo({ Shmem: 2000 })}` },
      '1 node-leak: tmpfs or shared memory',
    ],
    [{ after: meminfo({ SUnreclaim: 900 }), before: meminfo() }, '1 node-leak: kernel memory (slab)'],
    [{ a: meminfo({ SUnreclaim: 900 }), b: meminfo() }, '0'],
    [{ a: meminfo(), b: meminfo({ SUnreclaim: 900, total: 65_536 }) }, '0'],
    [{ a: meminfo(), b: meminfo({ AnonPages: 9000, Cached: 6000 }) }, '0'],
    [{ a: meminfo().replace(/SUnreclaim[^]*/, '') }, '3'],
  ];
  for (const [at, [files, expected]] of cases.entries())
    t.equal(await verdictOn(files), expected, `case ${at}`);
  const { report, readAs } = await checkFiles({ a: meminfo(), b: meminfo({ SUnreclaim: 900 }) });
  t.match(wordFinding(report.findings[0], 0).summary, /slab\) grew from 150 MiB to 900 MiB/);
  t.match(readAs[0].detail, /of one node, after a: anonymous memory 3.9 GiB, .*from 150 MiB to 900 MiB/);
});

t.test(
  "this machine's own /proc/meminfo is read whole",
  { skip: !existsSync('/proc/meminfo') && 'not Linux' },
  async (t) => {
    const { result, warnings } = await readAny(readFileSync('/proc/meminfo'));
    const [{ kinds, totalBytes }] = result.breakdowns.moments;
    t.strictSame(warnings, []);
    t.ok(kinds.anonymous > 10 * MiB && kinds.anonymous < totalBytes);
  },
);

t.test('memory.stat is read in the names of cgroup v1 and v2', async (t) => {
  const kindsOf = async (text) => plain((await readAny(text)).result.breakdowns.moments[0].kinds);
  t.strictSame(await kindsOf(stat({ shmem: 20, kernel: 8, sock: 1 })), {
    anonymous: 100 * MiB,
    cache: 30 * MiB,
    tmpfs: 20 * MiB,
    slab: 5 * MiB,
    kernel: 4 * MiB,
  });
  t.strictSame(await kindsOf('cache 0\nrss 0\nshmem 0\ntotal_cache 900\ntotal_rss 500\ntotal_shmem 100\n'), {
    anonymous: 500,
    cache: 800,
    tmpfs: 100,
  });
  t.equal(
    await verdictOn({ a: meminfo({ SUnreclaim: 6000 }) + journal(KERNEL.nodeWide) }),
    '1 node-pressure: undefined node-leak: kernel memory (slab)',
    'with a log below it',
  );
});

t.test('memory.stat names the kind of memory that is out of proportion, or that grew', async (t) => {
  const cases = [
    [{ a: stat() }, '0'],
    [{ a: stat({ slab: 400 }) }, '1 container-leak: kernel memory (slab)'],
    [{ a: stat({ slab: 400, anon: 4000 }) }, '0'],
    [{ a: stat({ shmem: 900, file: 950 }) }, '0'],
    [{ a: stat(), b: stat({ shmem: 900, file: 950 }) }, '1 container-leak: tmpfs or shared memory'],
    [{ a: stat(), b: stat({ file: 4000 }) }, '0'],
    [{ a: stat(), b: stat({ anon: 250 }) }, '0'],
    [{ a: stat({ anon: 900 }, 20), b: stat({}, 10) }, '1 container-leak: anonymous memory'],
    [{ before: stat({ anon: 900 }, 10), after: stat({}, 20) }, '0'],
  ];
  for (const [at, [files, expected]] of cases.entries())
    t.equal(await verdictOn(files), expected, `case ${at}`);
  const [finding] = (await checkFiles({ a: stat({ slab: 400 }) })).report.findings;
  const advice = wordFinding(finding, 0)
    .advice.map(({ text }) => text)
    .join('\n');
  t.match(advice, /slabtop/);
  t.notMatch(advice, /Take two heap profiles|emptyDir/);
});
