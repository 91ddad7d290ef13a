import type { LoopStage } from '../backend';
import type { Phases } from '../layout/motion';

export type Station = LoopStage | 'send' | 'emit' | 'wait';

/** Where the loop is at a moment of a step. `callsTool` is about the reply that the step starts from. */
export function stationAt({ join, arrive, send, write }: Phases, callsTool: boolean): Station {
  if (write > 0) return 'emit';
  if (send > 0) return 'send';
  if (!callsTool) return 'wait';
  if (join < 0.5) return 'intercept';
  if (arrive < 0.1) return 'permit';
  return arrive < 0.6 ? 'execute' : 'append';
}
