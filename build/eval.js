// `npm run eval`: how often a model succeeds at small tasks. `-- --help` shows the flags.
import { ensureDependencies, fail } from './setup.js';

ensureDependencies();
// By exiting, so that a model's server is ended too.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => fail('Stopped.'));
const { main } = await import('../test/eval/command.js');
process.exit((await main().catch((error) => fail(error.message))) ? 0 : 1);
