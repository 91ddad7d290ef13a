<script lang="ts">
  import type { Theme } from '../backend';
  import { appearance, TEXT_SIZES } from './appearance.svelte';

  const THEMES: [Theme, string][] = [
    ['system', 'As the system'],
    ['light', 'Light'],
    ['dark', 'Dark'],
    ['contrast', 'High contrast'],
  ];

  const { theme, text_size: size, reduced_motion: isStill } = $derived(appearance.preferences);
</script>

<fieldset class="inline">
  <legend class="heading">Theme</legend>
  {#each THEMES as [value, name] (value)}
    <label>
      <input
        type="radio"
        name="theme"
        {value}
        checked={theme === value}
        onchange={() => appearance.change({ theme: value })}
      />
      {name}
    </label>
  {/each}
</fieldset>
<fieldset class="inline">
  <legend class="heading">Text size</legend>
  <button
    class="button"
    disabled={size <= TEXT_SIZES.smallest}
    onclick={() => appearance.resizeText(-1)}
  >
    Smaller
  </button>
  <output class="number">{size}%</output>
  <button
    class="button"
    disabled={size >= TEXT_SIZES.largest}
    onclick={() => appearance.resizeText(1)}
  >
    Larger
  </button>
</fieldset>
<fieldset class="inline">
  <legend class="heading">Motion</legend>
  <label>
    <input
      type="checkbox"
      checked={isStill}
      onchange={() => appearance.change({ reduced_motion: !isStill })}
    />
    Step without animation
  </label>
</fieldset>

<style>
  fieldset {
    flex-wrap: wrap;
    gap: 0.4rem 1.2rem;
    margin: 0 0 1rem;
    padding: 0.4rem 0 0;
    border: 0;
  }

  legend {
    padding: 0;
  }
</style>
