import t from '#tap';
import { watchProcess } from '../support/named-target.js';
import { MiB } from '../support/story.js';
import { flat } from '../support/workload.js';

t.test('a soak test passes only on evidence', async (t) => {
  const inconclusive = (samples, hours) =>
    watchProcess(() => samples, { hours, step: 2, soak: true }).outcome.inconclusive;
  const flat = { process_resident_memory_bytes: 50 * MiB };
  t.strictSame(
    [inconclusive(flat, 0.04), inconclusive(flat, 0.02), inconclusive({ orders_total: 1 }, 0.04)],
    [false, true, true],
  );
});

t.test('a soak test names the family that grows, even in two minutes', async (t) => {
  const orders = (hours) =>
    Object.fromEntries(
      Array.from({ length: 1 + 4 * 3600 * hours }, (_, index) => [`orders_total{customer="${index}"}`, 1]),
    );
  for (const seconds of [122, 150]) {
    const { findings } = watchProcess(orders, { hours: seconds / 3600, step: 2, soak: true });
    t.strictSame(
      findings.map(({ cause, culprit }) => [cause, culprit]),
      [['series-leak', 'orders_total']],
    );
  }
});
