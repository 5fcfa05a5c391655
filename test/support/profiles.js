// Made-up profiles in each of Go's forms. A stack is `[value, innermost, ..., outermost]`.
import * as pprof from 'pprof-format';

/** pprof's protobuf. An array among a stack's functions is one location, with all but its last inlined. */
export function protobuf(stacks, { type = 'inuse_space', program, time = 0 } = {}) {
  const stringTable = new pprof.StringTable();
  const text = (value) => stringTable.dedup(value);
  const idIn = (ids, key) => ids.get(key) ?? ids.set(key, ids.size + 1).size;
  const [functions, locations] = [new Map(), new Map()];
  const sample = stacks.map(([value, ...frames]) => ({
    value: [1, value],
    locationId: frames.map((frame) => idIn(locations, JSON.stringify([frame].flat()))),
  }));
  const location = [...locations].map(([names, id]) => ({
    id,
    line: JSON.parse(names).map((name) => ({ functionId: idIn(functions, name) })),
  }));
  const profile = new pprof.Profile({
    stringTable,
    sampleType: [
      { type: text('other'), unit: text('count') },
      { type: text(type), unit: text(type === 'inuse_space' ? 'bytes' : 'count') },
    ],
    sample,
    location,
    function: [...functions].map(([name, id]) => ({ id, name: text(name) })),
    mapping: program ? [{ id: 1, filename: text(`/usr/bin/${program}`) }] : [],
    timeNanos: BigInt(time) * 1_000_000_000n,
  });
  return Buffer.from(profile.encode());
}

const total = (stacks) => stacks.reduce((sum, [value]) => sum + value, 0);
const frames = (names) => names.map((name) => `#\t0x1\t${name}+0x2a\t\t/go/file.go:31\n`).join('');

/** `/debug/pprof/goroutine?debug=1` */
export function groupedDump(stacks) {
  const groups = stacks.map(([count, ...names]) => `${count} @ 0x1 0x2\n${frames(names)}\n`);
  return `goroutine profile: total ${total(stacks)}\n${groups.join('')}`;
}

/** `/debug/pprof/heap?debug=1`, of a program that samples every allocation. */
export function heapText(stacks) {
  const groups = stacks.map(([bytes, ...names]) => `1: ${bytes} [1: ${bytes}] @ 0x1 0x2\n${frames(names)}\n`);
  const header = `heap profile: ${stacks.length}: ${total(stacks)} [9: 99] @ heap/2\n`;
  return `${header}${groups.join('')}\n# runtime.MemStats\n# Alloc = 1\n`;
}

/** A profile as the readers give it. */
export function profileOf(kind, stacks, extra) {
  const type = kind === 'heap' ? 'inuse_space' : 'goroutine';
  return { kind, type, stacks: stacks.map(([value, ...functions]) => ({ functions, value })), ...extra };
}
