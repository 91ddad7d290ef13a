import type { EvictionView, Scorecard } from '../backend';

/** The two baselines and each shown strategy, by title. */
export function scoresOf(view: EvictionView): [string, Scorecard][] {
  return [
    ['As it happened', view.as_it_happened],
    ['Keep everything', view.keeping_everything],
    ...view.lanes.map((lane): [string, Scorecard] => [lane.strategy.title, lane.score]),
  ];
}
