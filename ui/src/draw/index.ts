// Canvases, colours and the small pictures that the views share.
export { default as CallStrip } from './CallStrip.svelte';
export { default as Canvas } from './Canvas.svelte';
export { default as DataTable } from './DataTable.svelte';
export * from './display.svelte';
export * from './png';
export * from './draw-strata';
export { default as Fit } from './Fit.svelte';
export { default as Meter } from './Meter.svelte';
export * from './paints';
export * from './pixel-buffer';
export { default as RoleLabel } from './RoleLabel.svelte';
export * from './strip';
export * from './surface';
export { default as Swatch } from './Swatch.svelte';
export * from './ticks';
