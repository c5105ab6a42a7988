// What a previewed page may do: nothing but use its own storage, and connect through its proxy.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { app, session, type Session, type WebContents } from 'electron';
import type { ProxyLogin } from '../../engine/workspace/context';
import { isLoopback } from '../../platform/network/network';

const [TRUSTED, AS_CHROMIUM_SAYS] = [0, -3];
const WEB_ADDRESS = /^(https?:|blob:|data:|about:(blank|srcdoc)$)/;

/** Electron keeps a session, and its files open, until the app ends. */
const sessions = new Map<string, Session>();

/** By the port of each proxy. */
const passwords = new Map<number, string>();

// On the app, since a service worker's request may belong to no page.
app.on('login', (event, _contents, _request, { isProxy, host, port }, answer) => {
  const password = isProxy && host === '127.0.0.1' && passwords.get(port);
  if (!password) return;
  event.preventDefault();
  answer('page', password);
});

export async function sessionFor(
  id: string,
  { port, password }: ProxyLogin,
  isLasting: boolean,
): Promise<Session> {
  const partition = `${isLasting ? 'persist:' : ''}preview-${id}`;
  const own = sessions.get(id) ?? confined(session.fromPartition(partition, { cache: false }));
  sessions.set(id, own);
  passwords.set(port, password);
  await own.setProxy({
    proxyRules: `http://127.0.0.1:${port}`,
    // Chromium would otherwise go to the loopback directly.
    proxyBypassRules: '<-loopback>',
  });
  return own;
}

export async function forgetSession(id: string): Promise<void> {
  const folder = join(app.getPath('sessionData'), 'Partitions', `preview-${id}`);
  await (sessions.get(id)?.clearData() ?? rm(folder, { recursive: true, force: true }));
}

function confined(own: Session): Session {
  const isHarmless = (permission: string) => permission === 'clipboard-sanitized-write';
  own.setPermissionRequestHandler((_contents, permission, answer) =>
    answer(isHarmless(permission)),
  );
  own.setPermissionCheckHandler((_contents, permission) => isHarmless(permission));
  own.on('will-download', (event) => event.preventDefault());
  // Its dictionaries would be fetched through the page's proxy.
  own.setSpellCheckerLanguages([]);
  own.setSpellCheckerEnabled(false);
  // A dev server signs its own certificate.
  own.setCertificateVerifyProc(({ hostname }, answer) => {
    const url = URL.parse(`https://${hostname}`);
    answer(url && isLoopback(url) ? TRUSTED : AS_CHROMIUM_SAYS);
  });
  own.protocol.handle('file', () => new Response(null, { status: 403 }));
  return own;
}

export function confine(contents: WebContents): void {
  // Its datagrams would not pass the proxy.
  contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp');
  contents.on('will-frame-navigate', (event) => {
    if (!WEB_ADDRESS.test(event.url)) event.preventDefault();
  });
  // There is one page, so what would open beside it opens in it.
  contents.setWindowOpenHandler(({ url }) => {
    if (/^https?:/.test(url)) contents.loadURL(url).catch(() => undefined);
    return { action: 'deny' };
  });
  // Electron would show `alert` and `confirm` over the whole window, also for a page that is out of
  // sight. Without this listener they are left to the debugger, and the pane shows them.
  contents.removeAllListeners('-run-dialog');
  // Electron would sign in with the user's first certificate.
  contents.on('select-client-certificate', (event, _url, _certificates, choose) => {
    event.preventDefault();
    (choose as () => void)();
  });
  contents.on('will-prevent-unload', (event) => event.preventDefault());
}
