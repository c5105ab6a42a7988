// `npm start`: sets up whatever is missing, then does as `coppice` does.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { ensureBuild, ensureDependencies, root, userEnvironment } from './setup.js';

ensureDependencies();
ensureBuild();

const app = spawn(process.execPath, [join(root, 'bin', 'coppice.js'), ...process.argv.slice(2)], {
  cwd: process.env.INIT_CWD,
  env: userEnvironment(),
  stdio: 'inherit',
});
// Ctrl+C reaches the app by itself, and a second one would make it skip winding up.
process.on('SIGINT', () => undefined);
process.on('SIGTERM', () => app.kill());
app.on('exit', (status) => process.exit(status ?? 1));
