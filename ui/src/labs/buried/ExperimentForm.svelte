<script lang="ts">
  import { onMount } from 'svelte';

  import type { Experiment, ReplyTest } from '../../backend';
  import { labs } from '../../backend/tools';
  import Picker from '../../chrome/Picker.svelte';
  import NumberField from '../../workbench/NumberField.svelte';

  const TESTS: [ReplyTest, string][] = [
    ['ends_with', 'ends with'],
    ['starts_with', 'starts with'],
    ['contains', 'contains'],
    ['lacks', 'does not contain'],
  ];

  let { experiment = $bindable(), isFixed }: { experiment: Experiment; isFixed: boolean } =
    $props();
  let size = $state(2000);

  async function takeFiller(): Promise<void> {
    const filler = await labs.filler(size);
    experiment.filler = filler;
  }

  onMount(() => {
    if (experiment.filler === '') void takeFiller();
  });
</script>

<fieldset disabled={isFixed}>
  <label class="labelled">
    The rule<input class="field" type="text" bind:value={experiment.rule} />
  </label>
  <div class="controls-row">
    A reply obeys if it
    <Picker
      label="The check"
      value={experiment.test}
      choices={TESTS}
      onchoose={(test) => (experiment.test = test)}
    />
    <input
      class="field"
      type="text"
      aria-label="The words to check for"
      bind:value={experiment.word}
    />
  </div>
  <label class="labelled">
    The question, which comes last<input
      class="field"
      type="text"
      bind:value={experiment.question}
    />
  </label>
  <label class="labelled">
    The filler: your own, or this session’s results and replies, masked
    <textarea class="field" rows="3" spellcheck="false" bind:value={experiment.filler}></textarea>
  </label>
  <div class="controls-row">
    <button class="button" onclick={takeFiller}>Take from this session</button>
    up to about
    <NumberField
      label="The filler’s size"
      value={size}
      least={50}
      most={200_000}
      onchange={(tokens) => (size = tokens ?? size)}
    />
    tokens
  </div>
</fieldset>

<style>
  fieldset {
    display: grid;
    gap: 0.5rem;
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }
</style>
