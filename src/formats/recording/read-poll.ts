import type { MetricsPage, Vitals } from '../../model/census.js';
import { RUNTIMES, VITAL_NUMBERS, type Runtime } from '../../model/signals.js';
import type { Failure, PollSnapshot } from '../../model/snapshot.js';
import { type Path, PATHS } from '../../model/target.js';
import { parseJson } from '../bounded-json.js';
import { censusFromJson } from '../census-json.js';
import { createCensus } from '../census.js';
import { ParseError } from '../errors.js';
import { type Fields, instantOf, isObject, numberOf, objectOf, textOf } from '../json.js';
import { LIMITS } from '../limits.js';
import { isMessage } from '../page.js';
import { failureOfStatus } from '../status.js';
import { parseSummary } from '../summary.js';
import { refusal } from '../unreadable.js';
import { ERRORS } from './format.js';

type Outcome = Pick<PollSnapshot, 'failure' | 'detail' | 'page' | 'summary'>;

/** An error from a later version proves neither an answer nor a hang, which is what `connection` says. */
export function failureOf(error: unknown): Failure {
  return ERRORS.find((known) => known === error) ?? 'connection';
}

function pairsOf(json: Fields): [string, number][] {
  return Object.entries(json).filter((pair): pair is [string, number] => numberOf(pair[1]) !== undefined);
}

function vitalsFromJson(json: Fields): Vitals {
  const vitals: Vitals = {};
  for (const name of VITAL_NUMBERS)
    if (numberOf(json[name]) !== undefined) vitals[name] = numberOf(json[name]);
  if (instantOf(vitals.startTime) === undefined) delete vitals.startTime;
  if (typeof json.version === 'string') vitals.version = json.version;
  if (Object.keys(RUNTIMES).some((known) => known === json.runtime)) vitals.runtime = json.runtime as Runtime;
  if (Array.isArray(json.leases)) vitals.leases = json.leases.flatMap((lease) => textOf(lease) ?? []);
  if (typeof json.leader === 'boolean') vitals.leader = json.leader;
  if (isObject(json.inflight)) vitals.inflight = pairsOf(json.inflight);
  if (isObject(json.mostWatched)) vitals.mostWatched = pairsOf(json.mostWatched);
  if (isObject(json.queueDepths)) vitals.queueDepths = pairsOf(json.queueDepths);
  return vitals;
}

function reducedPage(line: Fields): MetricsPage | undefined {
  const census = censusFromJson(line.census);
  return census && { ...census, vitals: vitalsFromJson(objectOf(line.vitals)) };
}

function pageOfBody(body: string, path: Path): Outcome {
  const census = createCensus({ labels: 'large' });
  try {
    census.write(Buffer.from(body));
    const page = census.end();
    // A kubelet whose pods have no probes has nothing to put on that page.
    if (page.series === 0 && path !== PATHS.probes) throw new ParseError('The page is empty.');
    if (isMessage(page)) throw refusal(body, 'census');
    return { page };
  } catch (error) {
    if (!(error instanceof ParseError) || error.failure !== 'too-large') throw error;
    return { failure: error.failure, detail: error.message, page: census.end({ truncated: true }) };
  }
}

function contentOf(line: Fields, path: Path): Outcome {
  const body = typeof line.body === 'string' ? line.body : undefined;
  try {
    if (path === PATHS.summary)
      return {
        summary: parseSummary(
          body === undefined
            ? (line.summary ?? line.body)
            : parseJson(body, { maxValues: LIMITS.summaryValues }),
        ),
      };
    const page = body === undefined ? reducedPage(line) : undefined;
    return page ? { page } : pageOfBody(body ?? '', path);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    return { failure: error.failure, detail: error.message };
  }
}

/** What a recorded request gave, from its `error`, its `status`, and its body or reduced form. */
export function outcomeOf(line: Fields, path: Path): Outcome {
  const status = numberOf(line.status) ?? 200;
  const error = textOf(line.error);
  if (error === undefined && status === 200) return contentOf(line, path);
  const failure = error === undefined ? failureOfStatus(status) : failureOf(error);
  const what = error === undefined ? `was answered with status ${status}` : `failed (${error.slice(0, 80)})`;
  return { failure, detail: textOf(line.detail) ?? `GET ${path} ${what}.`, page: reducedPage(line) };
}
