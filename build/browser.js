import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fail, run, say, tool } from './setup.js';

const NAMES = [
  // It has no toolbar to draw for each page, which saves a third of the tests' time.
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'microsoft-edge',
];
const DOWNLOAD_TIMEOUT_MS = 5 * 60_000;

/** The path of a browser for the tests: one that is installed, else Playwright's, else Debian's. */
export async function ensureBrowser() {
  const { chromium } = await import('@playwright/test');
  const find = () =>
    [...installedPlaces(), chromium.executablePath()].find((path) => path && existsSync(path));
  if (!find()) {
    say("No browser is installed. Downloading Playwright's Chromium…");
    tool(['playwright', 'install', 'chromium', '--no-shell'], {
      timeout: DOWNLOAD_TIMEOUT_MS,
      stdio: 'ignore',
    });
  }
  if (!find() && process.getuid?.() === 0 && existsSync('/usr/bin/apt-get')) {
    say("That failed. As this is root, installing Debian's Chromium instead…");
    const options = {
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
      stdio: ['ignore', 'ignore', 2],
    };
    run('apt-get', ['update', '-qq'], options);
    ['chromium-headless-shell', 'chromium'].some((name) =>
      run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', name], options),
    );
  }
  return (
    find() ??
    fail('The tests need Chrome or Chromium. Install one, or name it in COPPICE_TEST_BROWSER.')
  );
}

function installedPlaces() {
  const { COPPICE_TEST_BROWSER, PATH = '', ProgramFiles } = process.env;
  return [
    COPPICE_TEST_BROWSER,
    ...NAMES.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name))),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    ProgramFiles && join(ProgramFiles, 'Google', 'Chrome', 'Application', 'chrome.exe'),
  ];
}
