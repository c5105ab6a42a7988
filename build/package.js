// `npm run package`: the installers for this system, for both processors. Flags go to electron-builder.
import { debOptions } from './electron.js';
import { nativePackages } from './natives.js';
import { ensureBuild, ensureDependencies, fail, npm, tool } from './setup.js';

ensureDependencies();
ensureBuild();
const natives = nativePackages(process.platform).map(({ name, version }) => `${name}@${version}`);
const flags = ['--no-save', '--force', '--ignore-scripts', '--no-audit', '--loglevel=error'];
if (!npm(['install', ...flags, ...natives])) fail('The native packages could not be installed.');
const deb = process.platform === 'linux' ? debOptions() : { flags: [], env: process.env };
const words = ['electron-builder', '--publish', 'never', ...deb.flags, ...process.argv.slice(2)];
if (!tool(words, { env: deb.env })) fail('The installers could not be built.');
