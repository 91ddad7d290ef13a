import type { Stage } from '../session/stage.svelte';
import { Draft } from '../workbench/draft.svelte';

/** A lab's work belongs to the open session. `earlierName` is where release 0.1 kept it. */
export function labDraft<Work extends object>(
  name: string,
  stage: Stage,
  earlierName: string,
  fresh: () => Work,
): Draft<Work> {
  return new Draft(`${name} ${stage.session.latest.key}`, fresh, { earlierName });
}
