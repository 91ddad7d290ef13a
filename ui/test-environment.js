// Node, with Svelte compiled for the browser: compiled for a server, effects do not run.
export default { name: 'client', viteEnvironment: 'client', setup: () => ({ teardown() {} }) };
