<script lang="ts">
  import { onMount } from 'svelte';

  import { askProgram, type Experiment, type ReplyTest } from '../../backend';
  import { ErrorMessage, NumberField, Picker, TextField } from '../../controls';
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

    const filler = await askProgram('buried_filler', { size });
    if (experiment.filler === '') experiment.filler = filler;
    else onreplace({ ...experiment, filler });
  }

  onMount(() => {
    if (experiment.filler === '') void filling.run(takeFiller);
  });
</script>

<fieldset disabled={isFixed}>
  <TextField label="The rule" bind:value={experiment.rule} />
  <div class="controls-row">
    A reply obeys if it
    <Picker label="The check" bind:value={experiment.test} choices={TESTS} />
    <input class="field" aria-label="The words to check for" bind:value={experiment.word} />
  </div>
  <TextField label="The question, which comes last" bind:value={experiment.question} />
  <label class="labelled">
    The filler: your own, or this session’s results and replies, masked
    <textarea class="field" rows="3" spellcheck="false" bind:value={experiment.filler}></textarea>
  </label>
  <div class="controls-row">
    <button class="button" disabled={size === null} onclick={() => filling.run(takeFiller)}>
      Take from this session
    </button>
    up to about
    <NumberField label="The filler’s size" bind:value={size} least={50} most={200_000} />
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
