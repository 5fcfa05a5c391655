// The output of `check` and `/api/v1/report`. schemas/report.schema.json is its contract.
import type { Finding, Judged, Report } from '../model/report.js';
import { formatTime } from '../text/format.js';
import type { Advice } from './advice.js';
import { basisSentence } from './basis.js';
import { evidenceToJson } from './evidence.js';
import { wordFinding } from './finding.js';

type Fields = Record<string, unknown>;

// RFC 3339 has four digits for the year, and a very slow leak can project beyond them.
const LAST_INSTANT = Date.UTC(9999, 11, 31) / 1000;

/** `skewSeconds` is added to every instant, to turn the process's steady clock into wall-clock time. */
export function reportToJson(
  report: Report,
  skewSeconds = 0,
): Record<'findings' | 'unknown', Fields[]> & Fields {
  return {
    time: formatTime(report.time + skewSeconds),
    findings: report.findings.map((finding) => findingToJson(finding, report.time, skewSeconds)),
    unknown: report.unknown.map(({ cause, subject, reason, detail }) => ({ cause, subject, reason, detail })),
    growing: (report.growing ?? []).map(({ subject, bytesPerSecond, range, ...rest }) => ({
      subject,
      growthBytesPerSecond: bytesPerSecond,
      growthRange: range,
      ...rest,
    })),
    ...(report.ignored?.length && {
      ignored: report.ignored.map(({ until, ...entry }) =>
        known({ ...entry, until: until === undefined ? until : formatTime(until) }),
      ),
    }),
  };
}

/** A cluster may have 100,000 containers. */
const MAX_JUDGED = 1000;

/** For `check`. Those come first in which the most could have been missed. */
export function judgedToJson(judged: Judged[]): Fields[] {
  return judged
    .toSorted((a, b) => b.smallestVisibleBytesPerSecond - a.smallestVisibleBytesPerSecond)
    .slice(0, MAX_JUDGED)
    .map(({ subject, from, to, smallestVisibleBytesPerSecond }) => ({
      subject,
      from: formatTime(from),
      to: formatTime(to),
      smallestVisibleBytesPerSecond,
    }));
}

function findingToJson(finding: Finding, now: number, skewSeconds: number): Fields {
  const { summary, evidence, advice } = wordFinding(finding, now);
  const instant = (time: number | undefined): string | undefined =>
    time !== undefined && Math.abs(time) < LAST_INSTANT ? formatTime(time + skewSeconds) : undefined;
  const { exhaustion, seenAt = now, timeLeftRange } = finding;
  const range =
    exhaustion === undefined
      ? undefined
      : timeLeftRange?.map((share) => instant(seenAt + share * (exhaustion - seenAt)));
  return {
    cause: finding.cause,
    subject: finding.subject,
    since: formatTime(finding.since + skewSeconds),
    until: instant(finding.until) ?? null,
    summary,
    evidence: evidenceToJson(evidence),
    remedy: advice.map(({ text }) => text).join(' '),
    commands: advice.flatMap(({ commands }) => commands.map(({ run }) => run)),
    steps: advice.map(stepToJson),
    ...known({
      unconfirmed: finding.unconfirmed && known({ ...finding.unconfirmed, since: instant(finding.seenAt) }),
      recovering: finding.recovering,
      labels: finding.labels,
      culprit: finding.culprit,
      growthBytesPerSecond: finding.bytesPerSecond,
      growthItemsPerSecond: finding.itemsPerSecond,
      exhaustion: instant(finding.exhaustion),
      exhaustionRange: range?.every((time) => time !== undefined) ? range : undefined,
      why: finding.basis && basisSentence(finding.basis),
      suggestedLimitBytes: finding.suggestedLimitBytes,
      relabelRule: advice.find(({ snippet }) => snippet?.use === 'relabel')?.snippet?.yaml,
      knownBug: finding.knownBug,
      functions: finding.functions,
      holders: finding.profiled?.holders,
      types: finding.profiled?.types?.toSorted((a, b) => b.bytes - a.bytes),
    }),
  };
}

function stepToJson({ stage, text, commands: [command], snippet }: Advice): Fields {
  const { run, on, needs } = command ?? {};
  return known({ stage, text, command: run, on, needs, yaml: snippet?.yaml });
}

/** Leaves out what is missing, and the numbers that JSON would print as `null`. */
function known(fields: Fields): Fields {
  const entries = Object.entries(fields).filter(([, value]) =>
    typeof value === 'number' ? Number.isFinite(value) : value !== undefined,
  );
  return Object.fromEntries(entries);
}
