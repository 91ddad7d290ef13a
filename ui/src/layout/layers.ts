// The sequence in layers, from what a chat shows down to what the vendor adds.
import type { Filter } from '../generated/types';
import type { Paint } from './layout';

export const ALL_LAYERS = 4;

const LAYERS_OF_FILTER: Partial<Record<Filter, number>> = {
  conversation: 1,
  tool_use: 2,
  notes: 3,
};

const LAYER_OF: Partial<Record<Paint, number>> = {
  user: 1,
  assistant: 1,
  thinking: 2,
  tool_calls: 2,
  tool_results: 2,
  system: 4,
  tool_definitions: 4,
  role_labels: 4,
  remainder: 4,
  difference: 4,
};

/** From 1. */
export function layerOf(paint: Paint): number {
  return LAYER_OF[paint] ?? 3;
}

export function layersShown(filter: Filter): number {
  return LAYERS_OF_FILTER[filter] ?? ALL_LAYERS;
}
