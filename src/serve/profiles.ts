import type { FastifyInstance } from 'fastify';
import { subjectOf } from '../model/target.js';
import { formatTime } from '../text/format.js';
import { printableJson } from '../text/layout.js';
import type { ServerContext } from './context.js';

export const PROFILES_PATH = '/api/v1/profiles';

/** Lists the profiles that were captured, and serves each as its target sent it. */
export function addProfileRoutes(app: FastifyInstance, { view, clock }: ServerContext): void {
  app.get(PROFILES_PATH, (_, reply) => {
    const profiles = view.profileFiles().map((file) => ({
      subject: subjectOf(file),
      type: file.kind,
      time: formatTime(file.time + clock.skew()),
      bytes: file.bytes.length,
      path: `${PROFILES_PATH}/${file.name}`,
    }));
    return reply.type('application/json; charset=utf-8').send(printableJson({ profiles }));
  });
  app.get<{ Params: { name: string } }>(`${PROFILES_PATH}/:name`, ({ params }, reply) => {
    const file = view.profileFiles().find(({ name }) => name === params.name);
    if (!file)
      return reply.code(404).send(`There is no such profile. ${PROFILES_PATH} lists those that are kept.\n`);
    return reply
      .type('application/octet-stream')
      .header('content-disposition', `attachment; filename="${file.name}"`)
      .send(Buffer.from(file.bytes));
  });
}
