export interface LookBackFlags {
  prometheus?: string;
  since?: string;
  until?: string;
  step?: string;
  selector?: string;
  header?: string[];
  job?: string[];
}

/** A flag that means nothing without --prometheus, if one was given. */
export function strayLookBackFlag(flags: LookBackFlags): string | undefined {
  return (['since', 'until', 'step', 'selector', 'header', 'job'] as const).find(
    (name) => flags[name] !== undefined,
  );
}
