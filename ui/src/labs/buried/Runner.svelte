<!-- Runs the trials on the endpoint. Each trial is recorded at once, so a later failure loses none. -->
<script lang="ts">
  import { onDestroy } from 'svelte';

  import { askProgram, type Endpoint, type Trial, type Variant } from '../../backend';
  import { ErrorMessage, NumberField } from '../../controls';
  import { Meter } from '../../draw';
  import EndpointForm from '../../endpoint/EndpointForm.svelte';
  import { count, estimate } from '../../format';
  import { messageOf } from '../../query.svelte';

  const MOST_FAILURES_IN_A_ROW = 3;

  interface Props {
    variants: Variant[];
    trials: Trial[];
    ontrial: (trial: Trial) => void;
    isRunning: boolean;
  }

  let { variants, trials, ontrial, isRunning = $bindable() }: Props = $props();
  let endpoint = $state<Endpoint | null>(null);
  let each = $state(5);
  let error = $state('');
  /** Rises when a run is cancelled, so that its last reply is dropped. */
  let run = 0;

  const doneOf = ({ place }: Variant): number =>
    trials.filter((trial) => trial.place === place && trial.model === endpoint?.model).length;
  /** The variant with the fewest trials, so that the counts stay even if the run ends early. */
  const next = $derived(
    variants
      .filter((variant) => doneOf(variant) < each)
      .toSorted((a, b) => doneOf(a) - doneOf(b))[0],
  );
  const done = $derived(
    variants.reduce((sum, variant) => sum + Math.min(each, doneOf(variant)), 0),
  );
  const wanted = $derived(each * variants.length);

  async function start(name: string): Promise<void> {
    const own = ++run;
    [isRunning, error] = [true, ''];
    for (let failures = 0; next && failures < MOST_FAILURES_IN_A_ROW;) {
      const { place, text } = next;
      const outcome = await askProgram('ask_model', { prompt: text }).then(
        (reply) => ({ reply }),
        (cause) => ({ cause: messageOf(cause) }),
      );
      if (own !== run) return;
      if ('reply' in outcome) ontrial({ place, reply: outcome.reply, model: name });
      failures = 'reply' in outcome ? 0 : failures + 1;
      error = 'reply' in outcome ? '' : `${outcome.cause} The finished trials are kept.`;
    }
    isRunning = false;
  }

  function cancel(): void {
    run++;
    isRunning = false;
    void askProgram('cancel_model', {});
  }

  onDestroy(cancel);
</script>

<div inert={isRunning}><EndpointForm bind:endpoint /></div>
{#if endpoint && variants[0]}
  {const name = $derived(endpoint.model)}
  <p>
    It will send the three prompts above and nothing else, each of {estimate(variants[0].tokens)} tokens,
    in {count(wanted - done, 'more request')}.
  </p>
  <div class="controls-row">
    <NumberField
      label="Trials of each variant"
      value={each || null}
      least={1}
      most={100}
      onchange={(trials) => (each = trials ?? 0)}
    />
    trials of each
    {#if isRunning}
      <button class="button" data-test="cancel" onclick={cancel}>Cancel</button>
    {:else}
      <button class="button primary" data-test="run" disabled={!next} onclick={() => start(name)}>
        {done > 0 && next ? 'Go on' : 'Run'}
      </button>
    {/if}
    <span class="meter grows"><Meter share={done / Math.max(wanted, 1)} /></span>
    <span role="status" data-test="progress">{done} of {wanted} done</span>
  </div>
  <ErrorMessage message={error} />
{/if}
