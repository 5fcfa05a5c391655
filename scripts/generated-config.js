// The published schemas of the config and the chart's values, and the reference tables of keys and flags.
import { readdir } from 'node:fs/promises';
import { Command } from 'commander';
import { growthOptions } from '#src/causes/evidence/thresholds.js';
import { addCredentialFlags, addTargetFlags } from '#src/cli/flags.js';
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

const HEAD = ['Key', 'Default', 'Meaning'];
/** Every cause of growth has these, and the page explains them once. */
const GROWTH_KEYS = Object.keys(growthOptions('count', '', {}));

function thresholdTables() {
  const growth = [];
  const own = [];
  for (const [id, { properties }] of Object.entries(configSchema.properties.causes.properties)) {
    const thresholds = properties.thresholds.properties;
    const shared = GROWTH_KEYS.every((key) => key in thresholds) ? GROWTH_KEYS : [];
    if (shared.length > 0) growth.push([code(id), ...shared.map((key) => thresholds[key].default)]);
    const rest = Object.entries(thresholds).filter(([key]) => !shared.includes(key));
    own.push(...keyRows(Object.fromEntries(rest)).map((row) => [code(id), ...row]));
  }
  return {
    'growth-thresholds': table(['Cause', ...GROWTH_KEYS.map(code)], growth),
    'other-thresholds': table(['Cause', ...HEAD], own),
  };
}

export async function configurationPage() {
  const general = Object.entries(configSchema.properties).filter(
    ([key]) => !['causes', 'alerting'].includes(key),
  );
  const keys = table(HEAD, keyRows(Object.fromEntries(general)));
  return [await withSections('docs/configuration.md', { keys, ...thresholdTables() })];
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

const flagList = (options) => `${options.map(({ flags }) => code(flags)).join(', ')}.`;

const isAmong = (options) => (option) => options.some(({ flags }) => flags === option.flags);
const without = (options, others) => options.filter((option) => !isAmong(others)(option));

export async function commandsPage() {
  const groups = {
    target: addTargetFlags(new Command()).options,
    credential: addCredentialFlags(new Command()).options,
  };
  const sections = [];
  for (const file of (await readdir(new URL('../src/cli/commands', import.meta.url))).sort()) {
    const name = file.replace('.ts', '');
    const { declaration } = await import(`#src/cli/commands/${name}.js`);
    const command = declaration.declare(new Command(name));
    const [group, shared = []] =
      Object.entries(groups).find(([, options]) => options.every(isAmong(command.options))) ?? [];
    const own = without(command.options, shared);
    sections.push(
      `## ${name}`,
      command.registeredArguments.length > 0 && code(`kubeleak ${name} ${command.usage()}`),
      [command.description(), group && `It takes the [${group} flags](#${group}-flags).`]
        .filter(Boolean)
        .join(' '),
      own.length > 0 && flagTable(own),
      ['```sh', ...declaration.examples, '```'].join('\n'),
    );
  }
  return [
    await withSections('docs/commands.md', {
      commands: sections.filter(Boolean).join('\n\n'),
      'target-flags': flagList(without(groups.target, groups.credential)),
      'credential-flags': flagList(groups.credential),
    }),
  ];
}
