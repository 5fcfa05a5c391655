import * as pprof from 'pprof-format';
import { checkCount, ParseError } from '../errors.js';
import { PROFILE_LIMITS, tooDeep } from './limits.js';

export const FIELD = {
  sampleType: 1,
  sample: 2,
  mapping: 3,
  location: 4,
  function: 5,
  string: 6,
  timeNanos: 9,
};
const LENGTH_DELIMITED = 2;
/** No number takes more than 10 bytes, and no inlined frame more than 40. */
const MAX_RECORD_BYTES = 40 * PROFILE_LIMITS.depth;

export const damaged = (): ParseError =>
  new ParseError('It is a profile that is damaged or cut short. Take or copy it again.');

/** Where each record of the profile lies, by field: start, end, start, end... */
type Outline = Map<number, number[]>;

/**
 * Finds the records without decoding them. Most samples of a heap profile have nothing in use, and
 * decoding all at once would let a small file fill the heap.
 */
function outlineOf(bytes: Buffer): { outline: Outline; time?: number } {
  const outline: Outline = new Map(Object.values(FIELD).map((field) => [field, []]));
  class Outliner extends pprof.Profile {
    static override decodeValue(...call: Required<Parameters<typeof pprof.Profile.decodeValue>>): void {
      const [, field, , start, end, wireType] = call;
      if (field === 0) throw damaged();
      const spans = outline.get(field);
      if (field === FIELD.timeNanos) pprof.Profile.decodeValue(...call);
      if (!spans || wireType !== LENGTH_DELIMITED) return;
      checkCount(spans.push(start, end) / 2, PROFILE_LIMITS.records, 'samples or functions');
      if (end - start > MAX_RECORD_BYTES && field !== FIELD.string) throw tooDeep();
    }
  }
  // A record that claims more bytes than are left swallows this one, which is how a cut shows.
  const sealed = Buffer.concat([bytes, Buffer.from([(FIELD.string << 3) | LENGTH_DELIMITED, 0])]);
  const { timeNanos } = Outliner.decode(sealed);
  const [start, end] = outline.get(FIELD.string)?.splice(-2) ?? [];
  if (start !== sealed.length || end !== start) throw damaged();
  return { outline, time: Number(timeNanos) / 1e9 || undefined };
}

interface Decoder<Message> {
  decode(bytes: Uint8Array, start?: number, end?: number): Message;
}

/** The records of pprof's protobuf, each decoded when it is asked for. */
export class Records {
  readonly time?: number;
  private readonly outline: Outline;
  private readonly strings: string[] = [];

  constructor(private readonly bytes: Buffer) {
    ({ outline: this.outline, time: this.time } = outlineOf(bytes));
  }

  count(field: number): number {
    return (this.outline.get(field)?.length ?? 0) / 2;
  }

  at<Message>(field: number, decoder: Decoder<Message>, index: number): Message {
    const spans = this.outline.get(field) ?? [];
    if (spans[2 * index] === undefined) throw damaged();
    return decoder.decode(this.bytes, spans[2 * index], spans[2 * index + 1]);
  }

  string(index: number | bigint): string {
    const decode = (_: Uint8Array, start = 0, end = 0): string =>
      this.bytes.toString('utf8', start, Math.min(end, start + PROFILE_LIMITS.nameBytes));
    return (this.strings[Number(index)] ??= this.at(FIELD.string, { decode }, Number(index)));
  }

  /** Looks records up by id, and makes something of each the first time that it is asked for. */
  byId<Message extends { id: number | bigint }, Made>(
    field: number,
    decoder: Decoder<Message>,
    make: (message: Message) => Made,
  ): (id: number | bigint) => Made {
    const idAt = (index: number): number => Number(this.at(field, decoder, index).id);
    let indexes: Map<number, number> | undefined;
    // Go numbers its records in order, which spares decoding those that nothing refers to.
    const indexOf = (id: number): number | undefined =>
      !indexes && id >= 1 && id <= this.count(field) && idAt(id - 1) === id
        ? id - 1
        : (indexes ??= new Map(
            Array.from({ length: this.count(field) }, (_, index) => [idAt(index), index]),
          )).get(id);
    const made = new Map<number, Made>();
    return (id) => {
      let result = made.get(Number(id));
      if (result !== undefined) return result;
      const index = indexOf(Number(id));
      if (index === undefined) throw damaged();
      made.set(Number(id), (result = make(this.at(field, decoder, index))));
      return result;
    };
  }
}
