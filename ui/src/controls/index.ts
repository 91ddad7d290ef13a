// Fields, pickers and dialogs.
export { default as CopyButton } from './CopyButton.svelte';
export { default as ErrorMessage } from './ErrorMessage.svelte';
export { default as NumberField } from './NumberField.svelte';
export { default as PathField } from './PathField.svelte';
export { default as Picker } from './Picker.svelte';
export { default as Sheet } from './Sheet.svelte';
export { default as TextField } from './TextField.svelte';
export * from './table-text';
