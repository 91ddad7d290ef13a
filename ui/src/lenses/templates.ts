// The tokens that three public chat templates put around a message.
import type { Role, Template } from '../backend';

export interface Boundaries {
  opening: string;
  closing: string;
}

export function boundariesOf(template: Template, role: Role, callsTool: boolean): Boundaries {
  switch (template) {
    case 'harmony':
      return {
        opening: `<|start|>${role}<|message|>`,
        closing: callsTool ? '<|call|>' : '<|end|>',
      };
    case 'chatml':
      return { opening: `<|im_start|>${role}`, closing: '<|im_end|>' };
    case 'llama3':
      return {
        opening: `<|start_header_id|>${role === 'tool' ? 'ipython' : role}<|end_header_id|>`,
        closing: '<|eot_id|>',
      };
  }
}

/** What the sequence ends with, for the model to go on from. */
export function cueOf(template: Template): string {
  return template === 'harmony'
    ? '<|start|>assistant'
    : boundariesOf(template, 'assistant', false).opening;
}

export const TEMPLATES = {
  harmony: { name: 'Harmony' },
  chatml: { name: 'ChatML' },
  llama3: { name: 'Llama 3' },
};
