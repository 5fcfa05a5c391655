import { createHistory } from '../cluster.js';
import { releaseBuffers } from '../../system/speed-ups/collector.js';
import { fromFormat1 } from './from-format-1.js';
import { fromFormat2 } from './from-format-2.js';
import { shareStrings } from '../../system/speed-ups/shared-values.js';
import { afterScrapes } from '../../system/turns.js';
import type { State } from './state.js';
import { createHash, randomBytes } from 'node:crypto';
import { mkdir, open, rename, rm, type FileHandle } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Deserializer, Serializer } from 'node:v8';

/** Each turns one format into the next. A release that changes what is stored adds one, which raises the format. */
const MIGRATIONS = [fromFormat1, fromFormat2];
const FORMAT = MIGRATIONS.length + 1;
const MAGIC = `kubeleak checkpoint ${FORMAT}\n`;
const HASH_BYTES = 32;
const MAX_BLOCK_BYTES = 256 * 1024 * 1024;
/** Entries to a block, sized so that making one holds up polling for a few milliseconds. */
const BLOCK_SIZES = {
  targets: 10,
  profiles: 1,
  pods: 300,
  workloads: 100,
  shortages: 100,
  owners: 1000,
  statuses: 300,
};

export interface Stamp {
  /** What the history is of. A checkpoint of anything else is foreign. */
  identity: string;
  time: number;
}

type Table = keyof typeof BLOCK_SIZES;
type Head = Stamp & Pick<State['cluster'], 'churn' | 'killsSince'> & Pick<State, 'ended'>;
type Block = { table: Table | 'casebook'; entries: [string, unknown][] } | 'end';

function tableOf(state: State, table: Table): Map<string, unknown> {
  return table === 'statuses' || table === 'shortages' ? state[table] : state.cluster[table];
}

/** Writes beside the old checkpoint and then takes its place, so a kill or a full disk leaves the old one whole. */
export async function saveCheckpoint(path: string, state: State, stamp: Stamp): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  // Another process may share the folder.
  const draft = `${path}.${randomBytes(4).toString('hex')}.draft`;
  const file = await open(draft, 'w', 0o600);
  try {
    await file.appendFile(MAGIC);
    const { churn, killsSince } = state.cluster;
    await file.appendFile(encode({ ...stamp, churn, killsSince, ended: state.ended }));
    for (const [table, size] of Object.entries(BLOCK_SIZES) as [Table, number][]) {
      const map = tableOf(state, table);
      const keys = [...map.keys()];
      for (let start = 0; start < keys.length; start += size) {
        await afterScrapes();
        const left = keys.slice(start, start + size).filter((key) => map.has(key));
        await file.appendFile(encode({ table, entries: left.map((key) => [key, map.get(key)]) }));
      }
    }
    await file.appendFile(encode('end'));
    await file.sync();
    await rename(draft, path);
  } finally {
    await file.close();
    await rm(draft, { force: true });
  }
}

async function readHead(file: FileHandle): Promise<{ format: number; head: Head }> {
  const format = Number(/^kubeleak checkpoint (\d+)/.exec(String(await take(file, MAGIC.length)))?.[1]);
  if (!format) throw new Error('It is not a checkpoint.');
  if (format > FORMAT) throw new Error('It was written by a newer release of kubeleak.');
  return { format, head: await decode<Head>(file) };
}

/** Nothing if the file is missing, damaged or of a newer format. */
export async function readStamp(path: string): Promise<Stamp | undefined> {
  const file = await open(path).catch(() => undefined);
  if (!file) return undefined;
  try {
    const { identity, time } = (await readHead(file)).head;
    return { identity, time };
  } catch {
    return undefined;
  } finally {
    await file.close();
  }
}

/** Throws if the file is missing, damaged or of a newer format. */
export async function loadCheckpoint<Status>(path: string): Promise<State<Status>> {
  const file = await open(path);
  try {
    const { format, head } = await readHead(file);
    const cluster = { ...createHistory(head.killsSince), churn: head.churn };
    const state: State<Status> = { cluster, statuses: new Map(), shortages: new Map(), ended: head.ended };
    for (let block; (block = await decode<Block>(file)) !== 'end';) {
      // Format 1 had another name for the statuses.
      const table = tableOf(state, block.table === 'casebook' ? 'statuses' : block.table);
      for (const [key, value] of shareStrings(block.entries)) table.set(key, value);
    }
    for (const migrate of MIGRATIONS.slice(format - 1)) migrate(state);
    return state;
  } finally {
    await file.close();
  }
}

function encode(block: unknown): Buffer {
  // Not v8.serialize, whose arrays would come back as views that keep each whole block in memory.
  const serializer = new Serializer();
  serializer.writeHeader();
  serializer.writeValue(block);
  const body = serializer.releaseBuffer();
  const length = Buffer.alloc(4);
  length.writeUInt32BE(body.length);
  releaseBuffers(2 * body.length);
  return Buffer.concat([length, createHash('sha256').update(body).digest(), body]);
}

async function decode<Part extends Head | Block>(file: FileHandle): Promise<Part> {
  const head = await take(file, 4 + HASH_BYTES);
  const body = await take(file, Math.min(head.readUInt32BE(), MAX_BLOCK_BYTES));
  if (!createHash('sha256').update(body).digest().equals(head.subarray(4))) throw new Error('It is damaged.');
  releaseBuffers(body.length);
  const deserializer = new Deserializer(body);
  deserializer.readHeader();
  return deserializer.readValue() as Part;
}

async function take(file: FileHandle, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, null);
  if (bytesRead < length) throw new Error('It is cut short, or is not a checkpoint.');
  return buffer;
}
