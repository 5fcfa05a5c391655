import { COMPONENTS } from '../../model/kinds.js';
import type { Snapshot, SourceSnapshot } from '../../model/snapshot.js';
import { idOf, PATHS } from '../../model/target.js';
import { MINUTE } from '../../model/units.js';
import { formatCount, formatDuration, plural } from '../../text/format.js';
import { parseJson } from '../bounded-json.js';
import { ParseError } from '../errors.js';
import type { Reading } from '../format.js';
import { type Fields, isObject, numberOf, objectOf, textOf, timeOf } from '../json.js';
import { LIMITS } from '../limits.js';
import { BadLines, forEachLine, malformedWarning } from '../lines.js';
import { parseNamespace } from '../namespace.js';
import { parseNode } from '../node.js';
import { parsePod } from '../pod.js';
import { isFiller } from '../preamble.js';
import type { Saved } from '../saved.js';
import { API_SERVER, HEADER, SOURCE_PATHS } from './format.js';
import { isProfilePath, profileSnapshot } from './profile.js';
import { failureOf, outcomeOf } from './read-poll.js';

const SOURCES = Object.keys(SOURCE_PATHS) as SourceSnapshot['source'][];
const EVENT_TYPES = ['ADDED', 'MODIFIED', 'DELETED'] as const;
// Lines a little out of order are read as simultaneous; more would bend every trend.
const MAX_DISORDER = 5 * MINUTE;

/** `undefined` for a line about something that this version does not know. */
type Line = Snapshot | 'malformed' | undefined;

function clusterSnapshot(line: Fields, time: number, path: string | undefined): Line {
  const source = SOURCES.find((name) => SOURCE_PATHS[name] === path);
  if (source === undefined) return undefined;
  if (line.working === true) return { kind: 'source', time, source };
  if (line.working === false) {
    const reason = line.error === 'no-signal' ? line.error : failureOf(line.error);
    const detail = textOf(line.detail) ?? `The ${source} could not be read.`;
    return { kind: 'source', time, source, problem: { reason, detail } };
  }
  const event = objectOf(line.event);
  const type = EVENT_TYPES.find((known) => known === event.type);
  const pod = source === 'pods' ? parsePod(event.object) : undefined;
  const node = source === 'nodes' ? parseNode(event.object) : undefined;
  const namespace = source === 'namespaces' ? parseNamespace(event.object) : undefined;
  if (type && namespace) return { kind: 'namespace', time, type, namespace };
  if (type && pod) return { kind: 'pod', time, type, pod, ...(line.foreign === true && { foreign: true }) };
  if (type && node) return { kind: 'node', time, type, node };
  // A raw watch has these two as well, and they say nothing of any pod or node.
  return !isObject(line.event) || event.type === 'BOOKMARK' || event.type === 'ERROR'
    ? undefined
    : 'malformed';
}

function snapshotOf(line: Fields, time: number): Line {
  const component = COMPONENTS.find((known) => known === line.component);
  const target = textOf(line.target);
  const requested = textOf(line.path)?.split('?')[0];
  const isWatch =
    requested?.startsWith('/api/') === true || requested === SOURCE_PATHS['controller-managers'];
  if (component === API_SERVER && isWatch) return clusterSnapshot(line, time, requested);
  if (component === undefined) return undefined;
  const id = idOf({ component, target, node: textOf(line.node) ?? (target === undefined ? component : '') });
  if (line.gone === true) return { kind: 'target-gone', time, ...id };
  if (isProfilePath(requested)) return profileSnapshot(line, id, time);
  const path =
    target === undefined ? Object.values(PATHS).find((known) => known === requested) : PATHS.metrics;
  if (path === undefined) return undefined;
  return {
    kind: 'poll',
    time,
    ...id,
    path,
    seconds: Math.min(numberOf(line.seconds) ?? 0, time),
    status: numberOf(line.status),
    ...(line.late === true && { late: true }),
    ...outcomeOf(line, path),
  };
}

function checkVersion({ version }: Fields): void {
  if (version === HEADER.version) return;
  throw new ParseError(
    typeof version === 'number' && version > HEADER.version
      ? `It is a recording of version ${version}, and this kubeleak reads version ${HEADER.version}. Upgrade kubeleak.`
      : `Its first line must be ${JSON.stringify(HEADER)}.`,
  );
}

/** Replays a recording, a line at a time. */
export async function readRecording(saved: Saved, { onSnapshot, unread, readAs }: Reading): Promise<void> {
  const malformed = new BadLines();
  let readLines = 0;
  let unknownLines = 0;
  let latest = 0;
  await forEachLine(saved.chunks, LIMITS.objectBytes, (text, ended, lineNumber) => {
    if (isFiller(text, ended)) return;
    const line = parseJson(text);
    if (isObject(line) && line.kubeleak === HEADER.kubeleak) {
      checkVersion(line);
      return;
    }
    const time = timeOf(objectOf(line).time);
    const snapshot = time === undefined ? 'malformed' : snapshotOf(objectOf(line), Math.max(latest, time));
    if (time === undefined || snapshot === 'malformed') {
      if (!ended && line === undefined && text.startsWith('{')) saved.cutShort = true;
      else malformed.note(lineNumber);
      malformed.checkAgainst(readLines, 'a recording');
      return;
    }
    readLines++;
    if (!snapshot) {
      unknownLines++;
      return;
    }
    if (time < latest - MAX_DISORDER) {
      throw new ParseError(
        `Line ${formatCount(lineNumber)} is ${formatDuration(latest - time)} earlier than one above it. A recording must be in time order: sort its lines, or check its parts one by one.`,
      );
    }
    latest = snapshot.time;
    onSnapshot(snapshot);
  });
  if (malformed.lines > 0) unread(malformedWarning(malformed));
  // The format allows for them, so that a later release can add to it.
  if (unknownLines > 0)
    readAs(`passed over ${plural(unknownLines, 'line')} of a component, path or event that is not known`);
  if (saved.breaks > 0)
    unread(
      `It breaks off and goes on again in ${plural(saved.breaks, 'place')}. What was being written there is lost; the rest was read.`,
    );
}
