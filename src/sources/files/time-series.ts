// Memory over time, from a file, as the points that a poller would have seen.
import FlatQueue from 'flatqueue';
import type { SeriesId, SeriesPoint } from '../../model/snapshot.js';
import type { TimeSeries } from '../../model/time-series.js';
import { MINUTE } from '../../model/units.js';
import { guessWorkload } from '../../model/workload-names.js';

/** A series that stops this long, and two of its steps, before its replicas do is of a pod that is gone. */
const GONE_SECONDS = 10 * MINUTE;

/** One subject's memory. */
export interface Track {
  id: SeriesId;
  series: TimeSeries;
  /** The same container's working set, where the file has its RSS too. */
  workingSet?: TimeSeries;
}

/** Free memory falls as memory in use rises. With no total given, half of it is taken to be free at first. */
function inUse(free: TimeSeries): TimeSeries {
  const limitBytes =
    free.limitBytes ?? 2 * free.values.reduce((most, bytes) => (bytes > most ? bytes : most), 0);
  return { ...free, limitBytes, values: free.values.map((bytes) => Math.max(1, limitBytes - bytes)) };
}

export function tracksOf(all: TimeSeries[]): Track[] {
  const ownerOf = ({ labels }: TimeSeries): string =>
    JSON.stringify(
      Object.entries(labels)
        .filter(([name]) => name !== '__name__')
        .sort(),
    );
  const workingSets = new Map(
    all.filter(({ measures }) => measures === 'working-set').map((series) => [ownerOf(series), series]),
  );
  const tracks = all.map((series): Track => {
    const { cluster, node, namespace, pod, container } = series.labels;
    const workload = pod === undefined ? undefined : guessWorkload(pod);
    const subject = { cluster, series: series.name, node, namespace, workload, pod, container };
    if (series.measures === 'available') return { id: { subject, shows: 'node' }, series: inUse(series) };
    const workingSet = series.measures === 'rss' ? workingSets.get(ownerOf(series)) : undefined;
    return { id: { subject, shows: container === undefined ? 'other' : 'container' }, series, workingSet };
  });
  const paired = new Set(tracks.map(({ workingSet }) => workingSet));
  return tracks.filter(({ series }) => !paired.has(series));
}

/** Gives the value of a series at each of a rising run of times. */
function reader({ times, values }: TimeSeries): (time: number) => number | undefined {
  let at = 0;
  return (time) => {
    while ((times[at + 1] ?? Infinity) <= time) at++;
    return values[at] || undefined;
  };
}

/** Gives a function that returns the track's next point, until there is none. */
function cursorOn({ id, series, workingSet }: Track, replicasEnd: number): () => SeriesPoint | undefined {
  const { times, values, limitBytes, measures } = series;
  const workingSetAt = workingSet && reader(workingSet);
  const last = values.findLastIndex((bytes) => bytes > 0);
  const endsAt = times[Math.max(0, last)] ?? 0;
  const goneAt = endsAt + Math.max(GONE_SECONDS, 2 * (endsAt - (times[last - 1] ?? endsAt)));
  const closing: SeriesPoint[] = [];
  if (last < 0) closing.push({ kind: 'series', time: endsAt, id, memory: {}, end: 'last' });
  else if (goneAt < replicasEnd) closing.push({ kind: 'series', time: goneAt, id, memory: {}, end: 'gone' });
  let at = -1;
  return () => {
    do at++;
    while (at <= last && !((values[at] ?? NaN) > 0));
    if (at > last) return closing.pop();
    const time = times[at] ?? NaN;
    const memory =
      measures === 'working-set'
        ? { rssBytes: undefined, workingSetBytes: values[at], limitBytes }
        : { rssBytes: values[at], workingSetBytes: workingSetAt?.(time), limitBytes };
    return { kind: 'series', time, id, memory, end: at === last ? 'last' : undefined };
  };
}

/** All points in time order, so that replicas are evidence for each other. */
export function* pointsInOrder(tracks: Track[]): Generator<SeriesPoint> {
  const groupOf = ({ id: { subject } }: Track): string =>
    [subject.cluster, subject.namespace, subject.workload ?? subject.series, subject.container].join('/');
  const ends = new Map<string, number>();
  for (const track of tracks) {
    const { times, values } = track.series;
    const end = times[values.findLastIndex((bytes) => bytes > 0)] ?? 0;
    ends.set(groupOf(track), Math.max(end, ends.get(groupOf(track)) ?? 0));
  }
  const cursors = tracks.map((track) => cursorOn(track, ends.get(groupOf(track)) ?? 0));
  const waiting = cursors.map((next) => next());
  const queue = new FlatQueue();
  waiting.forEach((point, index) => point && queue.push(index, point.time));
  for (let index = queue.pop(); index !== undefined; index = queue.pop()) {
    const point = waiting[index];
    const next = (waiting[index] = cursors[index]?.());
    if (next) queue.push(index, next.time);
    if (point) yield point;
  }
}
