// Made-up JVMs, whose old generation is collected seldom or never.
import t from '#tap';
import { soakProcess, watchProcess } from '../../support/named-target.js';
import { causesOf, HOUR, MiB, near } from '../../support/story.js';

/** A page of Micrometer's, from sizes in MiB. */
const page = ({ old, live = 0, committed = 1024 }) => ({
  'jvm_memory_used_bytes{area="heap",id="G1 Old Gen"}': old * MiB,
  'jvm_memory_used_bytes{area="heap",id="G1 Eden Space"}': 20 * MiB,
  'jvm_memory_committed_bytes{area="heap",id="G1 Old Gen"}': committed * MiB,
  'jvm_memory_max_bytes{area="heap",id="G1 Old Gen"}': 1024 * MiB,
  jvm_gc_live_data_size_bytes: live * MiB,
});
/** It gains a MiB in each unit of time, of which `kept` survives the collection that comes each `period`. */
const collected = (period, kept) => (time) => {
  const live = 30 + kept * (time - (time % period));
  return page({ old: live + (time % period), live });
};
const doubtOf = ({ unknown }) => unknown.find(({ cause }) => cause === 'heap-leak');

t.test('an old generation that was never collected is neither a leak nor a pass', async (t) => {
  for (const live of [0, 7]) {
    const soaked = soakProcess((seconds) => page({ old: 10 + seconds, live }));
    t.strictSame([soaked.findings, soaked.status], [[], 3]);
    t.match(doubtOf(soaked), { reason: 'ambiguous', detail: /jcmd PID GC\.run/ });

    const watched = watchProcess((hours) => page({ old: 10 + 20 * hours, live }));
    t.strictSame([watched.findings, doubtOf(watched)?.reason], [[], 'ambiguous']);
  }
});

t.test('collections tell a leak from garbage, and the rate is that of what survives', async (t) => {
  t.equal(soakProcess(collected(50, 0)).status, 0);
  const [leak, ...others] = soakProcess(collected(50, 0.25)).findings;
  t.strictSame([leak.cause, others], ['heap-leak', []]);
  near(t, leak.facts.heapBytesPerHour, 0.25 * MiB * HOUR, 0.05, 'the rate');
  t.equal(leak.facts.heapBytes, 105 * MiB, 'the live heap is what the last collection left');
  near(t, leak.room.secondsLeft, (1024 - 105) / 0.25, 0.05, 'the time until the heap is full');

  const overDays = (kept) =>
    watchProcess((hours) => collected(60, kept)(Math.round(60 * hours)), { step: 600 });
  t.strictSame([overDays(0).findings, doubtOf(overDays(0))], [[], undefined]);
  t.strictSame(causesOf(overDays(0.25).findings), ['heap-leak']);
});

t.test('a heap that G1 enlarges, with no garbage to set the gauge, has been collected', async (t) => {
  const enlarged = (factor) => (seconds) =>
    page({ old: 30 + seconds, committed: factor * (30 + seconds - (seconds % 30)) });
  t.strictSame(causesOf(soakProcess(enlarged(1.8)).findings), ['heap-leak']);
  t.equal(soakProcess(enlarged(6)).status, 3, 'but not one that is enlarged while it is mostly empty');
});

t.test("Envoy's allocated memory is its live heap", async (t) => {
  const { findings } = watchProcess((hours) => ({
    process_start_time_seconds: undefined,
    envoy_server_memory_allocated: (30 + 40 * hours) * MiB,
    envoy_server_memory_physical_size: (50 + 40 * hours) * MiB,
  }));
  t.match(findings, { length: 1, 0: { cause: 'heap-leak', summary: /grows by 40 MiB an hour/ } });
});
