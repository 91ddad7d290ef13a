<!-- The gauge's limit and where it comes from. A click lets the user declare it. -->
<script lang="ts">
  import { askProgram, isPage, type Limit } from '../backend';
  import { integer } from '../format';
  import { Action } from '../query.svelte';

  const { limit }: { limit: Limit | null } = $props();
  let editing = $state(false);
  let text = $state('');
  const declaring = new Action();

  function edit(): void {
    text = limit?.source === 'declared' ? integer(limit.window) : '';
    declaring.error = '';
    editing = !editing;
  }

  function declare(event: SubmitEvent): void {
    event.preventDefault();
    void declaring.run(async () => {
      const window =
        text.trim() === ''
          ? null
          : await askProgram('parse_number', { text, least: 1, most: null });
      await askProgram('declare_window', { window });
      editing = false;
    });
  }

  function selectAll(input: HTMLInputElement): void {
    input.focus();
    input.select();
  }

  function cancelOnEscape(event: KeyboardEvent): void {
    if (event.key === 'Escape') editing = false;
  }
</script>

<span class="limit">
  <button class="link" data-test="limit" aria-expanded={editing} disabled={isPage} onclick={edit}>
    {#if limit}
      of {limit.source === 'assumed' ? 'an' : 'a'}
      {limit.source}
      {integer(limit.window)}
    {:else}
      window not known{isPage ? '' : ': set it'}
    {/if}
  </button>
  {#if limit?.over}<strong class="error">{integer(limit.over)} over</strong>{/if}
  {#if editing}
    <form class="regular" onsubmit={declare}>
      <label class="all-columns" for="window">The window of this session's model, in tokens</label>
      <input
        id="window"
        placeholder="200K"
        autocomplete="off"
        bind:value={text}
        onkeydown={cancelOnEscape}
        {@attach selectAll}
      />
      <button class="button primary">Declare</button>
      <small class={['all-columns', { error: declaring.error }]}>
        {declaring.error || 'Leave it empty to go by the log, or by the table of models.'}
      </small>
    </form>
  {/if}
</span>

<style>
  .limit {
    position: relative;
  }

  form {
    position: absolute;
    z-index: 2;
    top: 1.8rem;
    left: -8rem;
    display: grid;
    grid-template-columns: 1fr auto;
    gap: 0.5rem;
    width: 25rem;
    padding: 0.9rem;
    border: 1px solid var(--ink);
    border-radius: 0.5rem;
    background: var(--card);
    color: var(--ink);
    white-space: normal;
  }

  input {
    min-width: 0;
    padding: 0 0.6rem;
    border: 1px solid var(--line);
    border-radius: 0.4rem;
  }

  .link:disabled,
  :global([data-presenting]) .link {
    opacity: 1;
    text-decoration: none;
  }

  .error {
    color: var(--alert);
  }
</style>
