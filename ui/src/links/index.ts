// Links to calls and blocks.
export { default as GoToCall } from './GoToCall.svelte';
export { default as Linked } from './Linked.svelte';
export * from './links';
