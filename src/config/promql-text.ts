import { UserError } from '../model/errors.js';

// What the user writes into rules. One mistake in it would make Prometheus drop the whole file.
// Helm checks values against these patterns too, so they keep to what RE2 can read.

export const LABEL = '[a-zA-Z][a-zA-Z0-9_]*';
export const MATCHER = String.raw`${LABEL} *(=|!=|=~|!~) *"((?:[^"\\\x00-\x1f]|\\[\\"nt])*)"`;

const VALUE = String.raw`\$value( *\| *humanize(1024|Duration)?)?`;
const ANY_LABEL = String.raw`\$(labels|externalLabels)\.${LABEL}( *\| *urlquery)?`;
/** Text in which each `{{ }}` holds a label or the value, with a filter that cannot fail on it. */
export const TEMPLATE = String.raw`^([^{]|\{[^{]|\{\{ *(${VALUE}|${ANY_LABEL}) *\}\})*$`;

/** Labels that tell alerts apart. Setting one would merge alerts, which Prometheus refuses. */
export const OWN_LABELS =
  'alertname alertstate severity scope cause node component namespace workload container source'.split(' ');

export function checkPatterns(key: string, matchers: string): void {
  for (const [matcher, operator, quoted = ''] of matchers.matchAll(new RegExp(MATCHER, 'g'))) {
    if (operator?.endsWith('~') && !isRe2(JSON.parse(`"${quoted}"`) as string)) {
      throw new UserError(
        `alerting.${key}: ${matcher} is not a regular expression that Prometheus can read. Check its brackets; RE2 has no look-around or back-references.`,
      );
    }
  }
}

function isRe2(pattern: string): boolean {
  if (/\(\?<?[=!]|\\[1-9]/.test(pattern.replace(/\\[\\(]/g, ''))) return false;
  try {
    // JavaScript has no inline flags.
    new RegExp(pattern.replace(/\(\?[imsU]+(\)|(:))/g, (_flags, _end, group) => (group ? '(?:' : '')));
    return true;
  } catch {
    return false;
  }
}
