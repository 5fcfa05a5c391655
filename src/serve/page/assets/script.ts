/** Makes the copy buttons work, remembers which cards are open, and keeps the page current. All else works without a script. */
export const script = `
const REFRESH_MS = 30000;
const PATIENCE_MS = 15000;

async function copy(code) {
  try {
    await navigator.clipboard.writeText(code.textContent);
    return true;
  } catch {
    // Browsers offer the clipboard only on HTTPS and localhost.
    getSelection().selectAllChildren(code);
    return document.execCommand('copy');
  }
}

document.documentElement.classList.add('scripted');
document.addEventListener('click', async ({ target }) => {
  const button = target.closest('[data-copy]');
  if (!button) return;
  button.textContent = (await copy(button.parentElement.querySelector('code'))) ? 'Copied' : 'Selected';
  setTimeout(() => (button.textContent = 'Copy'), 2000);
});

// A page that may not be cached is built afresh on the way back, so the tab remembers what was unfolded.
const place = 'unfolded ' + location.pathname + location.search;
try {
  const chosen = JSON.parse(sessionStorage.getItem(place)) ?? {};
  for (const details of document.querySelectorAll('details[id]')) details.open = chosen[details.id] ?? details.open;
  document.addEventListener('click', ({ target }) => {
    const details = target.closest('details[id] > summary')?.parentElement;
    if (details) sessionStorage.setItem(place, JSON.stringify(Object.assign(chosen, { [details.id]: !details.open })));
  });
} catch {
  // The reader has switched storage off.
}

/** Makes a change, and leaves the focus and what is being read where they were. */
function inPlace(change) {
  const focused = document.activeElement;
  const inSight = (element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  };
  const marks = [...document.querySelectorAll('main :is(details, tr, .heading)')].filter(inSight);
  const mark = scrollY > 0 && (marks.find((each) => each.contains(focused)) ?? marks.find((each) => each.open) ?? marks[0]);
  const top = mark && mark.getBoundingClientRect().top;
  change();
  if (focused !== document.activeElement) focused.focus({ preventScroll: true });
  if (mark && mark.isConnected) scrollBy(0, mark.getBoundingClientRect().top - top);
}

/** What the reader has unfolded, typed or just copied is theirs. */
function mayUpdate(old, fresh) {
  if (old.tagName === 'DETAILS') fresh.open = old.open;
  return !old.matches('form, [data-copy]');
}

const offline = document.getElementById('offline');
let busy = false;

async function refresh() {
  if (busy || document.hidden) return;
  busy = true;
  try {
    const address = location.origin + location.pathname + location.search;
    const answer = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MS) });
    const fresh = new DOMParser().parseFromString(await answer.text(), 'text/html');
    // A proxy's error page, or a sign-in page, is no news of the cluster.
    if (!fresh.getElementById('updated')) throw new Error('Not kubeleak');
    inPlace(() => {
      for (const id of ['content', 'updated'])
        morphdom(document.getElementById(id), fresh.getElementById(id), { onBeforeElUpdated: mayUpdate });
      offline.textContent = '';
    });
    document.title = fresh.title;
  } catch {
    const time = document.getElementById('updated').textContent;
    offline.textContent = 'kubeleak cannot be reached. This page shows how things stood at ' + time + '. Trying again.';
  } finally {
    busy = false;
  }
}

if (offline) {
  setInterval(refresh, REFRESH_MS);
  document.addEventListener('visibilitychange', refresh);
}
`;
