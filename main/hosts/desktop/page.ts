// The page is served under a scheme of our own, which gives it an origin and response headers.
import { extname, join } from 'node:path';
import { app, protocol } from 'electron';
import { isInside } from '../../platform/files/real-path';
import { packagePath } from '../../platform/package-path';
import { PAGE_HEADERS } from '../page-policy';

// Unlike an imported one, this `fs` can read the app's archive.
const { readFile } = process.getBuiltinModule('node:fs/promises');

const SCHEME = 'app';
const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

/** `npm run dev` names its development server in the environment. */
export function pageAddress(): string {
  const development = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL;
  return new URL('/', development ?? `${SCHEME}://coppice`).href;
}

export function isOwnPage(address: string): boolean {
  return address.startsWith(pageAddress());
}

/** Must be called before the app is ready. */
export function declarePageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true } },
  ]);
}

export function servePage(): void {
  const folder = packagePath('out/renderer');
  protocol.handle(SCHEME, async ({ url }) => {
    const { pathname } = new URL(url);
    const file = join(folder, pathname === '/' ? 'index.html' : pathname);
    const body = isInside(folder, file) && (await readFile(file).catch(() => undefined));
    if (!body) return new Response(null, { status: 404 });
    const type = TYPES[extname(file)] ?? 'application/octet-stream';
    return new Response(body, { headers: { ...PAGE_HEADERS, 'content-type': type } });
  });
}
