import { basename } from 'node:path/posix';
import * as pprof from 'pprof-format';
import type { Profile, ProfileKind, Stack } from '../../model/profile.js';
import { UNNAMED } from '../../profiles/names.js';
import { ParseError } from '../errors.js';
import { appended } from './dump.js';
import { PROFILE_LIMITS, tooDeep, tooManyFrames } from './limits.js';
import { damaged, FIELD, Records } from './records.js';

const MAX_SAMPLE_TYPES = 64;
const VALUES_OF_SAMPLE = 2;
const MAX_LABELS = 8;
const MAX_FILE_NAME_LENGTH = 64;

// The first that a profile has is the one that is read.
const TYPES: [type: string, kind: ProfileKind][] = [
  ['inuse_space', 'heap'],
  ['space', 'heap'],
  ['goroutine', 'goroutine'],
  ['goroutines', 'goroutine'],
  ['goroutineleak', 'goroutine'],
];

/** A place in the code, with the functions inlined there. */
interface Location {
  functions: string[];
  lines: string[];
  site: string;
}

function chooseType(records: Records): { type: string; kind: ProfileKind; column: number } {
  const count = records.count(FIELD.sampleType);
  if (count === 0) throw damaged();
  const types = Array.from({ length: Math.min(count, MAX_SAMPLE_TYPES) }, (_, index) =>
    records.string(records.at(FIELD.sampleType, pprof.ValueType, index).type),
  );
  if (new Set(types).size < types.length) throw appended('profile');
  const [type, kind] = TYPES.find(([name]) => types.includes(name)) ?? [];
  if (type !== undefined && kind) return { type, kind, column: types.indexOf(type) };
  const what = types.includes('cpu') ? 'a CPU profile' : 'a profile of neither memory in use nor goroutines';
  throw new ParseError(`It is ${what}. Take /debug/pprof/heap or /debug/pprof/goroutine instead.`);
}

function locationsOf(records: Records): (id: number | bigint) => Location {
  const mappings = records.byId(FIELD.mapping, pprof.Mapping, ({ memoryStart, filename }) => ({
    start: BigInt(memoryStart),
    file: basename(records.string(filename)).slice(0, MAX_FILE_NAME_LENGTH),
  }));
  const functionOf = records.byId(FIELD.function, pprof.Function, ({ name, filename }) => ({
    name: records.string(name),
    file: records.string(filename),
  }));
  let frames = 0;
  return records.byId(FIELD.location, pprof.Location, ({ mappingId, address, line }) => {
    if ((frames += line.length) > PROFILE_LIMITS.frames) throw tooManyFrames();
    const { start, file } = mappingId ? mappings(mappingId) : { start: 0n, file: '' };
    const unnamed = file ? `[${file}]` : UNNAMED;
    const functions = line.map(({ functionId }) => functionOf(functionId).name || unnamed);
    const lines = line.map(({ functionId, line: number }) => {
      const { file: source } = functionOf(functionId);
      return source && number ? `${source}:${number}` : '';
    });
    // From the binary's start, since that differs from run to run.
    const site = address ? (BigInt(address) - start).toString(36) : String(line[0]?.line);
    return functions.length > 0 ? { functions, lines, site } : { functions: [unnamed], lines: [''], site };
  });
}

/** Most samples have nothing in use, and their stacks need no decoding. */
class SampleValues extends pprof.Sample {
  static override decodeValue(...call: Parameters<typeof pprof.Sample.decodeValue>): void {
    if (call[1] === VALUES_OF_SAMPLE) pprof.Sample.decodeValue(...call);
  }
}

/** A label's text may be long, and a site must be short. */
function idOfLabel(label: string | number | bigint): string {
  return typeof label === 'string' ? `${label.length}${label.slice(-12)}` : String(label);
}

function stacksOf(records: Records, column: number, withSites: boolean): Stack[] {
  const locationOf = locationsOf(records);
  const stacks: Stack[] = [];
  let frames = 0;
  for (let index = 0; index < records.count(FIELD.sample); index++) {
    const value = Number(records.at(FIELD.sample, SampleValues, index).value[column]);
    if (Number.isNaN(value)) throw damaged();
    if (value === 0) continue;
    const sample = records.at(FIELD.sample, pprof.Sample, index);
    const locations = sample.locationId.map(locationOf);
    const depth = locations.reduce((sum, location) => sum + location.functions.length, 0);
    if (depth > PROFILE_LIMITS.depth) throw tooDeep();
    if ((frames += depth) > PROFILE_LIMITS.frames) throw tooManyFrames();
    const stack: Stack = { functions: locations.flatMap((location) => location.functions), value };
    const lines = locations.flatMap((location) => location.lines);
    if (lines.some(Boolean)) stack.lines = lines;
    if (withSites) {
      const labels = sample.label
        .slice(0, MAX_LABELS)
        .map(({ str, num }) => (str ? records.string(str) : num));
      stack.site = [...locations.map((location) => location.site), ...labels.map(idOfLabel)].join();
    }
    stacks.push(stack);
  }
  return stacks;
}

/** Reads pprof's protobuf. With `withSites`, a difference of two profiles has the total that pprof gives it. */
export function decodeProfile(bytes: Buffer, withSites = false): Profile {
  try {
    const records = new Records(bytes);
    const { type, kind, column } = chooseType(records);
    // The first mapping is the main binary.
    const binary = records.count(FIELD.mapping) > 0 ? records.at(FIELD.mapping, pprof.Mapping, 0) : undefined;
    const program = (binary && basename(records.string(binary.filename))) || undefined;
    const buildId = (binary && records.string(binary.buildId)) || undefined;
    return { kind, type, time: records.time, program, buildId, stacks: stacksOf(records, column, withSites) };
  } catch (error) {
    throw error instanceof ParseError ? error : damaged();
  }
}
