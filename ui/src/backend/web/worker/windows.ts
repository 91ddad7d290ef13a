// The windows that the worker answers. Each has a slot for a session of its own.
import type { FromWorker, Port } from '../messages';

export const FIRST = 0;
export const NOTES = 1;

export const windows: Port[] = [];

export function send(slot: number, message: FromWorker): void {
  windows[slot]?.postMessage(message);
}

export function sendUpdate(slot: number, json: string): void {
  send(slot, { type: 'update', json });
}

export function sendEvent(json: string): void {
  send(FIRST, { type: 'event', json });
}

export function notePanic(message: string): void {
  console.error(message);
}
