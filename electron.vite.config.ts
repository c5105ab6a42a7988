import { globSync } from 'node:fs';
import { basename } from 'node:path';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'electron-vite';
import { characterMaps } from './build/character-maps';
import { plainFiles } from './build/plain-files';

const workers = globSync('main/**/*-worker.ts').map(
  (file) => [basename(file, '.ts'), file] as const,
);

export default defineConfig({
  main: {
    plugins: [plainFiles(), characterMaps()],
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
          boot: 'main/hosts/cli/boot.ts',
          cli: 'main/hosts/cli/main.ts',
          desktop: 'main/hosts/desktop/main.ts',
          'git-launcher': 'main/platform/git/launcher-main.ts',
          'job-supervisor': 'main/features/jobs/supervisor-main.ts',
          'ssh-askpass': 'main/features/remote/askpass-main.ts',
          ...Object.fromEntries(workers),
        },
        // What entries share goes into chunks, by whose hashes the code cache tells builds apart.
        preserveEntrySignatures: 'strict',
        output: {
          // V8 can save the compiled code of a script after it has run, but not that of a module.
          // Such a script cannot use `import()`.
          format: 'cjs',
          dynamicImportInCjs: false,
          strict: true,
          // Side by side, so that every chunk finds the package's root the same way.
          entryFileNames: '[name].cjs',
          chunkFileNames: '[name]-[hash].cjs',
          comments: false,
          // Names stay, for the stacks in the log.
          // V8 keeps a script's text, at two bytes a character unless all of it is Latin-1.
          minify: {
            compress: false,
            mangle: false,
            codegen: { removeWhitespace: true, asciiOnly: true },
          },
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
    // Lumino's bundle is one module, whose menus and panels cannot be left out. Its sources can.
    resolve: {
      alias: [{ find: /^@lumino\/widgets$/, replacement: '@lumino/widgets/src/index.ts' }],
    },
    build: {
      minify: true,
      license: { fileName: 'third-party-licences.md' },
      chunkSizeWarningLimit: 1000,
      // The content security policy allows fonts from files only.
      assetsInlineLimit: 0,
      rollupOptions: {
        input: 'renderer/index.html',
        treeshake: { moduleSideEffects: [{ test: /@lumino.widgets.src/, sideEffects: false }] },
      },
    },
  },
});
