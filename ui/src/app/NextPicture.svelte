<!-- The next slide as a projector of 1024×768 will show it, drawn from a session of its own. -->
<script lang="ts">
  import { untrack } from 'svelte';

  import type { Preview } from '../backend';
  import { display } from '../draw';
  import { AppState } from './app-state.svelte';
  import SessionScreen from './SessionScreen.svelte';

  const WIDTH_REM = 51.2;

  const { preview }: { preview: Preview } = $props();
  const app = new AppState();
  const { reference, privacy } = $derived(preview);
  /** The notes come again with every change on screen, and mostly with the same picture. */
  const wanted = $derived(JSON.stringify(preview));
  const { viewer } = $derived(app);
  const thread = $derived(viewer?.session.latest.thread);
  let width = $state(0);

  app.presenter.on = true;
  $effect(() => {
    app.presenter.privacy = privacy;
    const [opened, isLesson] = [reference, privacy === 'masked'];
    untrack(() => void app.show(opened, () => undefined, { isLesson }));
  });

  $effect(() => {
    void viewer;
    const { step, is_question: isQuestion, state } = JSON.parse(wanted) as Preview;
    untrack(() => {
      const slides = viewer?.lesson.slides ?? [];
      const position = slides.findIndex(
        (slide) => slide.number === step && (isQuestion || !slide.isQuestion),
      );
      if (state) viewer?.show(state, false);
      else viewer?.lesson.goTo(position, false);
    });
  });
</script>

<div class="holder card" data-test="next-picture" inert bind:clientWidth={width}>
  <div class="projector" style:scale={width / (WIDTH_REM * display.rem)}>
    {#if viewer}
      {#key viewer}{#key thread}<SessionScreen {app} {viewer} />{/key}{/key}
    {/if}
  </div>
</div>

<style>
  .holder {
    position: relative;
    aspect-ratio: 4 / 3;
    overflow: hidden;
  }

  .projector {
    position: absolute;
    width: 51.2rem;
    height: 38.4rem;
    background: var(--page);
    container: screen / size;
    transform-origin: 0 0;
  }
</style>
