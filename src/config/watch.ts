import { stat } from 'node:fs/promises';
import { messageOf } from '../model/errors.js';
import type { Clock, Logger } from '../model/runtime.js';
import type { Settings } from '../model/settings.js';
import { loadSettings, type Flags } from './load.js';
import { readConfigText } from './read.js';

const CHECK_SECONDS = 2;

interface Watcher {
  clock: Clock;
  log: Logger;
  onChange: (settings: Settings) => void;
}

/** The file's text, or why there is none. A pipe can be read only once, so it is left alone. */
async function contentOf(path: string): Promise<{ text: string; readable: boolean }> {
  try {
    if (!(await stat(path)).isFile()) return { text: `${path} is not a regular file.`, readable: false };
    return { text: await readConfigText(path), readable: true };
  } catch (error) {
    return { text: messageOf(error), readable: false };
  }
}

/** What a failed `command > file` leaves is often valid. A cut at the end of a line cannot be told from an edit. */
function damageOf(text: string, before: string): string | undefined {
  if (text !== before && text.replace(/#.*|^---/gm, '').trim() === '')
    return 'The file is empty. To return to the defaults, write {} in it.';
  const lost = before.startsWith(text) ? before.slice(text.length) : '';
  const inLine = !text.endsWith('\n') && (before.endsWith('\n') || !lost.startsWith('\n'));
  return lost.trim() !== '' && inLine
    ? 'The file is the old one cut short. If that is meant, end it with a newline.'
    : undefined;
}

function onHangUp(listener: () => void): () => void {
  process.on('SIGHUP', listener);
  return () => process.off('SIGHUP', listener);
}

/**
 * Loads the settings again when the config file changes, and on SIGHUP. Returns a function that stops it.
 * It compares content, because a ConfigMap changes by a swap of symbolic links that file watchers miss.
 */
export function watchConfig(flags: Flags, { clock, log, onChange }: Watcher): () => void {
  const path = flags.config;
  if (path === undefined) return onHangUp(() => log.info({}, 'There is no --config to reload.'));
  const stopped = new AbortController();
  let loaded: string | undefined;
  let tried: string | undefined;
  let seen: string | undefined;
  let cancel = (): void => undefined;
  let queue = Promise.resolve();

  const check = async (forced: boolean): Promise<void> => {
    const { text, readable } = await contentOf(path);
    tried ??= text;
    loaded ??= text;
    // Only content that is seen twice counts: a file caught while it is written is often valid, and wrong.
    const isDue = forced || (text !== tried && text === seen);
    seen = text;
    if (!isDue) return;
    tried = text;
    try {
      const problem = readable ? damageOf(text, loaded) : text;
      if (problem !== undefined) throw new Error(problem);
      const settings = await loadSettings(flags);
      // It was written again meanwhile, so the settings may be of another text than was judged.
      if ((await contentOf(path)).text !== text) {
        tried = loaded;
        return;
      }
      loaded = text;
      if (!stopped.signal.aborted) onChange(settings);
    } catch (error) {
      log.warn({ problem: messageOf(error) }, 'The config was not reloaded; the old settings stay.');
    }
  };

  const checkNext = (forced: boolean): void => {
    queue = queue.then(async () => {
      cancel();
      await check(forced);
      if (!stopped.signal.aborted) cancel = clock.after(CHECK_SECONDS, () => checkNext(false));
    });
  };

  const stopListening = onHangUp(() => checkNext(true));
  checkNext(false);
  return () => {
    stopped.abort();
    cancel();
    stopListening();
  };
}
