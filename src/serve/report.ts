import { reportToJson } from '../report/json.js';
import { printable } from '../text/escape.js';
import { Blocks } from './blocks.js';
import type { ServerContext } from './context.js';
import type { Steps } from './slices.js';

const LONG_LISTS = ['findings', 'unknown'] as const;
const SLICE_ITEMS = 25;

/** The JSON of `/api/v1/report`, with its long lists worded a few items at a time. */
export function* renderReport({ view, clock }: ServerContext): Steps<Buffer[]> {
  const report = view.report();
  const skew = clock.skew();
  const bare = { ...report, findings: [], unknown: [] };
  const text = new Blocks();
  const inside = (value: object): string => printable(JSON.stringify(value).slice(1, -1));

  text.append(`{${inside({ ...reportToJson(bare, skew), findings: undefined, unknown: undefined })}`);
  for (const list of LONG_LISTS) {
    text.append(`,"${list}":[`);
    for (let start = 0; start < report[list].length; start += SLICE_ITEMS) {
      yield;
      const part = reportToJson({ ...bare, [list]: report[list].slice(start, start + SLICE_ITEMS) }, skew);
      text.append((start > 0 ? ',' : '') + inside(part[list]));
    }
    text.append(']');
  }
  text.append('}');
  return text.all();
}
