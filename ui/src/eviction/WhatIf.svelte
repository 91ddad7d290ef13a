<!-- What leaving some groups out changes. It also keeps their blocks up to date in the options. -->
<script lang="ts">
  import { ask, type BlockId } from '../backend';
  import { listed, withShortPath } from '../format';
  import { Linked } from '../links';
  import { sessionQuery, type Group, type Needs } from '../session';

  const { eviction }: Needs<'eviction'> = $props();
  const names = $derived(eviction.leftOut.map(({ name }) => withShortPath(name)));
  /** It is about the first lane, which is another strategy's while the user's rule has a fault. */
  const strategy = $derived(eviction.view?.lanes[0]?.strategy);
  const whatIf = $derived(
    names.length > 0 && strategy?.name === eviction.strategies[0] ? eviction.view?.what_if : null,
  );

  async function blocksOf({ by, block }: Group): Promise<BlockId[]> {
    const { rows } = await ask('grouped', { by, range: null });
    return rows.find(({ blocks }) => blocks.includes(block))?.blocks ?? [];
  }

  sessionQuery(
    () => eviction.leftOut,
    async (groups) => (await Promise.all(groups.map(blocksOf))).flat(),
    { onanswer: (without) => eviction.setOptions({ without }) },
  );
</script>

<section class="framed rigid modest" data-test="what-if" aria-live="polite">
  <p class="clipped excerpt">
    <strong>
      {names.length > 0
        ? `Without ${listed(names)}`
        : 'Tick something to leave it out of every call'}
    </strong>
    {#if whatIf}
      <span class="quiet">
        under {strategy?.title}{whatIf.without.first_overflow
          ? ', which fills the freed room with older blocks'
          : ''}
      </span>
    {/if}
  </p>
  <p class="changes">
    {#each whatIf?.rows ?? [] as [name, before, after] (name)}
      <span class="one-line">
        <span class="quiet">{name}</span>
        <Linked text={before} /> → <strong><Linked text={after} /></strong>
      </span>
    {/each}
  </p>
  <p class="quiet small">{whatIf?.note}</p>
</section>

<style>
  section {
    margin: 0 var(--margin) 0.4rem;
    padding: 0.25rem 0.6rem;
  }

  /* The switches below must not move when a result comes. */
  p {
    min-height: 1.25em;
  }

  .changes {
    display: flex;
    flex-wrap: wrap;
    gap: 0 1rem;
  }
</style>
