import t from '#tap';
import { reportToJson } from '#src/report/json.js';
import { finding, NOW } from '../support/status-server.js';

const subject = { node: 'worker-1', component: 'kubelet' };
const first = (more, skew) =>
  reportToJson({ time: NOW, findings: [finding('a-later-cause', subject, more)], unknown: [] }, skew)
    .findings[0];

t.test('an open finding has a null end, and no field that is unknown', async (t) => {
  t.strictSame(first({ signal: 'heapBytes', bytesPerSecond: NaN }), {
    cause: 'a-later-cause',
    subject,
    since: '2026-01-05T18:50:00Z',
    until: null,
    summary: 'It grows.',
    evidence: {},
    remedy: '',
    steps: [],
    commands: [],
  });
});

t.test('every instant follows the wall clock', async (t) => {
  t.has(first({ until: NOW, exhaustion: NOW + 60.9, bytesPerSecond: 5 }, 3600), {
    since: '2026-01-05T19:50:00Z',
    until: '2026-01-05T20:00:00Z',
    exhaustion: '2026-01-05T20:01:00Z',
    growthBytesPerSecond: 5,
  });
});

t.test('an exhaustion beyond the calendar is left out', async (t) => {
  for (const exhaustion of [Infinity, 1e18, 3e11]) t.notOk('exhaustion' in first({ exhaustion }));
});
