import { resolve } from 'node:path';

import { svelte } from '@sveltejs/vite-plugin-svelte';
import type { Plugin } from 'vite';
import { defineConfig } from 'vitest/config';

import { webPage } from './web-page.js';

/**
 * Writes the built style sheet again as a module, with its fonts inside, for drawing slides.
 *
 * The content security policy lets no script fetch it, and a browser's own copy of a rule loses a shorthand with `var()`.
 */
function slideStyle(): Plugin {
  const file = 'slide-style.js';
  return {
    name: 'slide-style',
    enforce: 'post',
    resolveId: (id) => (id === 'virtual:slide-style' ? { id: `./${file}`, external: true } : null),
    generateBundle(_, bundle) {
      const bytesOf = (name: string): Buffer => {
        const asset = bundle[name];
        return asset?.type === 'asset' ? Buffer.from(asset.source) : this.error(`no ${name}`);
      };
      const inside = (_: string, name: string): string =>
        `url(data:font/woff2;base64,${bytesOf(name).toString('base64')})`;
      const style = bytesOf('assets/index.css')
        .toString()
        .replace(/url\(\/(assets\/[^)]+\.woff2)\)/g, inside)
        // A slide is drawn once its text shows, so no other font may stand in.
        .replaceAll('font-display:swap', 'font-display:block');
      const source = `export default ${JSON.stringify(style)};`;
      this.emitFile({ type: 'asset', fileName: `assets/${file}`, source });
    },
  };
}

const BACKENDS: Record<string, string> = { page: 'page.ts', web: 'web/index.ts' };

// The UI is built once for each backend: for the app, with `--mode page` for exported pages, and by
// `scripts/web` with `--mode web`.
export default defineConfig(({ mode }) => {
  const [isPage, isWeb] = [mode === 'page', mode === 'web'];
  const webFolder = resolve(process.env.WEB_FOLDER ?? '../target/web');
  return {
    plugins: [svelte(), slideStyle(), isWeb && webPage(webFolder)],
    resolve: {
      alias: {
        '#backend': `/src/backend/${BACKENDS[mode] ?? 'tauri.ts'}`,
        '#host': '/src/backend/web/worker/host.ts',
        '#wasm': `${webFolder}/bound/ctxview_web.js`,
      },
    },
    build: {
      outDir: isWeb ? webFolder : `dist/${isPage ? 'page' : 'app'}`,
      emptyOutDir: !isWeb,
      // A page is one file. The app's content security policy allows no fonts in data URLs.
      assetsInlineLimit: () => isPage || isWeb,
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
