// Reads V8's .heapsnapshot: a header, lists of numbers for the objects and references, and last the strings.
import type { Profile } from '../../../model/profile.js';
import { type ObjectGraph, ROOT } from '../../../profiles/objects/graph.js';
import { objectOf } from '../../json.js';
import type { Chunks } from '../../saved.js';
import { appended, damaged, DUMP_LIMITS, summarizeDump, tooMany } from '../dump.js';
import { KINDS, SnapshotNames } from './names.js';
import { SNAPSHOT, SnapshotScanner } from './scanner.js';
import { nameGraph, type RawGraph, type RawType } from './steps.js';

/** The kinds of object whose name is code, and not a value. */
const NAMED = ['object', 'closure', 'code'];
/** These kinds of reference have an index in place of a name. */
const INDEXED = ['element', 'hidden'];

interface Header {
  objects: number;
  references: number;
  list: (key: string) => string[];
}

function headerOf(json: unknown): Header {
  const { meta, node_count: objects, edge_count: references } = objectOf(json);
  const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && Number(value) >= 0;
  if (!isCount(objects) || !isCount(references) || objects === 0) throw damaged(SNAPSHOT);
  if (objects > DUMP_LIMITS.objects) throw tooMany('objects');
  if (references > DUMP_LIMITS.references) throw tooMany('references');
  const list = (key: string): string[] => {
    const found = objectOf(meta)[key];
    // A list of types starts with the list of the kinds.
    const names: unknown = Array.isArray(found) && Array.isArray(found[0]) ? found[0] : found;
    if (!Array.isArray(names) || names.length === 0) throw damaged(SNAPSHOT);
    return names.map(String);
  };
  return { objects, references, list };
}

function columnsOf(fields: string[], ...wanted: string[]): number[] {
  if (!wanted.every((field) => fields.includes(field))) throw damaged(SNAPSHOT);
  return wanted.map((field) => fields.indexOf(field));
}

class SnapshotReader {
  readonly graph: RawGraph;
  readonly names = new SnapshotNames();
  private readonly typeIndexes = new Map<number | string, number>();
  private readonly objectWidth: number;

  constructor(
    private readonly scanner: SnapshotScanner,
    private readonly header: Header,
  ) {
    const { objects, references, list } = header;
    this.objectWidth = list('node_fields').length;
    this.graph = {
      typeOf: new Uint32Array(objects),
      sizeOf: new Uint32Array(objects),
      nameOf: new Uint32Array(objects),
      firstReference: new Uint32Array(objects + 1),
      targets: new Uint32Array(references),
      stepOf: new Uint32Array(references),
      types: [],
      referenceKinds: list('edge_types'),
      functionOfScript: new Map(),
    };
  }

  async readObjects(): Promise<void> {
    const { typeOf, sizeOf, nameOf, firstReference } = this.graph;
    const [fields, kinds] = [this.header.list('node_fields'), this.header.list('node_types')];
    const [kindAt = 0, nameAt = 0, sizeAt = 0, countAt = 0] = columnsOf(
      fields,
      'type',
      'name',
      'self_size',
      'edge_count',
    );
    const isNamed = kinds.map((kind) => NAMED.includes(kind));
    let [object, references] = [0, 0];
    await this.scanner.rows(fields.length, (row) => {
      const kind = row[kindAt] ?? 0;
      const name = row[nameAt] ?? 0;
      if (object === typeOf.length || kind >= kinds.length) throw damaged(SNAPSHOT);
      const key = isNamed[kind] ? (name + 1) * kinds.length + kind : kind;
      typeOf[object] =
        this.typeIndexes.get(key) ??
        this.addType(key, { kind: kinds[kind] ?? '', name: isNamed[kind] ? name : undefined });
      nameOf[object] = name;
      sizeOf[object] = Math.min(row[sizeAt] ?? 0, 2 ** 32 - 1);
      firstReference[++object] = references += row[countAt] ?? 0;
    });
    if (object < typeOf.length || references !== this.header.references) throw damaged(SNAPSHOT);
  }

