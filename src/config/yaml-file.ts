import {
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  parseAllDocuments,
  Parser,
  visit,
  type Document,
  type ErrorCode,
} from 'yaml';
import { UserError } from '../model/errors.js';
import { printable } from '../text/escape.js';
import { CONFIG_LIMITS } from './read.js';

export interface YamlFile {
  value: unknown;
  /** An error at the line of `key`, or else of the nearest key above it. */
  errorAt(key: string[], message: string): UserError;
}

// In our words, because the parser's own messages can quote the file, and so a secret.
const SYNTAX: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'Indent with spaces, not tabs.',
  BAD_INDENT: 'Check the indentation, and that every bracket is closed.',
  BAD_DQ_ESCAPE: 'Put text with backslashes in single quotes.',
  BAD_ALIAS: 'Put a value that starts with * in quotes.',
  MISSING_CHAR: 'A colon, a dash, a closing quote or a space is missing.',
  BLOCK_AS_IMPLICIT_KEY:
    'Check the indentation here and on the next line, and quote a value that holds ": ".',
  TAG_RESOLVE_FAILED: 'Put a value that starts with ! in quotes.',
};

/** What comes along when a config is copied from a web page or a chat. */
function pastingFault(line: string): string | undefined {
  if (line.startsWith('```')) return 'Remove the Markdown fence around it.';
  return /[\u00a0\u3000]/.test(line) ? 'The line has a non-breaking space; type a plain one.' : undefined;
}

/** A key as an error may show it. A long one may be a secret that was pasted in the wrong place. */
export function showKey(key: string): string {
  return key.length > 48 ? `${printable(key.slice(0, 4))}...` : printable(key);
}

type Refusal = (offset: number | undefined, message: string) => UserError;

export function parseYaml(path: string, text: string): YamlFile {
  const lines = new LineCounter();
  const refusal: Refusal = (offset = 0, message) =>
    new UserError(`${printable(path)}:${lines.linePos(offset).line}: ${message}`);
  checkNesting(text, lines, refusal);

  // The parser's own check for repeated keys takes quadratic time.
  const documents = parseAllDocuments(text, {
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
  });
  const [fault] = documents.flatMap(({ errors, warnings }) => [...errors, ...warnings]);
  if (fault) {
    const advice =
      pastingFault(
        text
          .slice(lines.lineStarts[lines.linePos(fault.pos[0]).line - 1])
          .split('\n', 1)
          .join(),
      ) ??
      SYNTAX[fault.code] ??
      'Check its indentation, colons and quotes.';
    throw refusal(fault.pos[0], `This is not valid YAML. ${advice}`);
  }
  const [document, second] = documents.filter(
    ({ contents }) => !isScalar(contents) || contents.value !== null,
  );
  if (second) throw refusal(second.range[0], 'A second YAML document starts here. A config is one document.');
  return {
    value: document ? expand(document, refusal) : {},
    errorAt: (key, message) => refusal(offsetOf(document?.contents, key), message),
  };
}

/** Runs before the document is built, since building it recurses. */
function checkNesting(text: string, lines: LineCounter, refusal: Refusal): void {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    // The stack also holds the document and the scalar being read.
    if (parser.stack.length > CONFIG_LIMITS.nesting + 2) {
      throw refusal(
        parser.offset,
        `This is nested more than ${CONFIG_LIMITS.nesting} deep, which is past kubeleak's limit.`,
      );
    }
  }
}

function expand(document: Document, refusal: Refusal): unknown {
  const tooMany = `Its aliases expand more than ${CONFIG_LIMITS.aliases} times, which is past kubeleak's limit.`;
  let aliases = 0;
  visit(document, {
    Alias(_, alias) {
      if (++aliases > CONFIG_LIMITS.aliases) throw refusal(alias.range?.[0], tooMany);
      if (!alias.resolve(document))
        throw refusal(alias.range?.[0], 'Put a value that starts with * in quotes.');
    },
    Map(_, { items }) {
      const seen = new Set<string>();
      for (const key of items.map((pair) => pair.key).filter(isScalar)) {
        const name = String(key.value);
        if (seen.has(name))
          throw refusal(key.range?.[0], `The key "${showKey(name)}" is given twice. Keep one.`);
        seen.add(name);
      }
    },
  });
  try {
    return document.toJS({ maxAliasCount: CONFIG_LIMITS.aliases + 1 });
  } catch (error) {
    throw refusal(
      0,
      error instanceof ReferenceError ? tooMany : 'A merge key (<<) must point to another mapping.',
    );
  }
}

function offsetOf(node: unknown, [step, ...rest]: string[]): number | undefined {
  if (step === undefined) return undefined;
  const pair = isMap(node)
    ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step)
    : undefined;
  const child = isSeq(node) ? node.items[Number(step)] : pair?.value;
  const start = pair?.key ?? child;
  return offsetOf(child, rest) ?? (isNode(start) ? start.range?.[0] : undefined);
}
