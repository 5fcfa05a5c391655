export const theme = `
:root {
  --page: #f5f6f8; --card: #fff; --inset: #f4f6f9; --border: #dfe3ea; --grid: #e9ecf1;
  --text: #1a2130; --muted: #5b6577; --accent: #1f5bd8; --accent-wash: #e8effd;
  --critical: #bd1f2d; --critical-wash: #fdebec; --warning: #8f5400; --warning-wash: #fdf1d9;
  --good: #17703f; --good-wash: #e3f5ea; --unknown-wash: #eceef3;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "Liberation Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0e1218; --card: #171c25; --inset: #10151d; --border: #2a3240; --grid: #242b37;
    --text: #e4e8ef; --muted: #98a3b5; --accent: #7ba7ff; --accent-wash: #182742;
    --critical: #ff8b92; --critical-wash: #3a1b21; --warning: #f0b955; --warning-wash: #352a14;
    --good: #62cf91; --good-wash: #14301f; --unknown-wash: #252c39;
  }
}
.critical { --tone: var(--critical); --wash: var(--critical-wash); }
.warning { --tone: var(--warning); --wash: var(--warning-wash); }
.info { --tone: var(--accent); --wash: var(--accent-wash); }
.good { --tone: var(--good); --wash: var(--good-wash); }
.unknown { --tone: var(--muted); --wash: var(--unknown-wash); }
`;
