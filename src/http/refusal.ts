import { KiB } from '../model/units.js';
import { objectOf, textOf, tryJson } from '../formats/json.js';
import { printable } from '../text/escape.js';
import { decode } from './body.js';

const MAX_BYTES = 32 * KiB;
const MAX_CHARACTERS = 500;
const MAX_QUOTE_CHARACTERS = 60;

/** What an error's body says, as one printable line without `secrets`, which a server may echo. A web page says nothing. */
export async function readRefusal(
  answer: Parameters<typeof decode>[0],
  secrets: string[],
): Promise<string | undefined> {
  let bytes = Buffer.alloc(0);
  try {
    for await (const chunk of decode(answer)) {
      bytes = Buffer.concat([bytes, chunk]);
      if (bytes.length > MAX_BYTES) break;
    }
  } catch {
    // What came before the body was cut off may still tell.
  }
  const text = bytes.subarray(0, MAX_BYTES).toString().trim();
  // Prometheus has `error`, Kubernetes and AWS have `message`, and Google and Azure have one within the other.
  const { error, message } = objectOf(tryJson(text));
  const said = textOf(error) ?? textOf(objectOf(error).message) ?? textOf(message) ?? text;
  if (said === '' || said.startsWith('<')) return undefined;
  const line = secrets
    .reduce((rest, secret) => rest.replaceAll(secret, '***'), said)
    // Some servers quote the whole query before they come to the reason.
    .replace(/"(?:[^"\\]|\\.)*"/g, (quoted) => (quoted.length > MAX_QUOTE_CHARACTERS ? '"…"' : quoted))
    .replace(/\s+/g, ' ');
  return printable(line.length > MAX_CHARACTERS ? `${line.slice(0, MAX_CHARACTERS)}…` : line);
}
