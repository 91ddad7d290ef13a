// The open session, what is on screen, and queries about it.
export * from './address';
export * from './camera.svelte';
export * from './eviction.svelte';
export * from './profile-tables';
export * from './queries.svelte';
export * from './session.svelte';
export * from './view-state';
export * from './viewer.svelte';