  async readReferences(): Promise<void> {
    const { targets, stepOf, referenceKinds } = this.graph;
    const fields = this.header.list('edge_fields');
    const [kindAt = 0, nameAt = 0, targetAt = 0] = columnsOf(fields, 'type', 'name_or_index', 'to_node');
    const isNamed = referenceKinds.map((kind) => !INDEXED.includes(kind) && kind !== 'weak');
    const weak = referenceKinds.indexOf('weak');
    let reference = 0;
    await this.scanner.rows(fields.length, (row) => {
      const kind = row[kindAt] ?? 0;
      if (reference === targets.length || kind >= KINDS) throw damaged(SNAPSHOT);
      const name = isNamed[kind] ? (row[nameAt] ?? 0) : 0;
      this.names.want(name);
      targets[reference] = kind === weak ? ROOT : this.objectAt(row[targetAt] ?? 0);
      stepOf[reference++] = name * KINDS + kind;
    });
    if (reference < targets.length) throw damaged(SNAPSHOT);
  }

  async readLocations(): Promise<void> {
    const { typeOf, types, functionOfScript } = this.graph;
    const fields = this.header.list('location_fields');
    const [objectAt = 0, scriptAt = 0, lineAt = 0] = columnsOf(fields, 'object_index', 'script_id', 'line');
    const lastOfType: number[] = [];
    await this.scanner.rows(fields.length, (row) => {
      const object = this.objectAt(row[objectAt] ?? 0);
      const [plain, script, line] = [typeOf[object] ?? 0, row[scriptAt] ?? 0, (row[lineAt] ?? 0) + 1];
      const last = types[lastOfType[plain] ?? plain];
      if (last?.script !== script || last.line !== line) {
        const key = `${plain} ${script} ${line}`;
        lastOfType[plain] =
          this.typeIndexes.get(key) ?? this.addType(key, { ...(last as RawType), script, line });
        if (last?.kind === 'closure') functionOfScript.set(script, object);
      }
      typeOf[object] = lastOfType[plain] ?? plain;
    });
  }

  private objectAt(offset: number): number {
    const object = offset / this.objectWidth;
    if (!Number.isInteger(object) || object >= this.header.objects) throw damaged(SNAPSHOT);
    return object;
  }

  private addType(key: number | string, type: RawType): number {
    const index = this.graph.types.push(type) - 1;
    if (index > DUMP_LIMITS.names) throw tooMany('names');
    if (type.name !== undefined) this.names.wantType(type.name);
    this.typeIndexes.set(key, index);
    return index;
  }
}

async function readGraph(chunks: AsyncIterator<Uint8Array>): Promise<ObjectGraph> {
  const scanner = new SnapshotScanner(chunks);
  if ((await scanner.key()) !== 'snapshot') throw damaged(SNAPSHOT);
  const reader = new SnapshotReader(scanner, headerOf(await scanner.object()));
  const order: string[] = [];
  for (let key; (key = await scanner.key()) !== undefined;) {
    if (key === 'nodes') await reader.readObjects();
    else if (key === 'edges') await reader.readReferences();
    else if (key === 'locations') await reader.readLocations();
    else if (key === 'strings') await scanner.strings((text, length) => reader.names.add(text, length));
    else await scanner.skipList();
    if (['nodes', 'edges', 'strings'].includes(key)) order.push(key);
  }
  // Only then is it known, as each string goes by, whether it is needed.
  if (order.join() !== 'nodes,edges,strings') throw damaged(SNAPSHOT);
  if (await scanner.hasAnother()) throw appended(SNAPSHOT);
  return nameGraph(reader.graph, reader.names);
}

export async function readHeapSnapshot(chunks: Chunks): Promise<Profile> {
  return {
    kind: 'heap',
    runtime: 'node',
    type: 'objects',
    stacks: [],
    objects: await summarizeDump(chunks, readGraph),
  };
}
