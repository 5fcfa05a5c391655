// The demo's cluster, which has a fault for each cause, cut down to be played many times.
import { defaultSettings } from '#src/config/load.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { DEMO_HISTORY, demoScenario } from '#src/simulate/demo-scenario.js';
import { createSimulation } from '#src/simulate/simulation.js';
import { START } from './story.js';

/** When every fault has its finding. */
export const ALL_FOUND = START + DEMO_HISTORY;

/** Set it to search for longer than the suite does. */
export const RUNS = Number(process.env.KUBELEAK_RUNS ?? 3);

/** All that is observed from the start until `seconds` after `ALL_FOUND`. */
export function observe(seconds) {
  const demo = demoScenario(ALL_FOUND);
  const nodes = demo.nodes.map((node) => ({ ...node, podsInSummary: 1, families: 5 }));
  return [...createSimulation({ ...demo, nodes, interval: 120 }).run(DEMO_HISTORY + seconds)];
}

/** Plays observations into a new monitor, or into a copy of one. */
export function play(observations, from) {
  const monitor = createMonitor({ ...defaultSettings(), state: from && structuredClone(from.state) });
  for (const observation of observations) monitor.ingest(observation);
  return monitor;
}

const nameOf = ({ cause, subject }) =>
  [cause, subject.target ?? subject.node, subject.component ?? subject.workload].join(' ');

export function verdictsOf(monitor) {
  const { findings, unknown } = monitor.report();
  return {
    detected: findings
      .filter(({ until }) => until === undefined)
      .map(nameOf)
      .sort(),
    unknown: unknown.map(nameOf),
  };
}
