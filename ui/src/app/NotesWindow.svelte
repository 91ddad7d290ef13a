<!-- The lecturer's own window. It draws what the main one sends, and hands the clicker's keys to it. -->
<script lang="ts">
  import { onMount } from 'svelte';

  import { appearance } from '../appearance/appearance.svelte';
  import { askProgram, backend } from '../backend';
  import { watchDisplay } from '../draw';
  import NextPicture from './NextPicture.svelte';
  import { NO_NOTES } from './speaker-notes';

  const FORWARDED = 'pagedown pageup arrowright arrowleft b . f5 escape r n q'.split(' ');
  const TIME = new Intl.DateTimeFormat('en-GB', { timeStyle: 'short' });
  const CLOCK_MILLISECONDS = 5000;

  let notes = $state.raw(NO_NOTES);
  let now = $state(Date.now());
  const minutes = $derived(notes.began && Math.max(0, Math.floor((now - notes.began) / 60_000)));

  onMount(() => {
    void appearance.load();
    void backend.followNotes((latest) => (notes = latest));
    const clock = setInterval(() => (now = Date.now()), CLOCK_MILLISECONDS);
    return () => clearInterval(clock);
  });
  onMount(watchDisplay);

  $effect(() => appearance.apply(true));

  function onkeydown(event: KeyboardEvent): void {
    const key = event.key.toLowerCase();
    if (!FORWARDED.includes(key) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    void askProgram('forward_key', { key });
  }
</script>

<svelte:window {onkeydown} />

<main>
  <header class="quiet one-line all-columns">
    <span class="clipped grows">{notes.title}</span>
    <span data-test="place-in-talk">{notes.place_in_talk}</span>
    <strong class={{ alert: notes.blank }} data-test="place">
      {notes.blank ? 'The screen is blank' : notes.place}
    </strong>
    <time class="number">
      It is {TIME.format(now)}{minutes === null ? '' : `, ${minutes} min in`}
    </time>
  </header>
  <section class="now stack">
    <h1>{notes.caption || 'Nothing is on the screen.'}</h1>
    <p data-test="speaker-notes">{notes.notes}</p>
    {#if notes.caption}<p class="quiet"><kbd>Q</kbd> returns here after a question.</p>{/if}
  </section>
  {#if notes.caption}
    <section class="stack">
      <h2 class="heading">Next</h2>
      {#if notes.next_picture}<NextPicture preview={notes.next_picture} />{/if}
      <p data-test="next">{notes.next || 'The end.'}</p>
    </section>
  {/if}
</main>

<style>
  main {
    display: grid;
    grid-template: auto minmax(0, 1fr) / repeat(2, minmax(0, 1fr));
    gap: 0.8rem 1.2rem;
    height: 100%;
    padding: 1rem var(--margin);
  }

  header {
    display: flex;
    gap: 1rem;
  }

  section {
    align-content: start;
    overflow-y: auto;
  }

  h1 {
    font-size: 1.3rem;
  }

  p {
    line-height: 1.4;
    white-space: pre-wrap;
  }
</style>
