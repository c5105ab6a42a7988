// `npm run test:model`: Coppice against trained weights, served by Ollama and by llama.cpp.
// With `--prepare` it only prints the folder of the model. Other arguments go to Vitest.
import { electronFolder } from './electron.js';
import { ensureModel, ensurePrograms, program } from './model-files.js';
import { ensureDependencies, run, say, tool } from './setup.js';

const args = process.argv.slice(2);
ensurePrograms();
const { name, folder } = await ensureModel();
say(`The model is ${name}.`);
if (args[0] === '--prepare') console.log(folder);
else {
  ensureDependencies();
  const env = {
    ...process.env,
    COPPICE_TEST_MODEL: folder,
    COPPICE_TEST_OLLAMA: program('ollama'),
    COPPICE_TEST_LLAMA_SERVER: program('llama-server'),
  };
  const vitest = ['vitest', 'run', 'test/model/', '--reporter=verbose', ...args];
  const options = { stdio: 'inherit', env };
  const passed = [tool(vitest, options)];
  if (args.length === 0 && electronFolder())
    passed.push(run(process.execPath, ['build/test.js', '--real-model'], options));
  process.exit(passed.every(Boolean) ? 0 : 1);
}
