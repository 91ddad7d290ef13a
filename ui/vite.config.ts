import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  plugins: [svelte()],
  // The content security policy allows no fonts in data URLs.
  build: { assetsInlineLimit: 0, target: 'safari16' },
  test: { include: ['src/**/*.test.ts'] },
});
