import { causes } from '../../causes/index.js';
import type { Finding } from '../../model/report.js';
import { HOUR } from '../../model/units.js';
import type { ServerContext } from '../context.js';
import type { Tone } from './parts.js';

const IMMINENT_SECONDS = 2 * HOUR;

const byId = new Map(causes.map((cause) => [cause.id, cause]));

export function describeCause(id: string): string {
  return byId.get(id)?.description ?? id;
}

/** As with the alerts, only a hang and imminent exhaustion are critical. */
export function toneOf({ cause, exhaustion = Infinity, until }: Finding, { clock }: ServerContext): Tone {
  if (until !== undefined) return 'good';
  return byId.get(cause)?.blinds || exhaustion - clock.now() < IMMINENT_SECONDS ? 'critical' : 'warning';
}
