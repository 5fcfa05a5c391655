import t from '#tap';
import { defaultSettings } from '#src/config/load.js';
import { createMonitor } from '#src/monitor/monitor.js';

const WORKER = { node: 'worker-1', component: 'kubelet' };
const START = 1_767_600_000;

t.test('a plain sample is judged, and leaves no record of a request', async (t) => {
  const monitor = createMonitor(defaultSettings());
  const take = (minute, path, shown) =>
    monitor.ingest({ kind: 'sample', ...WORKER, time: START + 60 * minute, path, ...shown });
  const reason = () => monitor.report().unknown.find(({ cause }) => cause === 'goroutine-leak')?.reason;
  const page = { series: 900, families: [], vitals: { goroutines: 200 } };
  take(0, '/stats/summary', { summary: { system: [], pods: [] } });
  take(0, '/metrics', { page });
  t.equal(reason(), 'warming-up');
  t.strictSame(
    monitor.target(WORKER).paths.map(({ up, recent, durations }) => [up, recent, durations.count]),
    [
      [true, [], 0],
      [true, [], 0],
    ],
  );
  t.strictSame(monitor.chart(WORKER, 'statsSeconds').points, []);

  take(1, '/metrics', { failure: 'connection', detail: 'Its scrapes failed.' });
  t.equal(reason(), 'connection');
  take(2, '/metrics', { page });
  monitor.advance(START + 3600);
  t.equal(reason(), 'stale');
});
