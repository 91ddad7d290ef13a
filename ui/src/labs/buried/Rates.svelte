<script lang="ts">
  import type { Trial, TrialScores } from '../../backend';
  import { Meter } from '../../draw';
  import { count } from '../../format';

  interface Props {
    scores: TrialScores;
    trials: Trial[];
    /** Gets the trials that are left. */
    onremove: (left: Trial[]) => void;
  }

  const { scores, trials, onremove }: Props = $props();
</script>

<table class="data rates">
  <thead>
    <tr>
      <th scope="col">Rule at the</th>
      <th scope="col" class="number">Obeyed</th>
      <th scope="col" class="number">Rate</th>
      <td></td>
      <th scope="col" class="number">95% interval</th>
    </tr>
  </thead>
  <tbody>
    {#each scores.rates as { place, obeyed, trials: all, percent } (place)}
      <tr>
        <th scope="row">{place}</th>
        <td class="number obeyed">{obeyed} of {all}</td>
        <td class="number"><strong>{percent ? `${percent[0]}%` : '–'}</strong></td>
        <td class="meter">
          {#if percent}<Meter share={percent[0] / 100} />{/if}
        </td>
        <td class="number quiet">{percent ? `${percent[1]}–${percent[2]}%` : ''}</td>
      </tr>
    {/each}
  </tbody>
</table>
{#if trials.length > 0}
  <details>
    <summary>Read or remove the replies of {count(trials.length, 'trial')}</summary>
    {#each trials as { place, reply, model }, at (at)}
      <div class="trial wraps modest">
        <strong>{scores.obeyed[at] ? '✓ obeyed' : '✕ did not'}</strong>
        <span class="quiet">{place}, {model ?? 'pasted'}</span>
        <span class="reply">{reply}</span>
        <button
          class="link"
          aria-label="Remove trial {at + 1}"
          onclick={() => onremove(trials.toSpliced(at, 1))}
        >
          Remove
        </button>
      </div>
    {/each}
    <button class="link" onclick={() => onremove([])}>Remove all, and start again</button>
  </details>
{/if}

<style>
  .meter {
    width: 35%;
  }

  .trial {
    display: grid;
    grid-template-columns: 6rem 9rem minmax(0, 1fr) auto;
    align-items: start;
    gap: 0.6rem;
    padding: 0.3rem 0;
    border-bottom: 1px solid var(--line);
  }
</style>
