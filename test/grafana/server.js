// Stands in for Grafana's server, which is not to be had: it passes the front end's requests on to Prometheus.
import { data } from './load.js';

async function ask(url, path, parameters) {
  const response = await fetch(`${url}/${path}?${new URLSearchParams(parameters)}`);
  const reply = await response.json();
  if (reply.status !== 'success') throw new Error(`${reply.error} in ${JSON.stringify(parameters)}`);
  return reply;
}

function frameOf({ metric, value, values = [value] }, { refId, legendFormat }, resultType, step) {
  const displayNameFromDS = legendFormat && data.renderLegendFormat(legendFormat, metric);
  return data.dataFrameToJSON({
    refId,
    meta: { custom: { resultType }, executedQueryString: `Step: ${step}s` },
    fields: [
      { name: 'Time', type: 'time', config: {}, values: values.map(([time]) => time * 1000) },
      {
        name: 'Value',
        type: 'number',
        labels: metric,
        config: { displayNameFromDS },
        values: values.map(([, number]) => Number(number)),
      },
    ],
  });
}

async function runQuery(url, target, from, to) {
  const step = target.intervalMs / 1000;
  const query = target.expr.replaceAll('$__interval', `${step}s`);
  const [start, end] = [from, to].map((milliseconds) => milliseconds / 1000);
  const reply = await (target.instant
    ? ask(url, 'api/v1/query', { query, time: end })
    : ask(url, 'api/v1/query_range', { query, start, end, step }));
  return { frames: reply.data.result.map((series) => frameOf(series, target, reply.data.resultType, step)) };
}

/** Answers a request of Grafana's front end. `urls` has the Prometheus of each data source, by its uid. */
export async function answer(urls, { url, params, data: body }) {
  const [, uid, path] = /^\/api\/datasources\/uid\/(\w+)\/resources\/(.*)/.exec(url) ?? [];
  if (uid) return { status: 200, data: await ask(urls[uid], path, { ...params, ...body }) };
  const results = {};
  for (const target of body.queries) {
    results[target.refId] = await runQuery(urls[target.datasource.uid], target, body.from, body.to).catch(
      ({ message }) => ({ error: message }),
    );
  }
  return { status: 200, data: { results } };
}
