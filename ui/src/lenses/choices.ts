import type { Lens, Panel, Template } from '../backend';
import type { Stage } from '../session/stage.svelte';
import { ALL_LAYERS } from './layers';

type Choices<Value> = readonly (readonly [Value, string])[];

export const LENSES: Choices<Lens> = [
  ['sent', 'As sent'],
  ['chat', 'As the chat showed it'],
  ['layers', 'Layer by layer'],
  ['plain', 'Without colour'],
  ['roles', 'Role labels only'],
  ['messages', 'Message array'],
  ['template', 'Chat template'],
  ['cache', 'Cached prefix'],
  ['log', 'Beside the log'],
];

export const PANELS: Choices<Panel> = [
  ['tenants', 'Who is in the window'],
  ['map', 'The window at true scale'],
  ['loop', 'The loop'],
  ['growth', 'New and sent again'],
  ['find', 'Was it in the window?'],
  ['files', 'Instruction files'],
  ['versions', 'Versions of a file'],
  ['tools', 'Tools'],
  ['skills', 'Skills'],
  ['sizes', 'In other windows'],
  ['messages', 'The message array'],
];

export const TEMPLATES: Choices<Template> = [
  ['harmony', 'Harmony'],
  ['chatml', 'ChatML'],
  ['llama3', 'Llama 3'],
];

export function nameOf<Value>(choices: Choices<Value>, value: Value): string {
  return choices.find(([each]) => each === value)?.[1] ?? '';
}

/** The neighbouring choice, round the end. */
export function after<Value>(choices: Choices<Value>, value: Value, direction: 1 | -1): Value {
  const at = choices.findIndex(([each]) => each === value);
  return choices.at((at + direction) % choices.length)?.[0] ?? value;
}

export function varyLens(stage: Stage): void {
  if (stage.lens === 'template') stage.template = after(TEMPLATES, stage.template, 1);
  if (stage.lens === 'layers') stage.layer = (stage.layer % ALL_LAYERS) + 1;
}

/** How many layers the lens lets through. */
export function layersSeen({ lens, layer }: Stage): number {
  return lens === 'chat' ? 1 : lens === 'layers' ? layer : ALL_LAYERS;
}
