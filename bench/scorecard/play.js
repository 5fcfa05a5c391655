import { defaultSettings } from '#src/config/load.js';
import { createMonitor } from '#src/monitor/monitor.js';
import { censusOf } from '#src/formats/census.js';
import { parseSummary } from '#src/formats/summary.js';
import { renderPage, renderSummary } from '#src/simulate/render.js';
import { createSimulation } from '#src/simulate/simulation.js';

/** Renders each answer as a kubelet would, and reads it back with the real parsers. */
export const throughParsers = (answer) =>
  answer.kind === 'page'
    ? { page: censusOf(renderPage(answer.state), { labels: 'large' }) }
    : { summary: parseSummary(JSON.parse(renderSummary(answer.summary))) };

/** Runs a scenario through the real history and causes. Returns every finding that arose, with times from its start. */
export function play({ scenario, seconds }, read) {
  const monitor = createMonitor({ ...defaultSettings(), keepEnded: true });
  const simulation = createSimulation(scenario);
  for (const snapshot of simulation.run(seconds, read)) monitor.ingest(snapshot);
  return monitor.report().findings.map((finding) => ({ ...finding, at: finding.since - simulation.start }));
}

/** How a trial of `cause` came out. */
export function score(cause, trial, findings) {
  const right = findings.filter(
    (finding) => finding.cause === cause && finding.at >= trial.at && finding.subject.node !== 'standby',
  );
  const after = Math.min(...right.map(({ at }) => at)) - trial.at;
  return {
    after,
    named: after <= trial.deadline,
    wrong: findings.filter((finding) => !right.includes(finding)).map((finding) => finding.cause),
    flapped: right.length > 1,
  };
}
