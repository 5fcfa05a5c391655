// Opens dashboards with Grafana's own code for variables, queries, transformations, units, links and annotations.
// Its application is not on npm, so this file turns a dashboard's JSON into calls to that code. Nothing is drawn.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT } from '../support/programs.js';
import { data, prometheus, runtime, rxjs, scenes } from './load.js';
import { answer } from './server.js';

const INTERVAL_MS = 240_000;
const theme = data.createTheme();

data.standardTransformersRegistry.setInit(() =>
  ['mergeTransformer', 'organizeFieldsTransformer', 'filterFieldsByNameTransformer'].map((name) => {
    const transformer = data.standardTransformers[name];
    return { id: transformer.id, name, transformation: async () => transformer };
  }),
);
const option = (id, process, more) => ({ id, path: id, name: id, process, shouldApply: () => true, ...more });
const fieldConfigRegistry = new data.FieldConfigOptionsRegistry(() => [
  option('unit', data.stringOverrideProcessor),
  option('noValue', data.stringOverrideProcessor),
  option('links', data.dataLinksOverrideProcessor),
  option('color', data.identityOverrideProcessor),
  option('custom.lineStyle', data.identityOverrideProcessor, { path: 'lineStyle', isCustom: true }),
]);

/** The dashboard that is open. As in a browser tab, there is one at a time. */
let scene;
const replace = (text, scopedVars, format) => scenes.sceneGraph.interpolate(scene, text, scopedVars, format);

/** `sources` are `{name, uid, url, isDefault}`. */
export function connect(sources) {
  const templates = { replace, getVariables: () => [], containsTemplate: (text) => text?.includes('$') };
  const list = sources.map(({ name, uid, isDefault }, id) => ({
    ...{ id, name, uid, isDefault },
    ...{ type: 'prometheus', access: 'proxy', jsonData: {}, meta: { id: 'prometheus', metrics: true } },
  }));
  function getInstanceSettings(reference) {
    const uid = replace(reference.uid ?? reference);
    return list.find((source) => source.uid === uid || (uid === 'default' && source.isDefault));
  }
  const urls = Object.fromEntries(sources.map(({ uid, url }) => [uid, url]));
  runtime.setTemplateSrv(templates);
  runtime.setBackendSrv({ fetch: (request) => rxjs.from(answer(urls, request)) });
  runtime.setDataSourceSrv({
    getList: () => list.toSorted((a, b) => a.name.localeCompare(b.name)),
    getInstanceSettings,
    get: async (reference) => new prometheus.PrometheusDatasource(getInstanceSettings(reference), templates),
  });
  runtime.setRunRequest((source, request, query) =>
    query(request).pipe(rxjs.map((reply) => ({ state: 'Done', series: [data.toDataFrame(reply.data)] }))),
  );
}

function variableOf({ type, name, current = {}, multi, includeAll, allValue, query, ...model }) {
  const state = { name, value: current.value ?? '', text: current.text ?? '' };
  if (type === 'datasource') {
    const defaultOptionEnabled = current.value === 'default' && current.text === 'default';
    return new scenes.DataSourceVariable({ ...state, pluginId: query, defaultOptionEnabled });
  }
  const { datasource, refresh, regex, sort } = model;
  const choice = { isMulti: multi, includeAll, defaultToAll: includeAll, allValue };
  return new scenes.QueryVariable({ ...state, ...choice, query, datasource, refresh, regex, sort });
}

