// Go, for comparing with `go tool pprof` and for programs that leak on purpose.
import { basename, join } from 'node:path';
import { output, ROOT, scratchFolder } from './programs.js';

// A lasting cache spares each test file the minute that compiling takes. Nothing is ever downloaded.
export const GO_ENV = {
  GOCACHE: join(ROOT, '.tools/go-cache'),
  GOTOOLCHAIN: 'local',
  GOPROXY: 'off',
  CGO_ENABLED: '0',
};

/** The standard output of a `go` command that must succeed. */
export function go(args, options) {
  return output('go', args, { env: GO_ENV, timeout: 300_000, ...options });
}

/** Builds one file of Go and gives the path of the program. */
export async function buildGo(file, extraEnv) {
  const program = join(scratchFolder(), basename(file, '.go'));
  await go(['build', '-o', program, file], { env: { ...GO_ENV, ...extraEnv } });
  return program;
}

/** What `go tool pprof -top` says of a profile, or of two: `{type, total, functions: [{name, flat, cum}]}`. */
export async function pprofTop(...profiles) {
  const [later, earlier] = profiles.toReversed();
  const flags = ['-top', '-nodefraction=0', '-symbolize=none', ...(earlier ? ['-base', earlier] : [])];
  const inUse = /heap|allocs/.test(basename(later)) ? ['-sample_index=inuse_space', '-unit=B'] : [];
  const text = await go(['tool', 'pprof', ...flags, ...inUse, later]);
  const rows = text.matchAll(
    /^ *(-?\d+)B? +\S+% +\S+% +(-?\d+)B? +\S+% +(.*?)(?: \((?:partial-)?inline\))?$/gm,
  );
  return {
    type: /^Type: (.*)/m.exec(text)[1],
    total: Number(/ of (\d+)B? total/.exec(text)[1]),
    functions: [...rows].map(([, flat, cum, name]) => ({ name, flat: Number(flat), cum: Number(cum) })),
  };
}
