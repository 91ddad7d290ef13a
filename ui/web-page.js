// Joins the built UI and the program that `scripts/web` has compiled into one file.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const LARGEST_BYTES = 10_000_000;

function policyFor(script) {
  const hash = createHash('sha256').update(script).digest('base64');
  return [
    "default-src 'none'",
    `script-src 'sha256-${hash}' 'wasm-unsafe-eval'`,
    'worker-src blob:',
    "style-src 'unsafe-inline'",
    'font-src data:',
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
}

function pageOf({ script, style, icon, program, licences }) {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policyFor(script)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>ctxview</title>
<link rel="icon" href="data:image/svg+xml;base64,${icon}">
<style>${style}</style>
</head>
<body>
<p id="loading">Loading ctxview. If this stays, allow JavaScript for this page, or download the file and open it from your disk.</p>
<script id="program" type="application/zstd">${program}</script>
<script type="module">${script}</script>
<script id="licences" type="text/plain">
${licences.replaceAll('<', '&lt;')}
</script>
</body>
</html>
`;
}

/** A plugin for Vite. `folder` is the one that `scripts/web` works in. */
export function webPage(folder) {
  return {
    name: 'web-page',
    enforce: 'post',
    generateBundle(_, bundle) {
      const script = bundle['assets/index.js'].code;
      if (/<\/?script/i.test(script)) this.error('The script could end its element.');
      const source = pageOf({
        script,
        style: bundle['assets/index.css'].source,
        icon: readFileSync(new URL('../src-tauri/icons/icon.svg', import.meta.url), 'base64'),
        program: readFileSync(join(folder, 'bound/ctxview_web_bg.wasm.zst'), 'base64'),
        licences: readFileSync(join(folder, 'licences.txt'), 'utf8'),
      });
      if (Buffer.byteLength(source) >= LARGEST_BYTES) this.error('The page has passed 10 MB.');
      for (const name of Object.keys(bundle)) Reflect.deleteProperty(bundle, name);
      this.emitFile({ type: 'asset', fileName: 'ctxview.html', source });
    },
  };
}
