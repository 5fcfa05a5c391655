import type { Holder, Suspect, TypeFigures } from '../model/profile.js';
import type { OwnerLabels } from '../model/owner.js';
import type {
  Finding,
  Ignored,
  Growing,
  Json,
  Judged,
  KnownBug,
  Report,
  Subject,
  Unknown,
} from '../model/report.js';
import type { Need } from '../model/shell.js';
import { formatTime } from '../text/format.js';
import type { Advice } from './advice.js';
import { basisSentence } from './basis.js';
import { evidenceToJson } from './evidence.js';
import { wordFinding } from './finding.js';

interface StepJson extends Pick<Advice, 'stage' | 'text'> {
  command?: string;
  on?: string;
  needs?: Need[];
  yaml?: string;
}

export interface FindingJson {
  cause: string;
  subject: Subject;
  since: string;
  until: string | null;
  summary: string;
  evidence: Record<string, Json>;
  remedy: string;
  commands: string[];
  steps: StepJson[];
  /** `since` is when it was last seen to be so. */
  unconfirmed?: Pick<Unknown, 'reason' | 'detail'> & { since?: string };
  recovering?: true;
  labels?: OwnerLabels;
  culprit?: string;
  growthBytesPerSecond?: number;
  growthItemsPerSecond?: number;
  exhaustion?: string;
  exhaustionRange?: string[];
  why?: string;
  suggestedLimitBytes?: number;
  relabelRule?: string;
  knownBug?: KnownBug;
  functions?: Suspect[];
  holders?: Holder[];
  types?: TypeFigures[];
}

interface GrowingJson extends Omit<Growing, 'bytesPerSecond' | 'range'> {
  growthBytesPerSecond: number;
  growthRange: Growing['range'];
}

/** The output of `check` and `/api/v1/report`, as schemas/report.schema.json describes it. */
export interface ReportJson {
  time: string;
  findings: FindingJson[];
  unknown: Unknown[];
  growing: GrowingJson[];
  ignored?: (Omit<Ignored, 'until'> & { until?: string })[];
}

// RFC 3339 has four digits for the year, and a very slow leak can project beyond them.
const LAST_INSTANT = Date.UTC(9999, 11, 31) / 1000;

/** `skewSeconds` is added to every instant, to turn the process's steady clock into wall-clock time. */
export function reportToJson(report: Report, skewSeconds = 0): ReportJson {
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
      ignored: report.ignored.map(({ until, ...entry }) => ({
        ...entry,
        ...(until !== undefined && { until: formatTime(until) }),
      })),
    }),
  };
}

/** A cluster may have 100,000 containers. */
const MAX_JUDGED = 1000;

/** For `check`. Those come first in which the most could have been missed. */
export function judgedToJson(
  judged: Judged[],
): (Omit<Judged, 'from' | 'to' | 'rate'> & Record<'from' | 'to', string>)[] {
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

function findingToJson(finding: Finding, now: number, skewSeconds: number): FindingJson {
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
      unconfirmed: finding.unconfirmed && {
        ...finding.unconfirmed,
        ...known({ since: instant(finding.seenAt) }),
      },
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

function stepToJson({ stage, text, commands: [command], snippet }: Advice): StepJson {
  return {
    stage,
    text,
    ...known({ command: command?.run, on: command?.on, needs: command?.needs, yaml: snippet?.yaml }),
  };
}

/** Leaves out what is missing, and the numbers that JSON would print as `null`. */
function known<Fields extends object>(fields: Fields): Partial<Fields> {
  const entries = Object.entries(fields).filter(([, value]) =>
    typeof value === 'number' ? Number.isFinite(value) : value !== undefined,
  );
  return Object.fromEntries(entries) as Partial<Fields>;
}
