// A made-up process, played through the real page reader and monitor.
import { defaultSettings } from '#src/config/load.js';
import { censusOf } from '#src/formats/census.js';
import { exitStatusOf } from '#src/check/check.js';
import { Run } from '#src/check/run.js';
import { wordFinding } from '#src/report/finding.js';
import { HOUR, START } from './story.js';

/** A page with these samples, and `more` lines. */
export const pageOf = (samples, more = '') =>
  censusOf(
    Object.entries(samples)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `${name} ${value}\n`)
      .join('') + more,
  );

/** `samplesAt(hours)` gives its page. The result is the report, with each finding's `summary` and `advice`. */
export function watchProcess(samplesAt, { hours = 24, step = 1200, soak = false, id, more = '' } = {}) {
  const run = new Run(defaultSettings(), { soak });
  const { observe } = run.addTimeline();
  for (let seconds = 0; seconds <= hours * HOUR; seconds += step) {
    const page = pageOf(
      { process_start_time_seconds: START - 48 * HOUR, ...samplesAt(seconds / HOUR) },
      more,
    );
    const target = id ?? { node: '', component: 'process', target: 'shop' };
    observe({ kind: 'sample', time: START + seconds, ...target, path: '/metrics', page });
  }
  const outcome = run.conclude();
  const findings = outcome.report.findings.map((finding) => ({ ...finding, ...wordFinding(finding, START) }));
  return { ...outcome.report, findings, outcome, status: exitStatusOf(outcome) };
}

/** The same for a soak test of five minutes. `samplesAt` is given seconds. */
export const soakProcess = (samplesAt) =>
  watchProcess((hours) => samplesAt(Math.round(hours * HOUR)), { hours: 1 / 12, step: 3, soak: true });

export const wordsOf = ({ summary, advice }) => [summary, ...advice.map(({ text }) => text)].join('\n');

export const commandsOf = ({ advice }) =>
  advice.flatMap(({ commands }) => commands.map(({ run }) => run)).join('\n');
