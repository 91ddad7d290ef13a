<!-- The page in a `SlideDrawer`'s frame: the presenting screen, without keys or a clock. -->
<script lang="ts">
  import { onMount } from 'svelte';

  import { appearance } from '../appearance/appearance.svelte';
  import { watchDisplay } from '../draw';
  import type { StageFrame } from '../slides';
  import Card from '../talk/Card.svelte';
  import SessionScreen from './SessionScreen.svelte';
  import { StageState } from './stage.svelte';

  /** With larger text the presenter scrolls, which a slide cannot. */
  const LARGEST_TEXT_SIZE = 125;

  const stage = new StageState();
  const { app } = stage;
  const { viewer } = $derived(app);
  const thread = $derived(viewer?.session.latest.thread);

  onMount(watchDisplay);
  onMount(async () => {
    await appearance.load();
    const { theme, text_size: size } = appearance.preferences;
    const textSize = Math.min(size, LARGEST_TEXT_SIZE);
    appearance.preferences = { theme, text_size: textSize, reduced_motion: true };
    (frameElement as StageFrame).onstage(stage);
  });

  $effect(() => appearance.apply(true));
</script>

{#if stage.card}
  <Card words={stage.card} />
{:else if viewer}
  {#key viewer}
    {#key thread}
      <SessionScreen {app} {viewer} isSlide hasCaption={stage.hasCaption} />
    {/key}
  {/key}
{/if}
