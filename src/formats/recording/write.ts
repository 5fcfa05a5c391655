import type { Vitals } from '../../model/census.js';
import { VITAL_NUMBERS } from '../../model/signals.js';
import type { PollSnapshot, Snapshot } from '../../model/snapshot.js';
import { subjectOf } from '../../model/target.js';
import { printable } from '../../text/escape.js';
import { censusToJson } from '../census-json.js';
import type { Fields } from '../json.js';
import { LIMITS } from '../limits.js';
import { API_SERVER, HEADER, SOURCE_PATHS, stamp } from './format.js';
import { nodeObject, podObject, summaryObject } from './objects.js';
import { profileFields } from './profile.js';

export const HEADER_LINE = `${JSON.stringify(HEADER)}\n`;

function vitalsToJson(vitals: Vitals): Fields {
  return {
    ...Object.fromEntries(VITAL_NUMBERS.map((name) => [name, vitals[name]])),
    version: vitals.version,
    runtime: vitals.runtime,
    leader: vitals.leader,
    leases: vitals.leases,
    inflight: vitals.inflight && Object.fromEntries(vitals.inflight),
    mostWatched: vitals.mostWatched && Object.fromEntries(vitals.mostWatched),
    queueDepths: vitals.queueDepths && Object.fromEntries(vitals.queueDepths),
  };
}

function pollFields(poll: PollSnapshot, body: string | undefined): Fields {
  const { component, path, status, failure, detail, late, page, summary } = poll;
  const request = {
    component,
    ...subjectOf(poll),
    path,
    seconds: Number(poll.seconds.toFixed(3)),
    status,
    error: failure,
    detail,
    late,
  };
  // Escapes make a body longer, and a line past the limit could never be read back.
  if (body !== undefined && !failure && body.length < LIMITS.objectBytes / 2) return { ...request, body };
  return {
    ...request,
    census: page && censusToJson(page),
    vitals: page && vitalsToJson(page.vitals),
    summary: summary && summaryObject(summary),
  };
}

function fieldsOf(snapshot: Snapshot, body: string | undefined): Fields {
  switch (snapshot.kind) {
    case 'poll':
      return pollFields(snapshot, body);
    case 'pod': {
      const event = { type: snapshot.type, object: podObject(snapshot.pod) };
      return { component: API_SERVER, path: SOURCE_PATHS.pods, event, foreign: snapshot.foreign };
    }
    case 'node': {
      const event = { type: snapshot.type, object: nodeObject(snapshot.node, snapshot.time) };
      return { component: API_SERVER, path: SOURCE_PATHS.nodes, event };
    }
    case 'namespace': {
      const event = { type: snapshot.type, object: { metadata: snapshot.namespace } };
      return { component: API_SERVER, path: SOURCE_PATHS.namespaces, event };
    }
    case 'profile':
      return profileFields(snapshot);
    case 'target-gone':
      return { component: snapshot.component, ...subjectOf(snapshot), gone: true };
    case 'source': {
      const { source, problem } = snapshot;
      const state = { working: !problem, error: problem?.reason, detail: problem?.detail };
      return { component: API_SERVER, path: SOURCE_PATHS[source], ...state };
    }
  }
}

/** One line of a recording. With `body`, a successful poll keeps that in place of the reduced form. */
export function recordingLine(snapshot: Snapshot, body?: string): string {
  return `${printable(JSON.stringify({ time: stamp(snapshot.time), ...fieldsOf(snapshot, body) }))}\n`;
}
