// Builds and runs the small service that programs/ holds in five languages.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildGo } from '../support/go.js';
import { output, ROOT, scratchFolder } from '../support/programs.js';

const source = (name) => join(import.meta.dirname, 'programs', name);
const DOTNET = join(ROOT, '.tools/dotnet/lib/dotnet');
export const DOTNET_ENV = {
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
  DOTNET_EnableDiagnostics: '0',
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
  // By default this follows the processor's cache, and so would differ from one machine to the next. In hex: 8 MiB.
  DOTNET_GCgen0size: '800000',
};

async function buildJava() {
  const folder = scratchFolder();
  await output('javac', ['-d', folder, source('Shop.java'), source('MetricsPage.java')]);
  return folder;
}

/** With the compiler alone, which unlike `dotnet build` asks no package source. */
async function buildDotnet() {
  const only = (...folder) => join(DOTNET, ...folder, readdirSync(join(DOTNET, ...folder))[0]);
  const references = join(only('packs/Microsoft.NETCore.App.Ref'), 'ref/net10.0');
  const program = join(scratchFolder(), 'Shop.dll');
  const args = readdirSync(references).flatMap((name) =>
    name.endsWith('.dll') ? `-reference:${join(references, name)}` : [],
  );
  const compiler = join(only('sdk'), 'Roslyn/bincore/csc.dll');
  await output(join(DOTNET, 'dotnet'), [compiler, `-out:${program}`, ...args, source('Shop.cs')], {
    env: DOTNET_ENV,
  });
  const framework = { name: 'Microsoft.NETCore.App', version: '10.0.0' };
  writeFileSync(
    program.replace(/dll$/, 'runtimeconfig.json'),
    JSON.stringify({ runtimeOptions: { framework } }),
  );
  return program;
}

const built = {};

/** For each language, the command that runs its shop, before the shop's own arguments. Each is built once. */
export const SHOP_COMMANDS = {
  node: async (flags = []) => [process.execPath, ...flags, source('shop.js')],
  // Debian's Python, and Debian's folder of Go sources, are the ones that have the clients.
  python: async () => ['/usr/bin/python3', source('shop.py')],
  go: async () => [
    await (built.go ??= buildGo(source('shop.go'), { GO111MODULE: 'off', GOPATH: '/usr/share/gocode' })),
  ],
  jvm: async (flags = []) => ['java', ...flags, '-cp', await (built.jvm ??= buildJava()), 'Shop'],
  dotnet: async () => [join(DOTNET, 'dotnet'), await (built.dotnet ??= buildDotnet())],
};
