import type { Session } from '../session';
import { Draft } from '../tools';

export interface LabProps {
  session: Session;
  /** The session's ref, under which release 0.1 kept some drafts. */
  reference: string;
  /** Leaves the lab for a call, from 1. */
  onshow: (call: number) => void;
  onclose: () => void;
}

/** A lab's work belongs to the open session. `earlierName` is where release 0.1 kept it. */
export function labDraft<Work extends object>(
  name: string,
  session: Session,
  earlierName: string,
  fresh: () => Work,
): Draft<Work> {
  return new Draft(`${name} ${session.latest.key}`, fresh, { earlierName });
}
