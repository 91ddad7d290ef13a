import type { ExportRequest } from '../backend';
import { groupingOf, type Needs } from '../session';

/** All that an export takes from the screen. */
export function shownIn({
  viewState,
  eviction,
}: Needs<'viewState' | 'eviction'>): Omit<ExportRequest, 'format' | 'view' | 'privacy'> {
  return {
    call: viewState.call,
    range: viewState.range,
    by: groupingOf(viewState.table) ?? 'file',
    budget: eviction.budget || null,
    strategies: eviction.strategies.filter((name) => name !== 'rule' || !eviction.view?.rule_fault),
    // An export has no place to say what was left out.
    options: { ...eviction.options, without: [] },
  };
}
