import { HOUR, MINUTE } from '../model/units.js';

export function indent(promql: string): string {
  return promql.includes('\n') ? `\n${promql.replace(/^/gm, '  ')}\n` : promql;
}

export function duration(seconds: number): string {
  return seconds % HOUR === 0 ? `${seconds / HOUR}h` : `${seconds / MINUTE}m`;
}

export function withLabel(promql: string, label: string, value: string): string {
  return `label_replace(${indent(promql)}, "${label}", "${value}", "", "")`;
}

/** The lowest value in a window that ended some seconds ago. Collection cycles and bursts do not move it. */
export function floorOf(series: string, window: number, ago: number, pick = 'min'): string {
  return `${pick}_over_time(${series}[${duration(window)}]${ago ? ` offset ${duration(ago)}` : ''})`;
}
