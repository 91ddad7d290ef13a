import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vitest/config';

// The UI is built once for each backend: for the app, and with `--mode page` for exported pages.
export default defineConfig(({ mode }) => {
  const isPage = mode === 'page';
  return {
    plugins: [svelte()],
    resolve: { alias: { '#backend': isPage ? '/src/backend/page.ts' : '/src/backend/tauri.ts' } },
    build: {
      outDir: isPage ? 'dist/page' : 'dist/app',
      // A page is one file. The app's content security policy allows no fonts in data URLs.
      assetsInlineLimit: () => isPage,
      target: 'safari16',
      reportCompressedSize: false,
      // crates/ui finds the script and the style by their names.
      rolldownOptions: {
        output: { entryFileNames: 'assets/[name].js', assetFileNames: 'assets/[name][extname]' },
      },
    },
    test: { include: ['src/**/*.test.ts'], environment: './test-environment.js' },
  };
});
