import { pairUp } from '../session/frame';
import { mix, type Phases } from '../session/motion';
import type { LanePicture } from './lanes';

/** Prepares a step. New blocks first push the lane over its budget, and then the strategy makes room. */
export function blendLane(from: LanePicture, to: LanePicture): (phases: Phases) => LanePicture {
  if (from === to) return () => to;
  const historyPairs = pairUp(from.history, to.history);
  const packedPairs = pairUp(from.packed, to.packed);
  return ({ arrive: grow, rise: evict }) => {
    const history = historyPairs.flatMap(({ earlier, later }) => {
      const segment = later ?? earlier;
      const tokens = mix(earlier?.tokens ?? 0, later?.tokens ?? 0, grow);
      return segment
        ? [{ ...segment, tokens, gone: mix(earlier?.gone ?? 0, segment.gone, evict) }]
        : [];
    });
    const packed = packedPairs.flatMap(({ earlier, later }) => {
      const segment = later ?? earlier;
      const progress = !earlier && later?.paint !== 'summary' ? grow : evict;
      return segment
        ? [{ ...segment, tokens: mix(earlier?.tokens ?? 0, later?.tokens ?? 0, progress) }]
        : [];
    });
    return { ...(evict < 0.5 ? from : to), history, steady: null, packed };
  };
}
