import { freePort, start, waitUntil } from '../support/programs.js';
import { SERVERS } from './servers.js';
import { DOTNET_ENV, SHOP_COMMANDS } from './shops.js';

/**
 * Starts a case for test `t`, and gives its address. `seconds` is the length of the soak test, to which its caches are
 * sized; it stops by itself after twice that. It serves 20 orders a second, and a leak keeps each.
 */
export async function startCase(t, { name, program, behaviour, client, flags }, { seconds, orderBytes }) {
  let url;
  let shop;
  if (program in SERVERS) url = await SERVERS[program](t, behaviour, { seconds, orderBytes });
  else {
    const [command, ...args] = await SHOP_COMMANDS[program](flags);
    const port = await freePort();
    const own = [port, behaviour, seconds, orderBytes, client ?? []].flat().map(String);
    shop = start(t, command, [...args, ...own], { env: DOTNET_ENV });
    url = `http://127.0.0.1:${port}`;
  }
  await waitUntil(`${name} to answer`, async () => {
    if (shop && shop.child.exitCode !== null) throw new Error(shop.stderr);
    return (await (await fetch(`${url}/metrics`)).text()).includes('memory');
  });
  return url;
}

/** Builds the programs of these cases, so that none warms up while another is still being compiled. */
export async function buildCases(cases) {
  for (const { program } of cases) await SHOP_COMMANDS[program]?.();
}
