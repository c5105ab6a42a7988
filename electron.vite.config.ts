import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'electron-vite';
import { engineBundle } from './build/engine-bundle';

export default defineConfig({
  main: engineBundle('out/main', 'es', {
    desktop: 'main/hosts/desktop/main.ts',
    'git-launcher': 'main/platform/git/launcher-main.ts',
    'job-supervisor': 'main/features/jobs/supervisor-main.ts',
    'ssh-askpass': 'main/features/remote/askpass-main.ts',
  }),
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
