import type { Breakdown, Holder } from '../../model/breakdown.js';
import { KiB } from '../../model/units.js';
import { cgroupKinds, type Counters, memInfoKinds } from './counters.js';

const USAGE = /\b(memory|kmem): usage (\d+)kB, limit (\d+)kB/;
const CGROUP_V2 =
  /(?:^ *|[\]:] +|#012)(anon|file|shmem|kernel|kernel_stack|pagetables|percpu|sock|slab|slab_(?:un)?reclaimable) (\d+)(?=\s*$|#012)/g;
/** A line for each cgroup under the one that ran out. */
const CGROUP_V1 = /\b(cache|rss|shmem):(\d+)KB/g;
/** In pages. The lines for each zone repeat these names, with "kB". */
const MEM_INFO = /\b((?:in)?active_(?:anon|file)|slab_(?:un)?reclaimable|shmem|pagetables):(\d+)\b/g;
const RAM = /\b(\d+) pages RAM/;
/** pid, uid, tgid, total_vm and rss. The columns from there to the name vary with the kernel. */
const TASK = /\[ *\d+\] +\d+ +\d+ +(\d+) +(\d+)(?: +-?\d+){3,8} +(\S.{0,63}?)\s*$/;
const SLAB_CACHE = /(?:^|\s)([\w:/.()-]{1,80}) +\d+KB +(\d+)KB\s*$/;

/** cgroup v1 and v2 both write "no limit" as a number near 2^63. */
const NO_LIMIT = 2 ** 60;
const PAGE_SIZES = [4 * KiB, 16 * KiB, 64 * KiB];
const MAX_NAMES = 10_000;
const HOLDERS_KEPT = 5;

function add(counters: Counters, name: string, amount: number): void {
  counters.set(name, (counters.get(name) ?? 0) + amount);
}

function largest(holders: Holder[]): Holder[] | undefined {
  return holders.length > 0 ? holders.sort((a, b) => b.bytes - a.bytes).slice(0, HOLDERS_KEPT) : undefined;
}

/** The figures of one OOM report, between its first line and its victim's. They may come in any order. */
export class ReportBody {
  limitBytes: number | undefined;
  private readonly cgroup: Counters = new Map();
  private readonly nodePages: Counters = new Map();
  private readonly tasks = new Map<string, { count: number; pages: number; virtualPages: number[] }>();
  private readonly slabCaches: Holder[] = [];

  /** A quick test, which spares most lines of a journal the patterns above. */
  static mayHold(line: string): boolean {
    return /: usage \d|[a-z] \d+(?:\s*$|#012)|(?:anon|file|able|shmem|cache):\d| pages RAM|\d\] +\d+ +\d|\dKB/.test(
      line,
    );
  }

  /** False for a line that is none of a report's. */
  read(line: string): boolean {
    const [, virtual, resident, process] = TASK.exec(line) ?? [];
    if (process !== undefined) return this.addTask(process, Number(resident), Number(virtual));
    const [, counter, used, limit] = USAGE.exec(line) ?? [];
    if (counter === 'kmem') this.cgroup.set(counter, Number(used) * KiB);
    if (counter === 'memory' && Number(limit) * KiB < NO_LIMIT) this.limitBytes = Number(limit) * KiB;
    const [, cache, size] = SLAB_CACHE.exec(line) ?? [];
    if (cache !== undefined && this.slabCaches.length < MAX_NAMES)
      this.slabCaches.push({ name: cache, bytes: Number(size) * KiB });
    const ram = RAM.exec(line)?.[1];
    if (ram !== undefined) this.nodePages.set('RAM', Number(ram));
    const v1 = [...line.matchAll(CGROUP_V1)];
    const v2 = [...line.matchAll(CGROUP_V2)];
    const node = [...line.matchAll(MEM_INFO)];
    for (const [, name = '', amount] of v1) add(this.cgroup, name, Number(amount) * KiB);
    for (const [, name = '', amount] of v2) this.cgroup.set(name, Number(amount));
    for (const [, name = '', amount] of node) this.nodePages.set(name, Number(amount));
    return (counter ?? cache ?? ram) !== undefined || v1.length + v2.length + node.length > 0;
  }

  /** The table counts in pages and the victim's line in kB, so together they give the size of a page. */
  breakdown(victim: { process: string; virtualBytes?: number }): Breakdown | undefined {
    const ownSizes = this.tasks.get(victim.process)?.virtualPages ?? [];
    const pageBytes =
      PAGE_SIZES.find((size) => ownSizes.some((pages) => pages * size === victim.virtualBytes)) ?? 4 * KiB;
    const node: Counters = new Map([...this.nodePages].map(([name, pages]) => [name, pages * pageBytes]));
    if (this.cgroup.size + node.size + this.tasks.size === 0) return undefined;
    return {
      totalBytes: this.limitBytes ?? node.get('RAM'),
      kinds: this.cgroup.size > 0 ? cgroupKinds(this.cgroup) : memInfoKinds(node),
      processes: largest(
        [...this.tasks].map(([name, { count, pages }]) => ({ name, count, bytes: pages * pageBytes })),
      ),
      slabCaches: largest(this.slabCaches),
    };
  }

  private addTask(name: string, pages: number, virtualPages: number): true {
    const task = this.tasks.get(name) ?? { count: 0, pages: 0, virtualPages: [] };
    task.count++;
    task.pages += pages;
    if (task.virtualPages.length < MAX_NAMES) task.virtualPages.push(virtualPages);
    if (this.tasks.size < MAX_NAMES) this.tasks.set(name, task);
    return true;
  }
}
