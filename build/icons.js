// `node build/icons.js`: draws the PNG icons from the two SVG files.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { ensureBrowser } from './browser.js';
import { root } from './setup.js';

const large = readFileSync(join(root, 'build/icon.svg'), 'utf8');
const small = readFileSync(join(root, 'renderer/public/icon.svg'), 'utf8');
// The menu bar of macOS takes only a shape, and colours it itself.
const shape = small.replace(/<rect.*/, '').replace('0 0 64 64', '8 8 48 48');
const ICONS = [
  ['build/icon.png', large, 1024],
  ['resources/icon.png', large, 256],
  ['resources/tray.png', small, 32],
  ['resources/trayTemplate.png', shape, 16],
  ['resources/trayTemplate@2x.png', shape, 32],
];

const browser = await chromium.launch({ executablePath: await ensureBrowser() });
for (const [file, drawing, size] of ICONS) {
  const page = await browser.newPage({ viewport: { width: size, height: size } });
  await page.setContent(`<style>body { margin: 0 } svg { display: block }</style>${drawing}`);
  await page.screenshot({ path: join(root, file), omitBackground: true });
}
await browser.close();
