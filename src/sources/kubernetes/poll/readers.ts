import { UserError } from '../../../model/errors.js';
import type { PollSnapshot } from '../../../model/snapshot.js';
import { type Path, PATHS } from '../../../model/target.js';
import { createCensus } from '../../../formats/census.js';
import { LIMITS } from '../../../formats/limits.js';
import { isMessage } from '../../../formats/page.js';
import { parseSummary } from '../../../formats/summary.js';
import { JsonBody } from '../../../http/body.js';
import { RequestFailure } from '../../../http/failure.js';

export type Content = Pick<PollSnapshot, 'page' | 'summary'>;

/** Turns the bytes of one answer into what its path should hold. */
export interface Reader {
  write(chunk: Buffer): void;
  /** What is worth keeping of an answer that is not whole. Writing may go on afterwards. */
  soFar(): Content;
  end(framed: boolean): Content;
}

function pageReader(mayBeEmpty: boolean): Reader {
  const census = createCensus({ labels: 'large' });
  let endsInNewline = true;
  return {
    write(chunk) {
      endsInNewline = chunk.at(-1) === 10;
      census.write(chunk);
    },
    soFar() {
      const page = census.end({ truncated: true });
      return page.series > 0 ? { page } : {};
    },
    end(framed) {
      const page = census.end();
      if (page.truncated || (!framed && !endsInNewline)) {
        throw new RequestFailure('bad-response', 'The page breaks off in the middle of a line.');
      }
      if (page.series === 0 && !mayBeEmpty) throw new RequestFailure('bad-response', 'The page is empty.');
      if (isMessage(page))
        throw new RequestFailure('bad-response', 'The answer is a message, not a metrics page.');
      return { page };
    },
  };
}

function summaryReader(): Reader {
  const body = new JsonBody(LIMITS.summaryBytes, LIMITS.summaryValues);
  return {
    write: (chunk) => body.write(chunk),
    soFar: () => ({}),
    end() {
      const json = body.parse();
      if (json === undefined) throw new RequestFailure('bad-response', 'The answer is not whole JSON.');
      return { summary: parseSummary(json) };
    },
  };
}

export function readerFor(path: Path): Reader {
  return path === PATHS.summary ? summaryReader() : pageReader(path === PATHS.probes);
}

/** What is worth keeping of the start of an answer. */
export function partOf(path: Path, start: Buffer): Content {
  const reader = readerFor(path);
  try {
    reader.write(start);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  return reader.soFar();
}
