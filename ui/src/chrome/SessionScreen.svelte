<script lang="ts">
  import type { AppState } from '../app-state.svelte';
  import AgentsView from '../between/AgentsView.svelte';
  import CompareView from '../between/CompareView.svelte';
  import BytesView from '../bytes/BytesView.svelte';
  import EvictionView from '../eviction/EvictionView.svelte';
  import Caption from '../presenter/Caption.svelte';
  import SequenceView from '../sequence/SequenceView.svelte';
  import type { Stage } from '../session/stage.svelte';
  import Header from './Header.svelte';
  import Timeline from './Timeline.svelte';

  const { app, stage }: { app: AppState; stage: Stage } = $props();
  const presenting = $derived(app.presenter.on);
  const { privacy, trouble, session: content } = $derived(stage.session.latest);

  $effect(() => stage.prioritise());
</script>

<div
  class={['screen', { presenting }]}
  data-moving={stage.playhead.moving}
  data-busy={stage.isBusy}
  data-privacy={privacy}
>
  {#if !presenting}<Header {app} {stage} />{/if}
  <main>
    {#if presenting}<h1 class="unseen">{content.title ?? 'Untitled session'}</h1>{/if}
    {#if trouble || stage.refusal}<p class="trouble" role="alert">
        {trouble || stage.refusal}
      </p>{/if}
    {#if stage.view === 'sequence'}
      <SequenceView {stage} />
    {:else if stage.view === 'eviction'}
      <EvictionView {stage} />
    {:else if stage.view === 'compare'}
      <CompareView {stage} sessions={privacy === 'full' ? (app.listing?.sessions ?? []) : []} />
    {:else if stage.view === 'agents'}
      <AgentsView {stage} onopen={(reference) => app.openSubAgent(reference)} />
    {:else}
      <BytesView {stage} />
    {/if}
  </main>
  {#if presenting || stage.tour.beat}<Caption {stage} {presenting} />{/if}
  {#if !presenting}<Timeline {stage} />{/if}
</div>

<style>
  .screen,
  main {
    display: flex;
    flex-direction: column;
  }

  /* With large text the page scrolls, so that the picture keeps the room that it needs. */
  .screen {
    height: 100%;
    min-height: 38rem;
  }

  main {
    flex: 1 1 0;
    min-height: 0;
  }

  .trouble {
    padding: 0.35rem var(--margin);
    background: var(--warning);
    color: var(--alert);
    font-size: var(--modest);
    font-weight: 600;
  }

  @container screen (width < 50rem) {
    .screen {
      min-height: 58rem;
    }
  }

  .screen.presenting {
    min-height: 30rem;
  }
</style>
