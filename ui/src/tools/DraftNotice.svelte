<!-- Says when a draft cannot be kept, and brings back a version that was set aside. -->
<script lang="ts" generics="Work extends object">
  import { ErrorMessage } from '../controls';
  import { count } from '../format';
  import type { Draft } from './draft.svelte';

  const { draft }: { draft: Draft<Work> } = $props();
</script>

{#if draft.setAside > 0}
  <p class={['quiet', { recent: draft.lastAction }]} role="status">
    {draft.lastAction || `Set aside: ${count(draft.setAside, 'other version')} of this work.`}
    <button class="link" data-test="bring-back" onclick={() => draft.bringBack()}>
      {draft.lastAction ? 'Undo' : 'Bring it back'}
    </button>
  </p>
{/if}
<ErrorMessage message={draft.error} />

<style>
  .recent {
    padding: 0.3rem 0.5rem;
    border-radius: 0.4rem;
    background: var(--chosen);
    color: var(--ink);
  }

  .link {
    color: var(--accent);
    font-weight: 650;
  }
</style>
