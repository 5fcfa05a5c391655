// Reads what `jcmd PID GC.class_histogram` and `jmap -histo` print.
import type { TypeFigures } from '../../../model/profile.js';
import { DUMP_LIMITS, tooMany } from '../dump.js';
import { Dumps, type Line, type TextReader } from '../text.js';
import { className } from './steps.js';

const HEADER = /^\s*num\s+#instances\s+#bytes\s+class name/;
const ROW = /^\s*\d{1,9}:\s+(\d{1,15})\s+(\d{1,15})\s+(\S+)/;
const TOTAL = /^Total\s+\d+\s+(\d+)/;

export class HistogramReader implements TextReader {
  readonly dumps = new Dumps();
  private current: { types: TypeFigures[]; time?: number } | undefined;

  read({ text, ended, time }: Line): void {
    if (HEADER.test(text)) {
      this.finish();
      this.current = { types: [], time };
      this.dumps.begun = true;
    }
    if (!this.current) return;
    const [, objects, bytes, name] = ROW.exec(text) ?? [];
    const [, total] = TOTAL.exec(text) ?? [];
    if (total !== undefined) this.close(Number(total));
    else if (name !== undefined && ended) {
      const type = { name: className(name), bytes: Number(bytes), objects: Number(objects) };
      if (this.current.types.push(type) > DUMP_LIMITS.names) throw tooMany('names');
    }
  }

  finish(): void {
    this.close();
  }

  private close(total?: number): void {
    if (!this.current) return;
    const { types, time } = this.current;
    this.current = undefined;
    const bytes = types.reduce((sum, type) => sum + type.bytes, 0);
    const isWhole = total !== undefined && total <= bytes;
    // The rows are in order, so one that `head` has cut off was no larger than the last. `grep` may drop any.
    const bound = total === undefined ? (types.at(-1)?.bytes ?? Infinity) : total - bytes;
    const maxUnlistedBytes = isWhole ? undefined : bound;
    const objects = { bytes, types, maxUnlistedBytes };
    this.dumps.add({
      kind: 'heap',
      runtime: 'jvm',
      type: 'classes',
      time,
      cutShort: !isWhole || undefined,
      stacks: [],
      objects,
    });
  }
}
