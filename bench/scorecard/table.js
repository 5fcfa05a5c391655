export const percent = (count, all) =>
  all > 0 ? `${Number(((100 * count) / all).toFixed(1))}%` : 'no trials';

export const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);

export function heading(...cells) {
  row(...cells);
  row(...cells.map(() => '---'));
}
