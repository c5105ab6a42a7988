// npm runs this before it packs Coppice, and when it installs it from a git address.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  unlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { ensureBuild, ensureDependencies, root } from './setup.js';

const { env } = process;

function build() {
  // The install that this may start would run this script again.
  env.COPPICE_PREPARING = '1';
  ensureDependencies();
  ensureBuild();
}

/**
 * To build a clone, npm runs a second `npm install` in it, and passes `--global` on. That one installs
 * no build tools, and replaces the folder that the first is filling with a link to the clone, which
 * is about to be deleted. So the folder is put back here, and filled from the clone.
 */
function buildForGlobalInstall() {
  const modules = process.platform === 'win32' ? 'node_modules' : join('lib', 'node_modules');
  const target = join(env.npm_config_global_prefix, modules, 'coppice');
  const isLink = existsSync(target) && realpathSync(target) === realpathSync(root);
  if (isLink) {
    unlinkSync(target);
    mkdirSync(target);
  }
  for (const name of Object.keys(env)) {
    if (/^npm_config_(global|location|prefix|omit)$/i.test(name)) delete env[name];
  }
  rmSync(join(root, 'node_modules'), { recursive: true, force: true });
  build();
  if (!isLink) return;
  rmSync(join(target, 'node_modules'), { recursive: true, force: true });
  const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'));
  for (const [path, { dev }] of Object.entries(packages)) {
    if (path && !dev && existsSync(join(root, path)))
      cpSync(join(root, path), join(target, path), { recursive: true });
  }
}

const isGlobal = env.npm_config_global === 'true' || env.npm_config_location === 'global';
const isClone = /[\\/]git-clone[^\\/]*[\\/]?$/.test(root);
if (env.COPPICE_PREPARING) process.exit();
else if (!isGlobal || !isClone) build();
// This marks the second install. The first runs this script again when that is over.
else if (!env._PACOTE_NO_PREPARE_) buildForGlobalInstall();
