// A simulated cluster played through the real monitor. Time moves only when the test says so.
import { defaultSettings } from '#src/config/load.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { evidenceToJson } from '#src/report/evidence.js';
import { wordFinding } from '#src/report/finding.js';
import { createSimulation, DEFAULT_START } from '#src/simulate/simulation.js';
export { DAY, GiB, HOUR, KiB, MiB, MINUTE } from '#src/model/units.js';
export const START = DEFAULT_START;

/** `change` may alter or drop (by returning nothing) each snapshot. Other options go to the monitor. */
export function story(scenario, { change = (snapshot) => snapshot, ...options } = {}) {
  const monitor = createMonitor({ ...defaultSettings(), keepEnded: true, ...options });
  const simulation = createSimulation({ interval: 120, ...scenario });
  return {
    monitor,
    simulation,
    /** Runs up to a time from the start, and gives every finding so far. */
    until(seconds) {
      for (const snapshot of simulation.run(seconds)) {
        const changed = change(snapshot, snapshot.time - START);
        if (changed) monitor.ingest(changed);
      }
      monitor.advance(START + seconds);
      return monitor.report().findings.map((finding) => withWords(finding, START + seconds));
    },
    /** Why a cause is unknown, if it is. */
    doubt: (cause) => monitor.report().unknown.find((unknown) => unknown.cause === cause)?.reason,
  };
}

function withWords(finding, now) {
  const { evidence, ...words } = wordFinding(finding, now);
  return { ...finding, ...words, evidence: evidenceToJson(evidence) };
}

/** A story of one node. */
export function nodeStory(node, { interval = 120, ...options } = {}) {
  return story({ interval, nodes: [{ name: 'worker-1', podsInSummary: 1, ...node }] }, options);
}

export const causesOf = (findings) =>
  findings.map(({ cause, until }) => (until ? `${cause} (ended)` : cause));

export function near(t, actual, expected, share, message) {
  t.ok(
    Math.abs(actual - expected) <= share * Math.abs(expected),
    `${message}: ${actual} is about ${expected}`,
  );
}

/** Changes the vitals of every metrics page. */
export const withVitals = (change) => (snapshot, time) =>
  snapshot.page?.vitals.startTime
    ? {
        ...snapshot,
        page: {
          ...snapshot.page,
          vitals: { ...snapshot.page.vitals, ...change(snapshot.page.vitals, time) },
        },
      }
    : snapshot;
