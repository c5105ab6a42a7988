import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'electron-vite';
import { quickStart } from './build/quick-start';

export default defineConfig({
  main: {
    plugins: [quickStart()],
    build: {
      // The command line runs on the user's own Node.
      target: 'node20.19',
      // One bundle starts much faster than hundreds of modules, so libraries are devDependencies.
      // Only `dependencies` stay outside it: those that find native code or programs beside their
      // own files, and CommonJS whose `module` entry is broken or differs from `main`.
      externalizeDeps: true,
      license: { fileName: 'third-party-licences.md' },
      rollupOptions: {
        input: {
          desktop: 'main/hosts/desktop/main.ts',
          cli: 'main/hosts/cli/main.ts',
          'git-launcher': 'main/git/launcher-main.ts',
          'job-keeper': 'main/jobs/keeper-main.ts',
          'ssh-askpass': 'main/remote/askpass-main.ts',
          'sandbox-helper': 'main/sandbox/helper-main.ts',
        },
        // Side by side, so that every chunk finds the package's root the same way.
        output: {
          format: 'es',
          chunkFileNames: '[name]-[hash].js',
          comments: false,
          // Names stay, for the stacks in the log.
          minify: { compress: false, mangle: false },
        },
      },
    },
  },
  preload: {
    build: {
      // A sandboxed window can load only one CommonJS file.
      externalizeDeps: false,
      rollupOptions: { input: { bridge: 'preload/bridge.ts' }, output: { format: 'cjs' } },
    },
  },
  renderer: {
    root: 'renderer',
    plugins: [svelte({ configFile: false })],
    build: {
      minify: true,
      license: { fileName: 'third-party-licences.md' },
      chunkSizeWarningLimit: 1000,
      // The content security policy allows fonts from files only.
      assetsInlineLimit: 0,
      rollupOptions: { input: 'renderer/index.html' },
    },
  },
});
