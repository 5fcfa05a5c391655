// What the name of a column, a legend or a metric says of its numbers.
import { getOrMake } from '../../model/collections.js';
import { bytesIn } from './sizes.js';

/**
 * `aside` is memory whose growth is no leak, such as page cache or address space. `unnamed` says nothing, as the
 * legend `cart` does. `total` is a limit if it is flat, and else a sum of memory in use.
 */
export type Role =
  'used' | 'available' | 'free' | 'limit' | 'total' | 'request' | 'aside' | 'unnamed' | 'other';

export interface Meaning {
  role: Role;
  /** It has a word for memory. */
  isMemory: boolean;
  /** The words that are left to say whose it is: `cart` of `cart memory limit`. */
  owner: string;
  measures?: 'rss' | 'working-set';
  unitBytes?: number;
  /** `ratio` may be of 1 or of 100. */
  share?: 'percent' | 'ratio';
}

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const RSS = words('rss rsz res resident');
const MEMORY = words(
  'mem memory memstats ram rss rsz res resident working wss pss uss heap anon footprint loh metaspace',
);
const USED = words('used use usage inuse consumption private');
const LIMIT = words('limit limits capacity allocatable quota');
const TOTAL = words('total max maximum machine');
const ASIDE =
  words(`cache cached buff buffer buffers vsz vsize vms virt virtual swap swpd shr shared commit committed
  active inactive inact dirty peak hwm mapped idle released reserved evictable hugepages`);
/** These are never memory in use, even beside a word for memory: `memory_failures`. */
const NEVER =
  words(`rate count num number faults failures failcnt delta diff change growth increase fragmentation objects
  seconds sec secs ms pressure events bandwidth mallocs frees`);
/** These are not memory unless a word says so: `cpu`, but `cpu_memory`. */
const NOT_MEMORY =
  words(`cpu cores millicores net network io rx tx in out disk block fs storage read reads write writes written
  sent received receive transmit thread threads fd fds pids goroutines handles connections latency duration time timestamp ts epoch
  elapsed uptime interval load iteration iter step sample index uid pid ppid restarts jit jitted pr ni`);
const FILLER =
  words(`of set size current avg average mean sum value kube pod container node resource resources spec process system
  vm by bytes byte pages percent percentage perc pct ratio fraction utilization utilisation util free freeable avail available
  request requests requested non real physical`);
const KNOWN = new Set(
  [MEMORY, USED, LIMIT, TOTAL, ASIDE, NEVER, NOT_MEMORY, FILLER].flatMap((set) => [...set]),
);

const UNIT = /^(?:[kmgt]i?b(?:ytes)?|[kmgt]i|(?:kilo|kibi|mega|mebi|giga|gibi)bytes)$/;
/** A counter, or something for each second. */
const FLOW =
  /(?:bytes|[a-z]s)_total\b|total_?alloc|allocated_total|\/ ?(?:\d+ )?s(?:ec)?\b|per[ _]s|\brate\(/i;
/** Words that are written as one: `kbmemused`, `VmRSS`, `rsskb`. */
const GLUED =
  /\b(?!memcached)(kb|vm|mem|heap|rss|working)(?=(?:mem|rss|heap|set|used|usage|free|total|avail|limit|size|perc|buff|cached|commit|active|inact|dirty|peak|hwm|swap|[kmg]i?b\b))/g;

const isKnown = (word: string): boolean => KNOWN.has(word) || UNIT.test(word);

/** A pod's name or a label's value may hold any word, so `rate-limit-0` stays whole and labels are left out. */
function wordsOf(heading: string): string[] {
  const text = heading
    .replace(/\{(?:.*\}|.*)|\b[\w.]+[=:][^\s\]]+|\.(?:io|net|com)\b/gs, ' ')
    .replace(/([KMGT])iB/g, ' $1ib')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/\bi\/o\b|[([]b[)\]]$|_b$/, (short) => (short === 'i/o' ? 'io' : ' bytes'))
    .replaceAll('_', ' ')
    .replace(GLUED, '$1 ')
    .replace(GLUED, '$1 ');
  return (text.match(/[\p{L}\p{M}\d/-]+/gu) ?? []).flatMap((token) => {
    const parts = token.split(/[/-]/).filter(Boolean);
    if (parts.every(isKnown) || token.includes('/memory/')) return parts;
    return /^(.*)-(limits?|requests?|usage|used|rss)$/.exec(token)?.slice(1) ?? token;
  });
}

