import { KiB } from '../model/units.js';
import { objectOf, textOf, tryJson } from '../formats/json.js';
import { printable } from '../text/escape.js';
import { decode } from './body.js';

const MOST_BYTES = 16 * KiB;
const MOST_CHARACTERS = 400;

/** What an error's body says, as one printable line without `secrets`, which a server may echo. A web page says nothing. */
export async function readRefusal(
  answer: Parameters<typeof decode>[0],
  secrets: string[],
): Promise<string | undefined> {
  let bytes = Buffer.alloc(0);
  try {
    for await (const chunk of decode(answer)) {
      bytes = Buffer.concat([bytes, chunk]);
      if (bytes.length > MOST_BYTES) break;
    }
  } catch {
    // What came before the body was cut off may still tell.
  }
  const text = bytes.toString().trim();
  // Prometheus has `error`, Kubernetes and AWS have `message`, and Google and Azure have one within the other.
  const { error, message } = objectOf(tryJson(text));
  const said = textOf(error) ?? textOf(objectOf(error).message) ?? textOf(message) ?? text;
  if (said === '' || said.startsWith('<')) return undefined;
  const line = secrets.reduce((rest, secret) => rest.replaceAll(secret, '***'), said).replace(/\s+/g, ' ');
  // A server that quotes the query puts its reason last.
  const half = MOST_CHARACTERS / 2;
  return printable(line.length > MOST_CHARACTERS ? `${line.slice(0, half)} … ${line.slice(-half)}` : line);
}
