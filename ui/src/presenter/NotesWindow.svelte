<!-- The lecturer's own window. It draws what the main one sends, and hands the clicker's keys to it. -->
<script lang="ts">
  import { onMount } from 'svelte';

  import { appearance } from '../appearance/appearance.svelte';
  import { askDesktop, backend } from '../backend';
  import { NO_NOTES } from './captions';

  const FORWARDED = 'pagedown pageup arrowright arrowleft b . f5 escape r n'.split(' ');

  let notes = $state.raw(NO_NOTES);

  onMount(() => {
    void appearance.load();
    void backend.followNotes((latest) => (notes = latest));
  });

  $effect(() => appearance.apply(true));

  function onkeydown(event: KeyboardEvent): void {
    const key = event.key.toLowerCase();
    if (!FORWARDED.includes(key) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    void askDesktop('forward_key', { key });
  }
</script>

<svelte:window {onkeydown} />

<main>
  <header class="quiet one-line">
    <span class="clipped">{notes.title}</span>
    <strong class={{ alert: notes.blank }}>
      {notes.blank ? 'The screen is blank' : notes.place}
    </strong>
  </header>
  <h1>{notes.caption || 'Nothing is on the screen.'}</h1>
  <p data-test="notes">{notes.notes}</p>
  {#if notes.caption}
    <footer>
      <h2 class="heading">Next</h2>
      <p data-test="next">{notes.next || 'The end.'}</p>
    </footer>
  {/if}
</main>

<style>
  main {
    display: grid;
    grid-template: auto auto 1fr auto / minmax(0, 1fr);
    gap: 0.8rem;
    height: 100%;
    padding: 1rem var(--margin);
    overflow-y: auto;
  }

  header {
    display: flex;
    justify-content: space-between;
    gap: 1rem;
  }

  h1 {
    font-size: 1.3rem;
  }

  p {
    line-height: 1.4;
    white-space: pre-wrap;
  }

  footer {
    padding-top: 0.6rem;
    border-top: 1px solid var(--rule);
  }
</style>