function unitOf(heading: string, all: string[]): number | undefined {
  // The query has divided what its metric calls bytes.
  if (/\/ ?\(?\d/.test(heading.replace(/\{.*\}/s, ''))) return undefined;
  const word = all.findLast((each) => UNIT.test(each)) ?? /[([]([KMG])[)\]]$/.exec(heading)?.[1];
  // A script that says MB has divided by 1,024. dotnet-counters has not.
  const binary = !/^(?:Working Set|GC \w+ \w+) \(MB\)$/.test(heading);
  if (word) return bytesIn(`${word.charAt(0)}B`, binary);
  if (all.includes('pages')) return 4096;
  const isBytes = all.some((each) => /^bytes?$/.test(each)) || /\(By\)|^container_memory_/.test(heading);
  return isBytes ? 1 : undefined;
}

function roleOf(heading: string, all: string[], isMemory: boolean, isField: boolean): Role {
  const has = (set: Set<string>): boolean => all.some((word) => set.has(word));
  const says = (pattern: RegExp): boolean => all.some((word) => pattern.test(word));
  if (FLOW.test(heading.replace(/\{.*\}/s, '')) && (isMemory || isField || /\/s$|_total$/.test(heading)))
    return 'other';
  // A legend such as `disk_cleaner` is a name, and says nothing.
  if (isMemory ? has(NEVER) : isField && (has(NEVER) || has(NOT_MEMORY))) return 'other';
  if ((has(ASIDE) && !all.includes('non')) || /VmSize/.test(heading)) return 'aside';
  if (says(/^avail|^freeable$/)) return 'available';
  if (all.includes('free')) return 'free';
  if (has(USED) && !has(LIMIT)) return 'used';
  if (says(/^request/)) return 'request';
  if (has(LIMIT) && !has(USED) && !says(/^util/)) return 'limit';
  if (has(TOTAL)) return 'total';
  return isMemory || has(USED) ? 'used' : 'unnamed';
}

/** Over sizes, one word such as `storage` may be the name of a namespace. */
export const mayBeLegend = (heading: string): boolean => /^[a-z]+$/.test(heading);

const meanings = new Map<string, Meaning>();

export function meaningOf(whole: string): Meaning {
  const heading = whole.slice(0, 1024);
  return getOrMake(meanings, heading, () => findMeaning(heading));
}

function findMeaning(heading: string): Meaning {
  const all = wordsOf(heading);
  const isMemory = all.some((word) => MEMORY.has(word));
  const owner = all.filter((word) => !isKnown(word) || word === 'heap').join(' ');
  const unitBytes = unitOf(heading, all);
  const isPercent =
    heading.includes('%') || all.some((word) => /^(?:perc|pct$)/.test(word) && KNOWN.has(word));
  const isWorkingSet = all.includes('working') || all.includes('wss') || heading === 'MEMORY(bytes)';
  return {
    role: roleOf(heading, all, isMemory, owner === '' || unitBytes !== undefined),
    isMemory,
    owner,
    // On Windows and in .NET, the working set is what Linux calls RSS.
    measures:
      all.some((word) => RSS.has(word)) || (/^Working Set \(MB|^dotnet/.test(heading) && isWorkingSet)
        ? 'rss'
        : isWorkingSet
          ? 'working-set'
          : undefined,
    unitBytes,
    share: isPercent
      ? 'percent'
      : all.some((word) => /^(?:ratio|fraction|util\w*)$/.test(word) && KNOWN.has(word))
        ? 'ratio'
        : undefined,
  };
}
