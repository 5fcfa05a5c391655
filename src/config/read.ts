import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { codeOf, messageOf, UserError } from '../model/errors.js';
import { MiB } from '../model/units.js';
import { decodeText } from '../formats/text.js';
import { printable } from '../text/escape.js';
import { formatBytes } from '../text/format.js';

/** The size is the most that a ConfigMap can hold, and fits 5,000 listed kubelets twice over. */
export const CONFIG_LIMITS = { bytes: MiB, nesting: 32, aliases: 100 } as const;

const REASONS: Partial<Record<string, string>> = {
  ENOENT: 'There is no such file. Check the path given to --config.',
  EISDIR: 'It is a folder. Give --config the file inside it.',
  EACCES: 'This user may not read it.',
};

export async function readConfigText(path: string): Promise<string> {
  try {
    // A stream with an end, because a pipe or a device has no size to check first.
    const bytes = await buffer(createReadStream(path, { end: CONFIG_LIMITS.bytes }));
    if (bytes.length > CONFIG_LIMITS.bytes) {
      throw new UserError(
        `It has more than ${formatBytes(CONFIG_LIMITS.bytes)}, which is past kubeleak's limit.`,
      );
    }
    return decodeText(bytes, CONFIG_LIMITS.bytes).replace(/\r\n?/g, '\n');
  } catch (error) {
    const reason = REASONS[codeOf(error) ?? ''] ?? messageOf(error);
    throw new UserError(printable(`Cannot read the config ${path}. ${reason}`));
  }
}
