import { readSecret } from '../../http/credentials.js';
import type { Connection } from '../../sources/prometheus/api.js';
import { withGaps } from '../../sources/prometheus/gaps.js';
import { lookBack, type LookBack } from '../../sources/prometheus/look-back.js';
import { matchers, USUAL_SELECTORS, type Selectors } from '../../sources/prometheus/queries.js';
import { parseBaseUrl } from '../../config/addresses.js';
import { applyFlags, type Flags } from '../../config/from-flags.js';
import { defaultSettings, parseDuration } from '../../config/load.js';
import { UserError } from '../../model/errors.js';
import type { Settings } from '../../model/settings.js';
import { DAY, MINUTE } from '../../model/units.js';
import { printable } from '../../text/escape.js';
import { formatDuration, formatTime } from '../../text/format.js';
import { systemClock } from '../clock.js';
import type { LookBackFlags } from '../look-back-flags.js';
import { createProgress } from '../progress.js';
import { examine, type Outcome } from './outcome.js';

const QUERY_TIMEOUT = 2 * MINUTE;
const LONGEST = 366 * DAY;
const MATCHER = String.raw`[a-zA-Z_]\w*\s*(=|!=|=~|!~)\s*("([^"\\\n]|\\.)*"|'([^'\\\n]|\\.)*')`;
const RFC_3339 = /^(\d{4}-\d\d-\d\d)(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/;

function parseTime(text: string, flag: string, now: number): number {
  if (!text.includes('-')) return now - parseDuration(text, flag);
  const day = RFC_3339.exec(text)?.[1] ?? '';
  const time = Date.parse(text) / 1000;
  // JavaScript takes 30 February for a day in March.
  if (Number.isNaN(time + Date.parse(day)) || !formatTime(Date.parse(day) / 1000).startsWith(day)) {
    throw new UserError(
      `${flag} must be a duration such as 7d, or a time with its zone, such as 2026-01-05T09:00:00Z.`,
    );
  }
  return time;
}

function rangeOf(flags: LookBackFlags): Pick<LookBack, 'from' | 'until' | 'step'> {
  const now = systemClock.now();
  const until = Math.min(now, parseTime(flags.until ?? '0', '--until', now));
  const from = flags.since === undefined ? until - DAY : parseTime(flags.since, '--since', now);
  const usual = until - from <= 2 * DAY ? MINUTE : 2 * MINUTE;
  const step = flags.step === undefined ? usual : parseDuration(flags.step, '--step');
  if (!Number.isInteger(step) || step < 1 || step > 5 * MINUTE) {
    throw new UserError('--step must be a whole number of seconds, from 1s to 5m.');
  }
  if (until - from < step || until - from > LONGEST) {
    throw new UserError('--since must be earlier than --until, by at least one step and at most a year.');
  }
  return { from, until, step };
}

function selectorsOf(text: string | undefined, { alerting }: Settings): Selectors {
  const extra =
    text
      ?.trim()
      .replace(/^\{(.*)\}$/s, '$1')
      .trim() ?? '';
  if (extra && !new RegExp(String.raw`^${MATCHER}(\s*,\s*${MATCHER})*$`).test(extra)) {
    throw new UserError(
      `--selector must be PromQL label matchers. Quote it for the shell, as in --selector 'cluster="prod"'.`,
    );
  }
  const defaults = defaultSettings().alerting.selectors;
  const selectors = { ...USUAL_SELECTORS };
  for (const job of Object.keys(selectors) as (keyof Selectors)[]) {
    const configured = alerting.selectors[job];
    selectors[job] = matchers(configured === defaults[job] ? selectors[job] : configured, extra);
  }
  return selectors;
}

async function headersOf(given: string[] = []): Promise<Connection['headers']> {
  const texts = await Promise.all(
    given.map(async (text) => (text.startsWith('@') ? readSecret('header file', text.slice(1)) : text)),
  );
  const lines = texts.flatMap((text = '', index) =>
    given[index]?.startsWith('@') ? text.split(/[\r\n]+/) : text,
  );
  return lines.map((line) => {
    const [, name, value] = /^([\w-]+):([ -~]*)$/.exec(line) ?? [];
    if (!name || !value)
      throw new UserError('--header must be "Name: value" in plain text, or @FILE with one such a line.');
    return [name, value.trim()];
  });
}

async function connectionOf(url: string, flags: Flags & LookBackFlags): Promise<Connection> {
  // The config's credentials are the kubelets', so only those of the command line go to Prometheus.
  const { auth, timeout } = applyFlags({ ...defaultSettings(), timeout: QUERY_TIMEOUT }, flags);
  const base = parseBaseUrl(url, '--prometheus', 'http://localhost:9090');
  const headers = await headersOf(flags.header);
  const hasSecret =
    auth.tokenFile !== undefined ||
    headers.some(([name]) => /authorization|cookie|token|key|secret/i.test(name));
  if (hasSecret && base.startsWith('http:') && !auth.allowTokenOverHttp) {
    throw new UserError(
      'Credentials are not sent over plain HTTP. Use https://, or add --allow-token-over-http.',
    );
  }
  return { url: base, auth, headers, timeout };
}

/** Judges what a Prometheus already holds, as if kubeleak had been watching. */
export async function checkPrometheus(
  url: string,
  flags: Flags & LookBackFlags,
  settings: Settings,
): Promise<Outcome> {
  const examination = examine(settings);
  const progress = createProgress();
  const { first, last, gaps, warnings } = await lookBack({
    ...rangeOf(flags),
    connection: await connectionOf(url, flags),
    selectors: selectorsOf(flags.selector, settings),
    clusterLabel: settings.alerting.clusterLabel,
    nodes: settings.cluster.nodes,
    onSnapshot: examination.ingest,
    onProgress: (share, time) =>
      progress.show(`Looking back: ${Math.floor(100 * share)}%, at ${formatTime(time)}.`),
  }).finally(() => progress.clear());
  for (const warning of warnings) process.stderr.write(`Prometheus warned: ${printable(warning)}\n`);

  const source = `Prometheus (${formatDuration(last - first)} of ${examination.targets()}, up to ${formatTime(last)})`;
  const outcome = examination.conclude([source]);
  return { ...outcome, report: withGaps(outcome.report, gaps) };
}
