import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  plugins: [svelte()],
  build: {
    // The window's content security policy allows no fonts in data URLs.
    assetsInlineLimit: 0,
    target: 'safari16',
    // crates/ui finds the script and the style by their names.
    rolldownOptions: {
      output: { entryFileNames: 'assets/[name].js', assetFileNames: 'assets/[name][extname]' },
    },
  },
  test: { include: ['src/**/*.test.ts'] },
});
