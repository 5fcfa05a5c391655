import { getOrMake } from '../../model/collections.js';
import type { OomKill } from '../../model/pod.js';
import type { PlainSample } from '../../model/snapshot.js';
import type { PodMemory } from '../../model/summary.js';
import { PATHS } from '../../model/target.js';
import { HOUR, MINUTE } from '../../model/units.js';
import type { Instant } from './chunks.js';
import { nodeFigures } from './nodes.js';
import { podOf, type Row } from './table.js';

/** How long kube-state-metrics may take to show a kill, besides the step. */
const KILL_DELAY = 1.5 * MINUTE;
const LIVES_KEPT = 4;

/** One run of a container: cAdvisor gives each its own `id`. */
interface Life {
  id?: string;
  /** Unknown for one that was there from the first and has no start time on record. */
  start?: number;
  killed?: true;
}

interface Container {
  /** Oldest first. */
  lives: Life[];
  seenAt: number;
  bytes?: number;
}

/** Turns cAdvisor's series into the summaries that kubeleak would have read. */
export class Containers {
  private readonly known = new Map<string, Container>();
  private samples = new Map<string, { row: Row; life: Life }[]>();

  /** Notes which life of each container is the current one. An ended one's series lingers for five minutes. */
  follow({ containers: { memory, started }, index, time }: Instant): void {
    this.samples = new Map();
    for (const node of memory.groups.keys()) {
      const starts = valuesByLife(started.rowsAt(node, index), index);
      const seen = memory.rowsAt(node, index).map((row) => {
        const container = getOrMake(this.known, containerOf(row), () => ({ lives: [], seenAt: time }));
        container.seenAt = time;
        container.bytes = row.values[index];
        return { row, container, life: lifeOf(container, row.labels.id, starts.get(lifeKey(row)), time) };
      });
      this.samples.set(
        node,
        seen.filter(({ container, life }) => life === container.lives.at(-1)),
      );
    }
    if (index > 0) return;
    for (const [key, { seenAt }] of this.known) if (time - seenAt > HOUR) this.known.delete(key);
  }

  /** Dates a kill that has just shown, and finds the life that it ended. */
  kill(pod: string, name: string, time: number, step: number, reported?: number): OomKill {
    const lives = this.known.get(`${pod}/${name}`)?.lives ?? [];
    const restart = lives.length > 1 && !lives.at(-2)?.killed ? lives.at(-1)?.start : undefined;
    const finishedAt =
      reported ?? (restart !== undefined && time - restart <= step + KILL_DELAY ? restart : time);
    const life = lives.findLast(({ start = -Infinity }) => start < finishedAt - 1);
    // If that life was killed before, this one was too short to be scraped at all.
    const startedAt = life?.killed ? undefined : life?.start;
    if (life?.id !== undefined) life.killed = true;
    return { id: String(finishedAt), startedAt, finishedAt };
  }

  /** The container that an eviction is put down to. */
  largest(pod: string, containers: { name: string }[]): string | undefined {
    const bytes = (name: string): number => this.known.get(`${pod}/${name}`)?.bytes ?? 0;
    return containers.map(({ name }) => name).sort((a, b) => bytes(b) - bytes(a))[0];
  }

  summaries({ containers, nodes, targets, index, time }: Instant): PlainSample[] {
    const { up, runtime, workingSet, swap } = containers;
    const [, kubelets] = [...targets].find(([{ component }]) => component === 'kubelet') ?? [];
    return [...this.samples].flatMap(([node, samples]): PlainSample | [] => {
      // Lingering series must not make a dead node look alive.
      const scraped = up.at(node, index) ?? kubelets?.up.at(node, index);
      if (scraped === 0 || samples.length === 0) return [];
      const pods = new Map<string, PodMemory>();
      const workingSets = valuesByLife(workingSet.rowsAt(node, index), index);
      const swaps = valuesByLife(swap.rowsAt(node, index), index);
      for (const { row, life } of samples) {
        const { namespace = '', pod: name = '', container = '' } = row.labels;
        const pod = pods.get(podOf(row.labels)) ?? { namespace, name, uid: '', containers: [] };
        if (!life.killed)
          pod.containers.push({
            name: container,
            startTime: life.start,
            rssBytes: row.values[index],
            workingSetBytes: workingSets.get(lifeKey(row)),
            swapBytes: swaps.get(lifeKey(row)),
          });
        pods.set(podOf(row.labels), pod);
      }
      const rssBytes = runtime.at(node, index);
      const summary = { ...nodeFigures(nodes, node, index), pods: [...pods.values()] };
      if (rssBytes !== undefined) summary.system.push({ name: 'runtime', rssBytes });
      return { kind: 'sample', time, node, component: 'kubelet', path: PATHS.summary, summary };
    });
  }
}

const containerOf = ({ labels }: Row): string => `${podOf(labels)}/${labels.container ?? ''}`;
const lifeKey = (row: Row): string => row.labels.id ?? containerOf(row);

function valuesByLife(rows: Row[], index: number): Map<string, number | undefined> {
  return new Map(rows.map((row) => [lifeKey(row), row.values[index]]));
}

function lifeOf(container: Container, id: string | undefined, start: number | undefined, time: number): Life {
  const { lives } = container;
  const known = lives.find((life) => life.id === id && (id !== undefined || life.start === start));
  if (known) return known;
  const life = { id, start: start ?? (lives.length > 0 ? time : undefined) };
  container.lives = [...lives, life].sort((a, b) => (a.start ?? 0) - (b.start ?? 0)).slice(-LIVES_KEPT);
  return life;
}
