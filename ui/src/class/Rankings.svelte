<!-- The class's eviction rules in order, without names. -->
<script lang="ts">
  import type { ClassGroup } from '../backend';
  import { count } from '../format';

  const SESSIONS = ['The lab’s session', 'The session kept back'];

  const { group }: { group: ClassGroup } = $props();
</script>

<div class="scroll-area">
  {#each group.rankings as { task, places, failing } (task)}
    <table class="data" data-test="ranking">
      <thead>
        <tr>
          <td rowspan="2" colspan="2"></td>
          {#each places[0]?.scores.keys() ?? [] as at (at)}
            <th scope="colgroup" colspan="2" class="number">{SESSIONS[at]}</th>
          {/each}
        </tr>
        <tr class="quiet">
          {#each places[0]?.scores.keys() ?? [] as at (at)}
            <th scope="col" class="number">Misses</th>
            <th scope="col" class="number">Cost</th>
          {/each}
        </tr>
      </thead>
      <tbody>
        {#each places as { scores, rules }, at (at)}
          <tr class={{ inverted: rules === 0 }}>
            <td class="number">{at + 1}.</td>
            <th scope="row">{rules === 0 ? 'The sliding window' : count(rules, 'rule')}</th>
            {#each scores as { misses, cost }, session (session)}
              <td class="number"><strong>{misses}</strong></td>
              <td class="number">{(100 * cost).toFixed(1)}%</td>
            {/each}
          </tr>
        {/each}
      </tbody>
    </table>
    <p class="quiet large">
      The cost is a share of the sliding window’s.
      {#if failing > 0}Not listed, as they end in a fault: {count(failing, 'rule')}.{/if}
    </p>
  {/each}
</div>

<style>
  table {
    margin-bottom: 1rem;
    font-size: 1.5rem;
  }

  td:first-child {
    width: 3rem;
  }
</style>
