// npm runs this before it packs Coppice, and when it installs it from a git address.
import { ensureBuild, ensureDependencies } from './setup.js';

// In a global install from git, npm passes these on, and so leaves the clone without its build tools.
for (const name of Object.keys(process.env)) {
  if (/^npm_config_(global|location|prefix|omit)$/i.test(name)) delete process.env[name];
}
// The install below would run this script again.
if (!process.env.COPPICE_PREPARING) {
  process.env.COPPICE_PREPARING = '1';
  ensureDependencies();
  ensureBuild();
}
