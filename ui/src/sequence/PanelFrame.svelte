<!-- What stands beside the picture: the chosen panel, or what the log lacks. -->
<script lang="ts">
  import { display } from '../draw';
  import UnloggedPart from '../inspector/UnloggedPart.svelte';
  import { openPanel, type Needs } from '../session';
  import type { Findings, Panels, SequenceParts } from './entries';

  type Props = SequenceParts & Needs<'frame'> & { panels: Panels; findings: Findings };

  const { panels, ...parts }: Props = $props();
  const { session, viewState, selection, frame } = $derived(parts);
  const panel = $derived(viewState.panel && panels[viewState.panel]);
</script>

<section class="side column regular" aria-label="The panel" data-panel={viewState.panel}>
  {#if selection.isUnlogged}
    <UnloggedPart {session} {selection} {frame} />
  {:else if panel}
    <header class="inline rigid">
      <h2 class="large">{panel.name}</h2>
      {#if !display.presenting}
        <button class="at-end" aria-label="Close" onclick={() => openPanel(parts, null)}>×</button>
      {/if}
    </header>
    <panel.component {...parts} />
  {/if}
</section>

<style>
  section {
    min-width: 0;
    min-height: 0;
  }

  section > :global(aside) {
    flex: 1 1 0;
  }

  header {
    margin-bottom: 0.4rem;
  }

  button {
    padding: 0 0.4rem;
    font-size: 1.4rem;
    line-height: 1;
  }
</style>
