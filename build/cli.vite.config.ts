// The command line is CommonJS, since Node can save the compiled code of a script, but not that of a
// module, after it has run.
import { defineConfig } from 'electron-vite';
import { engineBundle } from './engine-bundle';

export default defineConfig({
  main: engineBundle('out/cli', 'cjs', {
    boot: 'main/hosts/cli/boot.ts',
    cli: 'main/hosts/cli/main.ts',
  }),
});
