// A `ViewState` as the hash of a URL, such as `call=3&view=eviction&budget=8000`.
import type { LoopStage, ViewState } from '../backend';
import { BEATS } from '../layout';
import { keysOf } from '../lists';
import { DEFAULT_VIEW_STATE, normalised } from './view-state';

type Field = keyof ViewState;
type NamedField = 'session' | 'view' | 'zoom' | 'filter' | 'panel' | 'template' | 'tab' | 'table';
type Check = (value: unknown) => boolean;

/** The values that each field with a name in it may have. */
type Names = Record<NamedField, readonly (string | null)[]>;

const LOOP_STAGES: LoopStage[] = ['intercept', 'permit', 'execute', 'append'];

/** Leaves out the fields that have their default, but for the call. Only texts are not JSON. */
export function addressOf(state: ViewState): string {
  const shown = normalised(state);
  const address = new URLSearchParams();
  for (const field of keysOf(DEFAULT_VIEW_STATE)) {
    const value = shown[field];
    const json = JSON.stringify(value);
    if (field === 'call' || json !== JSON.stringify(DEFAULT_VIEW_STATE[field]))
      address.set(field, typeof value === 'string' ? value : json);
  }
  return address.toString();
}

/** Null for an address that is empty, or has any part that is not understood. */
export function stateAt(address: string, names: Names): ViewState | null {
  const checks = checksOf(names);
  const state: Record<string, unknown> = {};
  for (const [field, text] of new URLSearchParams(address)) {
    if (!Object.hasOwn(checks, field)) return null;
    const isValid = checks[field as Field];
    const value = isValid(text) ? text : parseJson(text);
    if (!isValid(value)) return null;
    state[field] = value;
  }
  return address === '' ? null : { ...DEFAULT_VIEW_STATE, ...state };
}

function checksOf(names: Names): Record<Field, Check> {
  const among =
    (values: readonly unknown[]): Check =>
    (value) =>
      values.includes(value);
  const between =
    (least: number, most = 2 ** 32 - 1): Check =>
    (value) =>
      Number.isInteger(value) && Number(value) >= least && Number(value) <= most;
  const listOf =
    (check: Check): Check =>
    (value) =>
      Array.isArray(value) && value.every(check);
  const [isSession, isCall, isBlock] = [among(names.session), between(1), between(0)];
  return {
    session: isSession,
    call: isCall,
    view: among(names.view),
    zoom: among(names.zoom),
    span: between(1),
    place: (value) => {
      const { block, token } = Object(value);
      return (block === null || isBlock(block)) && between(0)(token);
    },
    beat: among(BEATS),
    filter: among(names.filter),
    template: among(names.template),
    panel: among(names.panel),
    loop: among(LOOP_STAGES),
    find: listOf((phrase) => typeof phrase === 'string'),
    budget: between(1),
    tab: among(names.tab),
    strategies: listOf((name) => typeof name === 'string'),
    table: among(names.table),
    range: (value) => isCall(Object(value).first) && isCall(Object(value).last),
    against: (value) => isSession(Object(value).session) && isCall(Object(value).call),
    highlight: listOf(isBlock),
    select: isBlock,
  };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
