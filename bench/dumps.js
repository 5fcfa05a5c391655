// `kubeleak profile` on heap dumps: beside memlab on a real snapshot, and on dumps of a gigabyte.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { columns } from '#src/text/layout.js';
import { memlabCommand } from '../test/support/peers.js';
import { FIGURES, figuresOf, KUBELEAK, race, withScratchFolder, writePieces } from './timed.js';

const RUNS = 3;
const MiB = 2 ** 20;

// Small objects are the hard case: they have the most nodes and references for each byte of the file.
const NODE_PROGRAM = `
  class Session {
    constructor(id) {
      Object.assign(this, { id: 'session-' + id, roles: ['role' + (id % 7)], data: { id, seen: id + 0.5 } });
    }
  }
  global.cache = { entries: new Map() };
  for (let id = 0; id < 170_000; id++) cache.entries.set('key' + id, new Session(id));
  require('node:v8').writeHeapSnapshot(process.argv[1]);`;

const JAVA_PROGRAM = `
  import java.lang.management.ManagementFactory;
  import java.util.*;

  public class Sessions {
    record Session(String id, long seen) {}
    static final Map<String, Session> ALL = new HashMap<>();

    public static void main(String[] args) throws Exception {
      for (int id = 0; id < Integer.parseInt(args[1]); id++) ALL.put("key" + id, new Session("session-" + id, id));
      ManagementFactory.getPlatformMXBean(com.sun.management.HotSpotDiagnosticMXBean.class).dumpHeap(args[0], true);
    }
  }`;

/** A snapshot of so many copies of a real one, since Node needs gigabytes to write a large one. */
function* tiled({ snapshot, nodes, edges, strings }, copies) {
  const {
    node_fields: fields,
    edge_types: [kinds],
  } = snapshot.meta;
  const counts = { node_count: copies * snapshot.node_count, edge_count: copies * (snapshot.edge_count + 1) };
  function* rows(numbers, width, change) {
    for (let start = 0; start < numbers.length; start += 10_000 * width) {
      const batch = numbers.slice(start, start + 10_000 * width);
      for (let at = 0; at < batch.length; at += width) change(batch, at, start + at === 0);
      yield `${batch.join()}\n`;
    }
  }
  function* list(piecesOfCopy) {
    let separator = '';
    for (let copy = 0; copy < copies; copy++)
      for (const piece of piecesOfCopy(copy)) {
        yield separator + piece;
        separator = ',';
      }
  }
  yield `{"snapshot":${JSON.stringify({ ...snapshot, ...counts })},\n"nodes":[`;
  yield* list((copy) =>
    rows(nodes, fields.length, (batch, at, isRoot) => {
      batch[at + fields.indexOf('name')] += copy * strings.length;
      batch[at + fields.indexOf('id')] += 2 * copy * snapshot.node_count;
      if (isRoot) batch[at + fields.indexOf('edge_count')]++;
    }),
  );
  yield '],\n"edges":[';
  yield* list(function* (copy) {
    // Each copy's root refers to the next one's.
    yield [kinds.indexOf('element'), 0, ((copy + 1) % copies) * nodes.length].join();
    yield* rows(edges, 3, (batch, at) => {
      if (!['element', 'hidden'].includes(kinds[batch[at]])) batch[at + 1] += copy * strings.length;
      batch[at + 2] += copy * nodes.length;
    });
  });
  yield '],\n"strings":[';
  yield* list(() => [JSON.stringify(strings).slice(1, -1)]);
  yield ']}';
}

const ours = (name, path, expect) => ({ name, command: [...KUBELEAK, 'profile', path], expect });

function besideMemlab(snapshot, folder) {
  const contenders = [
    ours('kubeleak profile', snapshot, /global\.cache\.entries/),
    {
      name: 'memlab, getFullHeapFromFile',
      command: memlabCommand(snapshot, 'heap.nodes.length'),
      expect: /\d{7}/,
    },
  ];
  const results = race(contenders, RUNS, folder);
  const rows = results.map((each) => [
    each.name,
    ...figuresOf(each),
    `${(each.cpu / results[0].cpu).toFixed(1)}x`,
  ]);
  console.log(
    `\nA real heap snapshot of ${(statSync(snapshot).size / MiB).toFixed(0)} MiB; median of ${RUNS}`,
  );
  console.log(columns([['', ...FIGURES, 'CPU / OURS'], ...rows], [1, 2, 3, 4]).join('\n'));
}

function atScale(snapshot, folder) {
  const [dump, source] = [join(folder, 'large.hprof'), join(folder, 'Sessions.java')];
  const measure = (name, expect) => {
    const [result] = race([ours(name, dump, expect)], 1, folder);
    const size = statSync(dump).size / MiB;
    rmSync(dump);
    return [
      name,
      size.toFixed(0),
      ...figuresOf(result),
      (result.mebibytes / size).toFixed(2),
      (size / result.cpu).toFixed(0),
    ];
  };
  const real = JSON.parse(readFileSync(snapshot, 'utf8'));
  const rows = [3, 10].map((copies) => {
    writePieces(dump, tiled(real, copies));
    return measure(`${copies} copies of that snapshot`, /cache\.entries/);
  });
  writeFileSync(source, JAVA_PROGRAM);
  for (const sessions of [1_200_000, 4_000_000]) {
    execFileSync('java', ['-Xmx1500m', '-XX:+UseSerialGC', source, dump, String(sessions)]);
    rows.push(measure('a real JVM heap dump', /Sessions\.ALL/));
  }
  console.log('\nLarge dumps; one run each');
  console.log(
    columns([['', 'FILE MiB', ...FIGURES, 'PEAK / FILE', 'MiB / CPU s'], ...rows], [1, 2, 3, 4, 5, 6]).join(
      '\n',
    ),
  );
}

export default function benchmarkDumps([only]) {
  withScratchFolder((folder) => {
    const snapshot = join(folder, 'sessions.heapsnapshot');
    execFileSync(process.execPath, ['-e', NODE_PROGRAM, snapshot]);
    if (only !== 'large') besideMemlab(snapshot, folder);
    if (only !== 'memlab') atScale(snapshot, folder);
  });
}
