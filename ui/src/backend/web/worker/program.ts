// Loads the WebAssembly, and calls it.
import load, * as wasm from '#wasm';
import { decompress } from 'fzstd';

import type { Failure } from '../../../generated/types';
import { bytesOf } from '../../embedded';
import { failureOf, type WebAnswers, type WebQueries } from '../messages';

const CANNOT_START = failureOf(
  'This browser cannot run ctxview. Use a current Chrome, Edge, Firefox or Safari, with WebAssembly allowed.',
);
const STOPPED = failureOf(
  'ctxview has stopped, perhaps as the log is too large for a browser. Reload the page; your drafts are kept.',
);

/** After a panic, or without memory, the program's state cannot be trusted. */
let fault: Failure | null = CANNOT_START;

export async function start(base64: string): Promise<void> {
  try {
    await load({ module_or_path: decompress(bytesOf(base64)) });
    wasm.start();
    fault = null;
  } catch (cause) {
    console.error(cause);
  }
}

function call<Value>(job: () => Value): Value {
  if (fault) throw fault;
  try {
    return job();
  } catch (cause) {
    if (typeof cause === 'string') throw JSON.parse(cause);
    console.error(cause);
    throw (fault = STOPPED);
  }
}

/** The query and the answer are JSON. */
export function ask(
  table: 'ask' | 'ask_program',
  slot: number,
  kind: string,
  query: string,
): string {
  return call(() => wasm[table](slot, `{"kind":"${kind}","query":${query}}`));
}

export function askWeb<Kind extends keyof WebQueries>(
  slot: number,
  kind: Kind,
  query: WebQueries[Kind],
): WebAnswers[Kind] {
  const answer = ask('ask_program', slot, kind, JSON.stringify(query));
  return (JSON.parse(answer) as { value: WebAnswers[Kind] }).value;
}

export function documentBytes(slot: number, document: string): Uint8Array {
  return call(() => wasm.document_bytes(slot, document));
}
