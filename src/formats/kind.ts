/** What an input can be. A `log` is any other text, and may hold a goroutine dump further down. */
export type Kind = 'recording' | 'json' | 'metrics' | 'goroutines' | 'log';

const SAMPLE_OR_TYPE =
  /^[ \t]*(?:#[ \t]*(?:HELP|TYPE|EOF)\b|[a-zA-Z_:][\w:]*(?:[ \t]*\{.*\}|[ \t])[ \t]*[-+.\dNI]\S*(?:[ \t]+-?[\d.]+)?[ \t\r]*$|\{".*\} )/m;

/** Tells an input's kind from its start. */
export function kindOf(head: string): Kind {
  const start = head.trimStart();
  if (/^\{[^\n]*"kubeleak"\s*:\s*"recording"/.test(start)) return 'recording';
  if (/^(?:\{\s*(?:"[^"]*"\s*:|\})|\[\s*[{\]])/.test(start)) return 'json';
  if (/^goroutine (?:profile:|\d+ .*\[)|^SIGQUIT/m.test(start)) return 'goroutines';
  return SAMPLE_OR_TYPE.test(start) ? 'metrics' : 'log';
}
