// Reading a page's markup without a browser.

/** The first group of each match. */
export const all = (page, pattern) => [...page.matchAll(pattern)].map(([, text]) => text);
export const words = (page) => page.replace(/<style>.*?<\/style>|<.*?>/gs, '').replace(/\s+/g, ' ');
export const headline = (page) => words(/<h1.*?>(.*?)<\/h1>/s.exec(page)[1]).trim();
export const listedCauses = (page) => all(page, /data-cause="(.*?)"/g);
export const linksIn = (page) =>
  all(page, /<a [^>]*?href="(.*?)"/g).map((link) => link.replaceAll('&#38;', '&'));