/** Opens an address such as `/d/UID?var-node=a&from=…&to=…`, once its variables have loaded. */
export async function open(address) {
  const { pathname, searchParams } = new URL(address, 'http://localhost');
  const model = JSON.parse(
    readFileSync(join(ROOT, 'dashboards', `${pathname.split('/d/')[1]}.json`), 'utf8'),
  );
  const variables = model.templating.list.map(variableOf);
  const $timeRange = new scenes.SceneTimeRange(model.time);
  for (const { urlSync } of [$timeRange, ...variables]) {
    const given = urlSync.getKeys().filter((key) => searchParams.has(key));
    urlSync.updateFromUrl(Object.fromEntries(given.map((key) => [key, searchParams.get(key)])));
  }
  const $variables = new scenes.SceneVariableSet({ variables });
  scene = new scenes.EmbeddedScene({
    $timeRange,
    $variables,
    body: new scenes.SceneCanvasText({ text: '' }),
  });
  scene.activate();

  async function settle() {
    do await sleep(5);
    while (variables.some((variable) => $variables.isVariableLoadingOrWaitingToUpdate(variable)));
    for (const { state } of variables) if (state.error) throw new Error(`${state.name}: ${state.error}`);
  }
  await settle();
  const options = (name) => $variables.getByName(name).state.options.map(({ value }) => value);
  return {
    model,
    options,
    value: (name) => $variables.getByName(name).state.value,
    links: model.links.map(({ title, url, keepTime }) => ({
      title,
      url: replace(keepTime ? `${url}&\${__url_time_range}` : url),
    })),
    async choose(name, value) {
      $variables.getByName(name).changeValueTo(value);
      await settle();
    },
    /** What the timer and the time picker do to the variables. */
    async moveTo(from, to) {
      $timeRange.urlSync.updateFromUrl({ from: String(from), to: String(to) });
      await settle();
    },
    /** By title. A repeated panel is there for each value of its variable. */
    async panels() {
      const shown = {};
      for (const panel of model.panels) {
        const repeats = panel.repeat
          ? options(panel.repeat).map((value) => ({ [panel.repeat]: { value } }))
          : [{}];
        for (const scoped of repeats) shown[replace(panel.title, scoped)] = await show(panel, scoped);
      }
      return shown;
    },
    marks: async () => (await Promise.all(model.annotations.list.map(eventsOf))).flat(),
  };
}

async function query(source, targets, scopedVars) {
  const range = scene.state.$timeRange.state.value;
  const request = { app: 'dashboard', range, intervalMs: INTERVAL_MS, targets, scopedVars };
  const reply = await rxjs.lastValueFrom(source.query(request));
  if (reply.error) throw new Error(reply.error.message);
  return reply.data.filter(({ length }) => length > 0);
}

const textOf = (field, row) => data.formattedValueToString(field.display(field.values[row]));

/** A table gives `rows` of text and their `links`, a graph its `lines`, and a figure its `text`. */
async function show({ type, datasource, targets, transformations = [], fieldConfig }, scoped) {
  const source = await runtime.getDataSourceSrv().get(datasource);
  const answered = await query(source, targets, scoped);
  const frames = data.applyFieldOverrides({
    data: await rxjs.lastValueFrom(data.transformDataFrame(transformations, answered)),
    ...{ fieldConfig, fieldConfigRegistry, theme, timeZone: 'utc' },
    replaceVariables: (text, more, format) => replace(text, { ...scoped, ...more }, format),
  });
  if (type === 'stat') {
    const isEmpty = frames.length === 0;
    return { type, isEmpty, text: isEmpty ? fieldConfig.defaults.noValue : textOf(frames[0].fields[1], 0) };
  }
  if (type === 'timeseries') {
    const lines = frames.map((frame) => {
      const field = frame.fields[1];
      const name = data.getFieldDisplayName(field, frame, frames);
      return {
        name,
        labels: field.labels,
        values: field.values,
        last: textOf(field, frame.length - 1),
        ...field.config,
      };
    });
    return { type, isEmpty: !lines.some(({ values }) => values.some(Number.isFinite)), lines };
  }
  if (frames.length > 1) throw new Error('The queries of a table did not merge');
  const [frame = { length: 0 }] = frames;
  const each = (read) => Array.from({ length: frame.length }, (_, row) => read(row));
  return {
    type,
    isEmpty: frame.length === 0,
    rows: each((row) =>
      Object.fromEntries(
        frame.fields.map((field) => [data.getFieldDisplayName(field, frame), textOf(field, row)]),
      ),
    ),
    links: each((row) => frame.fields[0].getLinks({ valueRowIndex: row }).map(({ href }) => href)),
  };
}

async function eventsOf(model) {
  const source = await runtime.getDataSourceSrv().get(model.datasource);
  const annotation = source.annotations.prepareAnnotation({ ...model });
  const frames = await query(source, [annotation.target], {});
  if (frames.length === 0) return [];
  const events = await rxjs.firstValueFrom(source.annotations.processEvents(annotation, frames));
  return events.map(({ title, text, time, timeEnd }) => ({ title, text, time, timeEnd }));
}
