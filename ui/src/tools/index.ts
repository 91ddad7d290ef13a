// What the labs, editors and exports share.
export * from './program-query';
export * from './draft.svelte';
export { default as DraftNotice } from './DraftNotice.svelte';
export { default as SaveForm } from './SaveForm.svelte';
export { default as SaveRow } from './SaveRow.svelte';
export * from './tools';
export { default as ToolScreen } from './ToolScreen.svelte';
