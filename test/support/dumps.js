// Made-up heaps, written as V8 and the JVM dump them. Object 0 is the root, and a reference is `[name, target]`.
import { readSaved } from '#src/sources/files/read.js';
import { savedAs } from './pages.js';

/** The profiles that `check` reads from a file. */
export async function readDumps(content, chunkSize) {
  const ignore = () => undefined;
  const reading = { warn: ignore, unread: ignore, readAs: ignore, onSnapshot: ignore };
  return (await readSaved(await savedAs(content, chunkSize), reading)).map(({ profile }) => profile);
}

/** The objects that can be reached without going through `without`. */
export function reachable(targetsOf, without) {
  const seen = new Set(without === 0 ? [] : [0]);
  for (const object of seen) for (const target of targetsOf(object)) if (target !== without) seen.add(target);
  return seen;
}

const OBJECT_KINDS = ['hidden', 'array', 'string', 'object', 'code', 'closure', 'synthetic'];
const REFERENCE_KINDS = ['context', 'element', 'property', 'internal', 'hidden', 'shortcut', 'weak'];

/** Each object is `{type, size, kind?, references: [name, target, kind?][]}`. A number for a name is an index. */
export function snapshotOf(objects, header = {}) {
  const strings = new Map();
  const indexOf = (text) => strings.get(text) ?? strings.set(text, strings.size).size - 1;
  const nodes = objects.map(({ type, size, kind = 'object', references }, at) =>
    [OBJECT_KINDS.indexOf(kind), indexOf(type), 2 * at + 1, size, references.length].join(),
  );
  const edges = objects.flatMap(({ references }) =>
    references.map(([name, target, kind = typeof name === 'number' ? 'element' : 'property']) =>
      [REFERENCE_KINDS.indexOf(kind), kind === 'element' ? name : indexOf(String(name)), 5 * target].join(),
    ),
  );
  const meta = {
    node_fields: ['type', 'name', 'id', 'self_size', 'edge_count'],
    node_types: [OBJECT_KINDS],
    edge_fields: ['type', 'name_or_index', 'to_node'],
    edge_types: [REFERENCE_KINDS],
  };
  const snapshot = { meta, node_count: nodes.length, edge_count: edges.length, ...header };
  const texts = [...strings.keys()].map((text) => JSON.stringify(text));
  return `{"snapshot":${JSON.stringify(snapshot)},\n"nodes":[${nodes.join('\n,')}\n],\n"edges":[${edges.join('\n,')}\n],\n"trace_tree":[[1,[]]],\n"strings":[${texts.join(',\n')}]}`;
}

/** Builds a V8 heap from `global` down. `add(type, size, references)` gives the new object's index. */
export function heapOf(build) {
  const objects = [
    { type: '', kind: 'synthetic', size: 0, references: [['1', 1, 'shortcut']] },
    { type: 'global', size: 40, references: [] },
  ];
  const add = (type, size, references = [], kind) =>
    objects.push({
      type,
      size,
      kind,
      references: Array.isArray(references) ? references : Object.entries(references),
    }) - 1;
  const list = (count, make) =>
    add(
      'Array',
      16,
      Array.from({ length: count }, (_, at) => [at, make(at)]),
    );
  objects[1].references = Object.entries(build({ add, list, objects }));
  return snapshotOf(objects);
}

/**
 * Each object is `{left, right}` of the class Pair, `{elements}` for an array, or `{bytes}`. References are indexes,
 * or null. The static field `App.ROOT` holds object 0.
 */
export function hprofOf(objects, { idBytes = 8, perSegment = Infinity } = {}) {
  const number = (bytes) => (value) => Buffer.from(value.toString(16).padStart(2 * bytes, '0'), 'hex');
  const [u1, u2, u4, id] = [1, 2, 4, idBytes].map(number);
  const base = idBytes === 8 ? 0x7f12_0000_0000 : 0x1000;
  // Out of order, and far apart.
  const address = (index) =>
    id(index === null ? 0 : base + 16 * ((index * 7919) % 100_003) + (index % 3) * 2 ** 28);
  const record = (tag, ...parts) =>
    Buffer.concat([u1(tag), u4(0), u4(Buffer.concat(parts).length), ...parts]);
  const names = ['App', 'Pair', '[LPair;', 'ROOT', 'left', 'count', 'right'];
  const nameId = (name) => id(100 + names.indexOf(name));
  const classOf = (index, statics, fields) =>
    Buffer.concat([
      ...[u1(0x20), id(8 * index), u4(0), ...Array(6).fill(id(0)), u4(0), u2(0)],
      ...[u2(statics.length), ...statics.flat(), u2(fields.length), ...fields.flat()],
    ]);
  const items = [
    classOf(1, [[nameId('ROOT'), u1(2), address(0)]], []),
    classOf(
      2,
      [],
      [
        [nameId('left'), u1(2)],
        [nameId('count'), u1(10)],
        [nameId('right'), u1(2)],
      ],
    ),
    ...objects.map(({ left, right, elements, bytes }, at) => {
      const start = (tag) => [u1(tag), address(at), u4(0)];
      if (bytes) return Buffer.concat([...start(0x23), u4(bytes.length), u1(8), bytes]);
      if (elements)
        return Buffer.concat([...start(0x22), u4(elements.length), id(24), ...elements.map(address)]);
      return Buffer.concat([
        ...start(0x21),
        id(16),
        u4(2 * idBytes + 4),
        address(left),
        u4(7),
        address(right),
      ]);
    }),
  ];
  const segments = [];
  while (items.length > 0) segments.push(record(0x1c, Buffer.concat(items.splice(0, perSegment))));
  return Buffer.concat([
    ...[Buffer.from('JAVA PROFILE 1.0.2\0'), u4(idBytes), number(8)(1_700_000_000_000)],
    ...names.map((name) => record(1, nameId(name), Buffer.from(name))),
    ...names.slice(0, 3).map((name, at) => record(2, u4(at + 1), id(8 * (at + 1)), u4(0), nameId(name))),
    ...segments,
    record(0x2c),
  ]);
}

/** What `jcmd PID GC.class_histogram` prints for rows of `[name, objects, bytes]`. */
export function histogramOf(rows) {
  const lines = rows
    .toSorted((a, b) => b[2] - a[2])
    .map(([name, objects, bytes], at) => `${String(at + 1).padStart(4)}: ${objects} ${bytes}  ${name}\n`);
  const total = [1, 2].map((at) => rows.reduce((sum, row) => sum + row[at], 0)).join(' ');
  return `17:\n num     #instances         #bytes  class name (module)\n${'-'.repeat(55)}\n${lines.join('')}Total ${total}\n`;
}

/** What `jcmd PID Thread.print` prints for threads of `[name, ...methods]`. */
export function threadDumpOf(threads, time = '2026-01-05 09:00:00') {
  const frame = (method) =>
    `\tat ${method}(${method.startsWith('java') ? 'java.base@17.0.15/' : ''}File.java:12)\n`;
  const blocks = threads.map(
    ([name, ...methods], at) =>
      `"${name}" #${at} prio=5 tid=0x1 waiting on condition\n   java.lang.Thread.State: WAITING\n${methods.map(frame).join('')}\n`,
  );
  return `17:\n${time}\nFull thread dump OpenJDK 64-Bit Server VM:\n\n${blocks.join('')}JNI global refs: 9, weak refs: 0\n`;
}
