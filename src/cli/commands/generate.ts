import type { GenerateFlags } from '../../check/generate.js';
import type { Declaration } from '../declaration.js';

export const declaration: Declaration = {
  summary: 'write alert rules, dashboards and runbooks',
  declare: (command) =>
    command
      .description(
        'Writes DIR/rules, DIR/dashboards and DIR/runbooks. There are two sets of rules: one for the exporter, and a rules-only one that needs no exporter. Each comes as a plain rule file and as a PrometheusRule.',
      )
      .requiredOption('--out <dir>', 'the folder to write to')
      .option('--config <file>', 'a YAML config, whose `alerting` key tunes the output')
      .option('--check', 'write nothing, and exit with 1 if the files in the folder differ'),
  examples: [
    'kubeleak generate --out monitoring',
    '# In CI, fail when the committed files are out of date:',
    'kubeleak generate --config kubeleak.yaml --out monitoring --check',
  ],
  run: async (command) => (await import('../../check/generate.js')).run(command.opts<GenerateFlags>()),
};
