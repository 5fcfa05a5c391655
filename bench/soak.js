// How often `check --soak` is wrong about real programs: node bench/soak.js [RUNS [SECONDS]].
// Each run is a fresh process, judged from its start. Ten runs of one runtime go side by side.
import { LEAKS, soak, startShop } from '../test/support/shops.js';

const [runs = 20, seconds = 120] = process.argv.slice(2).map(Number);
const AT_ONCE = 10;

async function batch(runtime, count) {
  const stops = [];
  const owner = { teardown: (stop) => stops.push(stop) };
  const leaks = [...Array.from({ length: count }, () => 'none'), ...Object.keys(LEAKS[runtime])];
  try {
    const targets = await Promise.all(
      leaks.map(async (leak, index) => [
        String(index),
        await startShop(owner, runtime, leak, 1.5 * seconds + 60),
      ]),
    );
    const { findings, unknown } = await soak(targets, seconds);
    return leaks.map((leak, index) => {
      const about = ({ subject }) => subject.target === String(index);
      const causes = findings.filter(about).map(({ cause }) => cause);
      const doubts = unknown.filter(about).filter(({ reason }) => reason !== 'no-signal');
      for (const { cause, detail } of doubts.slice(0, 1))
        console.error(`${runtime}, ${leak}: ${cause}: ${detail}`);
      return {
        runtime,
        leak,
        verdict: causes.join(' and ') || (doubts.length > 0 ? 'not judged' : 'passed'),
      };
    });
  } finally {
    await Promise.all(stops.map((stop) => stop()));
  }
}

const results = [];
for (let done = 0; done < runs; done += AT_ONCE) {
  const batches = Object.keys(LEAKS).map((runtime) => batch(runtime, Math.min(AT_ONCE, runs - done)));
  results.push(...(await Promise.all(batches)).flat());
}

const rows = {};
for (const { runtime, leak, verdict } of results) {
  const row = (rows[`${runtime}, ${leak === 'none' ? 'healthy' : `leaking ${leak}`}`] ??= {
    runs: 0,
    right: 0,
    'not judged': 0,
    wrong: [],
  });
  row.runs++;
  if (verdict === (LEAKS[runtime][leak] ?? 'passed')) row.right++;
  else if (verdict === 'not judged') row[verdict]++;
  else row.wrong.push(verdict);
}
console.log(`Soak tests of ${seconds} s:`);
console.table(rows);
