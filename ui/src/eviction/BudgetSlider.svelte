<script lang="ts">
  import type { ReplayView } from '../backend';
  import { estimate, integer } from '../format';
  import type { Eviction } from '../session';

  type Props = { eviction: Eviction; replay: ReplayView; call: number; wasCompacted: boolean };

  const { eviction, replay, call, wasCompacted }: Props = $props();
</script>

<div class="controls inline rigid one-line large">
  <label class="quiet" for="budget">Budget</label>
  <input
    id="budget"
    type="range"
    min={replay.smallest_budget}
    max={replay.largest_budget}
    step={replay.budget_step}
    value={eviction.budget}
    style:--filled="{(100 * (eviction.budget - replay.smallest_budget)) /
      (replay.largest_budget - replay.smallest_budget)}%"
    oninput={(event) => eviction.setBudget(event.currentTarget.valueAsNumber)}
    onpointerup={(event) => event.currentTarget.blur()}
  />
  <strong class="budget" data-test="budget">{integer(eviction.budget)} tokens</strong>
  <span class="needs">
    Call {call + 1} needs {estimate(replay.needs[call] ?? 0)}
    {wasCompacted ? 'if never compacted' : 'to keep everything'}
  </span>
</div>

<style>
  .controls {
    gap: 1rem;
    height: 3rem;
    padding: 0 var(--margin);
  }

  input {
    flex: 0 1 28rem;
    min-width: 6rem;
    height: 1.4rem;
    margin: 0;
    background: none;
    appearance: none;
  }

  input::-webkit-slider-runnable-track {
    height: 0.34rem;
    border-radius: 1rem;
    background: linear-gradient(to right, var(--ink) var(--filled), var(--line) var(--filled));
  }

  input::-webkit-slider-thumb {
    width: 1.34rem;
    height: 1.34rem;
    margin-top: -0.5rem;
    border: 0;
    border-radius: 50%;
    background: var(--ink);
    appearance: none;
  }

  /* Fixed widths keep the slider still while its numbers change. */
  .budget {
    flex: 1 0 12.6rem;
    font-size: 1.6rem;
    font-weight: 800;
    font-variant-numeric: tabular-nums;
  }

  .needs {
    flex: 0 0 21.5em;
    font-weight: 650;
    text-align: right;
  }

  @container screen (width < 68rem) {
    .needs {
      font-size: var(--modest);
    }
  }

  @container screen (width < 50rem) {
    .controls {
      flex-wrap: wrap;
      row-gap: 0;
      height: auto;
    }

    .needs {
      flex-basis: auto;
    }
  }
</style>
