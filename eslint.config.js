import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

// What each folder of src/ may import, besides `model`, `text`, `system` and `profiles`. Only `cli` sees everything.
const layers = {
  model: [],
  text: [],
  system: [],
  profiles: [],
  formats: [],
  http: ['formats'],
  history: [],
  trend: ['history'],
  promql: [],
  causes: ['history', 'trend', 'promql'],
  monitor: ['history', 'trend', 'causes'],
  report: ['causes'],
  alerting: ['causes', 'promql', 'report'],
  config: ['causes', 'alerting', 'formats'],
  sources: ['formats', 'http', 'promql'],
  simulate: [],
  check: [
    'formats',
    'http',
    'sources',
    'history',
    'trend',
    'causes',
    'monitor',
    'report',
    'alerting',
    'config',
  ],
  serve: ['http', 'sources', 'history', 'causes', 'monitor', 'report', 'alerting', 'config', 'simulate'],
};

const importsRunOneWay = Object.entries(layers).map(([folder, below]) => {
  const allowed = folder === 'model' ? [] : ['model', 'text', 'system', 'profiles', ...below];
  const others = [...Object.keys(layers), 'cli'].filter((name) => name !== folder && !allowed.includes(name));
  const pattern = {
    regex: `^(\\.\\./)+(${others.join('|')})/`,
    message: `src/${folder} may import only from: ${allowed.join(', ') || 'itself'}.`,
  };
  return {
    files: [`src/${folder}/**`],
    rules: { 'no-restricted-imports': ['error', { patterns: [pattern] }] },
  };
});

export default defineConfig(
  { ignores: ['dist', '.tap', '.tools'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['src/**/*.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  importsRunOneWay,
  {
    files: ['test/**/*.{test,corpus,e2e}.js'],
    rules: {
      'no-restricted-imports': [
        'error',
        { name: 'tap', message: "Import '#tap', which refuses a stale build." },
      ],
    },
  },
);
