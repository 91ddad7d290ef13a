// Slides, drawn by the real screen.
export type { DeckPart } from './deck';
export * from './formats';
export * from './slide-drawer';
export { default as SlideForm } from './SlideForm.svelte';
export * from './stage';
