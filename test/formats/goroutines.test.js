import t from '#tap';
import { fullDump } from '../support/pages.js';
import { readAny } from '../support/read-any.js';

const SERVE = 'github.com/moby/spdystream.(*Connection).Serve';
const STACKS = [
  [1, 'running', 'main.main'],
  [2, 'chan receive, 3 minutes', 'runtime.gopark', SERVE],
  [1, 'chan receive, 90 minutes, locked to thread', 'runtime.gopark', SERVE],
];
const GROUPED = {
  goroutines: 4,
  stacks: [
    { goroutines: 3, functions: ['runtime.gopark', SERVE], waitMinutes: 90 },
    { goroutines: 1, functions: ['main.main'] },
  ],
};

t.test('a full dump is grouped by its functions', async (t) => {
  t.strictSame((await readAny(fullDump(STACKS))).result, GROUPED);
});

t.test('a profile that pprof has grouped', async (t) => {
  const profile = `goroutine profile: total 1011
1 @ 0x1 0x2
#\t0x1\tmain.main+0x2a\t/go/main.go:3

1010 @ 0x3 0x4
# labels: {"a":"b"}
#\t0x3\t${SERVE}+0x1f4\t\t/go/connection.go:322
`;
  t.strictSame((await readAny(profile)).result.stacks, [
    { goroutines: 1010, functions: [SERVE] },
    { goroutines: 1, functions: ['main.main'] },
  ]);
});

t.test('in a long log, the last dump after SIGQUIT counts', async (t) => {
  const noise = 'E0105 09:00:00.1 812 kubelet.go:2] "Failed" err="call(x)"\n';
  const dump = (stacks) => `SIGQUIT: quit\nPC=0x1 m=0 sigcode=0\n${fullDump(stacks)}rax    0xca\n`;
  const log = noise.repeat(1000) + dump([[9, 'select', 'main.old']]) + noise + dump(STACKS);
  for (const prefix of [
    'Jan 05 09:00:00 worker-1 kubelet[812]: ',
    '2026-01-05T09:00:00+0000 worker-1 k3s[9]: ',
    '',
  ]) {
    const journal = log
      .replace(/^goroutine \d+/gm, '$& gp=0xc000002380 m=nil')
      .replaceAll('\t', '        ')
      .replace(/^(?=.)/gm, prefix);
    t.strictSame((await readAny(journal)).result, GROUPED, prefix || 'no prefix');
  }
});
