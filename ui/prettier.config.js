import * as svelte from 'prettier-plugin-svelte';

export default { printWidth: 100, singleQuote: true, plugins: [svelte] };
