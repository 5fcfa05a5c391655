// The published schemas of the config and the chart's values, and the reference tables of keys and flags.
import { readdir } from 'node:fs/promises';
import { Command } from 'commander';
import { addTargetFlags } from '#src/cli/flags.js';
import { configSchema } from '#src/config/schema.js';
import { code, keyRows, table, withSections } from './doc-sections.js';
import { publishSchema } from './publish-schema.js';
import { valuesSchema } from './values-schema.js';


export async function configSchemas() {
  return [
    ['schemas/config.schema.json', await publishSchema(configSchema)],
    ['deploy/kubeleak/values.schema.json', await publishSchema(valuesSchema)],
  ];
}

export async function configurationPage() {
  const head = ['Key', 'Default', 'Meaning'];
  const general = Object.entries(configSchema.properties).filter(
    ([key]) => !['causes', 'alerting'].includes(key),
  );
  const thresholds = Object.entries(configSchema.properties.causes.properties).map(
    ([id, { properties }]) => `### ${id}\n\n${table(head, keyRows(properties.thresholds.properties))}`,
  );
  const keys = table(head, keyRows(Object.fromEntries(general)));
  return [await withSections('docs/configuration.md', { keys, thresholds: thresholds.join('\n\n') })];
}

function flagTable(options) {
  const meaning = ({ description, argChoices, defaultValue }) =>
    description +
    (argChoices ? `: ${argChoices.map(code).join(', ')}` : '') +
    (defaultValue ? ` (default: ${defaultValue})` : '');
  return table(
    ['Flag', 'Meaning'],
    options.map((option) => [code(option.flags), meaning(option)]),
  );
}

export async function commandsPage() {
  const shared = addTargetFlags(new Command()).options;
  const isShared = (option) => shared.some(({ flags }) => flags === option.flags);
  const sections = [];
  for (const file of (await readdir(new URL('../src/cli/commands', import.meta.url))).sort()) {
    const name = file.replace('.ts', '');
    const { declaration } = await import(`#src/cli/commands/${name}.js`);
    const command = declaration.declare(new Command(name));
    const takesAll = command.options.filter(isShared).length === shared.length;
    const own = command.options.filter((option) => !takesAll || !isShared(option));
    sections.push(
      `## ${name}`,
      code(`kubeleak ${name} ${command.usage()}`),
      command.description(),
      ...command.registeredArguments.map(
        (argument) => `${code(argument.name())} is ${argument.description}.`,
      ),
      own.length > 0 && flagTable(own),
      takesAll && 'It takes the [target flags](#target-flags).',
      ['```sh', ...declaration.examples, '```'].join('\n'),
    );
  }
  const commands = sections.filter(Boolean).join('\n\n');
  return [await withSections('docs/commands.md', { commands, 'target-flags': flagTable(shared) })];
}
