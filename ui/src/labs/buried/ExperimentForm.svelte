<script lang="ts">
  import { onMount } from 'svelte';

  import { askDesktop, type Experiment, type ReplyTest } from '../../backend';
  import ErrorMessage from '../../controls/ErrorMessage.svelte';
  import NumberField from '../../controls/NumberField.svelte';
  import Picker from '../../controls/Picker.svelte';
  import { Action } from '../../query.svelte';

  const TESTS: [ReplyTest, string][] = [
    ['ends_with', 'ends with'],
    ['starts_with', 'starts with'],
    ['contains', 'contains'],
    ['lacks', 'does not contain'],
  ];

  interface Props {
    experiment: Experiment;
    isFixed: boolean;
    /** Gets the experiment with another filler in place of one that it had. */
    onreplace: (experiment: Experiment) => void;
  }

  let { experiment = $bindable(), isFixed, onreplace }: Props = $props();
  let size = $state<number | null>(2000);
  const filling = new Action();

  async function takeFiller(): Promise<void> {
    if (size === null) return;

    const filler = await askDesktop('buried_filler', { size });
    if (experiment.filler === '') experiment.filler = filler;
    else onreplace({ ...experiment, filler });
  }

  onMount(() => {
    if (experiment.filler === '') void filling.run(takeFiller);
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
    <button class="button" disabled={size === null} onclick={() => filling.run(takeFiller)}>
      Take from this session
    </button>
    up to about
    <NumberField
      label="The filler’s size"
      value={size}
      least={50}
      most={200_000}
      onchange={(tokens) => (size = tokens)}
    />
    tokens
  </div>
  <ErrorMessage message={filling.error} />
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
