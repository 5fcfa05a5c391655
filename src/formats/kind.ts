/** What an input can be. A `log` is any other text, and may hold a goroutine dump further down. */
export type Kind = 'recording' | 'json' | 'metrics' | 'profile' | 'log';

const SAMPLE_OR_TYPE =
  /^[ \t]*(?:#[ \t]*(?:HELP|TYPE|EOF)\b|[a-zA-Z_:][\w:]*(?:[ \t]*\{.*\}|[ \t])[ \t]*[-+.\dNI]\S*(?:[ \t]+-?[\d.]+)?[ \t\r]*$|\{".*\} )/m;

const TEXT_PROFILE = /^(?:goroutine(?:leak)?|heap) profile:|^goroutine \d+ .*\[|^SIGQUIT/m;

/** pprof's protobuf has no signature, but its sample types come at or near the start. */
export function isProtobufProfile(head: string): boolean {
  // eslint-disable-next-line no-control-regex -- a field of two small numbers
  return /^[^]{0,40}?\n[\x04-\x08]\x08[^]{1,3}\x10/.test(head);
}

/** Tells an input's kind from its start. */
export function kindOf(head: string): Kind {
  const start = head.trimStart();
  if (/^\{[^\n]*"kubeleak"\s*:\s*"recording"/.test(start)) return 'recording';
  if (/^(?:\{\s*(?:"[^"]*"\s*:|\})|\[\s*[{\]])/.test(start)) return 'json';
  if (isProtobufProfile(head) || TEXT_PROFILE.test(start)) return 'profile';
  return SAMPLE_OR_TYPE.test(start) ? 'metrics' : 'log';
}
