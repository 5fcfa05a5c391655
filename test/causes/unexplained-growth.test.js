import t from '#tap';
import { severityOf } from '#src/causes/urgency.js';
import { defaultSettings } from '#src/config/load.js';
import { observeSeries } from '#src/check/files.js';
import { Run } from '#src/check/run.js';
import { testLeakStory } from '../support/leak-story.js';
import { watchProcess } from '../support/named-target.js';
import { T0 } from '../support/series.js';
import { causesOf, DAY, GiB, HOUR, MiB, near, nodeStory, withVitals } from '../support/story.js';
import { climbing, flat, STEP } from '../support/workload.js';

testLeakStory(t, 'unexplained-growth', { perHour: 10 * MiB, deadline: 12 * HOUR, rate: 'bytesPerHour' });

t.test('threads alone are unexplained growth', async (t) => {
  const change = withVitals(({ threads }, time) => ({ threads: threads + Math.floor((15 * time) / HOUR) }));
  const findings = nodeStory({}, { change }).until(12 * HOUR);
  t.same(
    findings.map(({ cause, culprit }) => [cause, culprit]),
    [['unexplained-growth', 'threads']],
  );
  t.equal(severityOf(findings[0], findings[0].seenAt), 'warning', 'they alert, however slow the memory');
});

t.test('etcd grows with its database', async (t) => {
  const etcd = (database) => (hours) => ({
    etcd_server_has_leader: 1,
    etcd_mvcc_db_total_size_in_bytes: database(hours) * MiB,
    process_resident_memory_bytes: (100 + 40 * hours) * MiB,
  });
  t.strictSame(watchProcess(etcd((hours) => 20 + 30 * hours)).findings, []);
  t.strictSame(causesOf(watchProcess(etcd(() => 20)).findings), ['unexplained-growth']);
});

function timeSeries(name, labels, seconds, mib, limitBytes) {
  const times = Float64Array.from({ length: seconds / STEP }, (_, index) => T0 + index * STEP);
  return { name, labels, times, values: times.map((time) => MiB * mib(time - T0)), limitBytes };
}
function judged(...series) {
  const run = new Run(defaultSettings());
  observeSeries(run, 'file', series);
  return run.conclude().report;
}

t.test(
  'a time series is a container leak where its labels name one, and otherwise unexplained',
  async (t) => {
    const labels = { namespace: 'shop', pod: 'cart-0', container: 'api' };
    const { findings, unknown } = judged(
      timeSeries('cart', labels, 2 * DAY, climbing, GiB),
      timeSeries('host', {}, 2 * DAY, climbing),
      timeSeries('calm', {}, 2 * DAY, flat),
      timeSeries('brief', {}, HOUR, climbing),
      timeSeries('empty', {}, DAY, () => NaN),
    );
    t.same(
      findings.map(({ cause, subject }) => [cause, subject.series]),
      [
        ['container-leak', 'cart'],
        ['unexplained-growth', 'host'],
      ],
    );
    near(t, findings[0].exhaustion - T0, 72.4 * HOUR, 0.02, 'when it reaches its limit');
    t.same(
      unknown.map(({ subject, reason }) => [subject.series, reason]),
      [
        ['empty', 'few-samples'],
        ['brief', 'warming-up'],
      ],
    );
  },
);

t.test('restarts that a file does not state, and pods in columns of their own, hide no leak', async (t) => {
  t.same(causesOf(judged(timeSeries('saw', {}, 45 * HOUR, (time) => climbing(time % (8 * HOUR)))).findings), [
    'unexplained-growth',
  ]);
  const columns = ['b2c4d', 'f5g6h', 'j7k8l', 'm9n2p', 'q4r5s'].map((suffix, index) => {
    const pod = `quotes-5d7f9c8b4-${suffix}`;
    const own = (time) => (Math.floor(time / (8 * HOUR)) === index ? climbing(time % (8 * HOUR)) : NaN);
    return timeSeries(pod, { namespace: 'shop', pod, container: 'app' }, 40 * HOUR, own);
  });
  t.same(causesOf(judged(...columns).findings), ['container-leak']);
});
