import type { TimeSeries } from '../../model/time-series.js';
import type { Reading } from '../format.js';
import { BadLines, forEachPastedLine, malformedWarning } from '../lines.js';
import { isFiller } from '../preamble.js';
import type { Saved } from '../saved.js';
import { measurementOf } from './measurement.js';
import { labelsOfLegend } from './names.js';
import { checkSize, epochSeconds, Numbers } from './points.js';
import { memoryIn } from './select.js';

/** What `promtool query range` prints: `name{labels} =>`, and then a line `value @[time]` for each point. */
export async function readPromtoolRange(saved: Saved, reading: Reading): Promise<TimeSeries[]> {
  const blocks: { name: string; times: Numbers; values: Numbers }[] = [];
  const malformed = new BadLines();
  let points = 0;
  await forEachPastedLine(saved.chunks, (raw, ended, line) => {
    const text = raw.trim();
    checkSize(blocks.length, line);
    const [, value, stamp] = /^(\S+) @\[([\d.]+)\]$/.exec(text) ?? [];
    const time = epochSeconds(Number(stamp));
    const block = blocks.at(-1);
    if (text.endsWith('=>')) {
      blocks.push({ name: text.slice(0, -2).trim(), times: new Numbers(), values: new Numbers() });
    } else if (block && time > 0) {
      block.times.push(time);
      block.values.push(Number(value));
      points++;
    } else if (!isFiller(text, ended)) {
      malformed.note(line);
      malformed.checkAgainst(points, "promtool's output");
    }
  });
  if (malformed.lines > 0) reading.unread(malformedWarning(malformed));
  // promtool prints no series that has no point.
  if (blocks.at(-1)?.times.length === 0) saved.cutShort = true;
  const measurements = blocks.map(({ name, times, values }) =>
    measurementOf(name, labelsOfLegend(name), times.all(), values.all()),
  );
  return memoryIn(measurements, reading);
}
