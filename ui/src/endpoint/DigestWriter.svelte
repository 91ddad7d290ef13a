<!-- Has the endpoint write one digest, after showing what will be sent. -->
<script lang="ts">
  import { askProgram, type DigestRequest, type Endpoint } from '../backend';
  import { ErrorMessage, Sheet } from '../controls';
  import { Action } from '../query.svelte';
  import type { Eviction } from '../session';
  import { programAnswerTo } from '../tools';
  import EndpointForm from './EndpointForm.svelte';

  interface Props {
    eviction: Eviction;
    budget: number;
    digest: number;
    onclose: () => void;
  }

  const { eviction, budget, digest, onclose }: Props = $props();
  const options = $derived(eviction.options);
  const request = programAnswerTo('prepare_digest', () => ({ budget, digest, options }));
  let endpoint = $state<Endpoint | null>(null);
  const sending = new Action();
  let isClosed = false;

  async function send({ call, replaced, prompt }: DigestRequest, name: string): Promise<void> {
    const digest = { call, replaced, model: name, text: await askProgram('ask_model', { prompt }) };
    if (isClosed) return;
    eviction.setOptions({ written_digests: [...options.written_digests, digest] });
    onclose();
  }

  function close(): void {
    isClosed = true;
    void askProgram('cancel_model', {});
    onclose();
  }
</script>

<Sheet title="Have a model write this digest" wide onclose={close}>
  <div class="writer regular">
    <EndpointForm bind:endpoint />
    {#if request.value}
      {const asked = $derived(request.value)}
      <p>
        This is all that will be sent: the blocks that the digest replaces, shortened and masked.
      </p>
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <pre class="preview" tabindex="0">{asked.prompt}</pre>
      <p>
        <button
          class="button primary"
          data-test="send"
          disabled={!endpoint || sending.isRunning}
          onclick={() => sending.run(() => send(asked, endpoint?.model ?? ''))}
        >
          {sending.isRunning ? 'Waiting for the reply…' : 'Send it'}
        </button>
      </p>
    {/if}
    <ErrorMessage message={sending.error || request.error} />
  </div>
</Sheet>

<style>
  .writer {
    display: grid;
    gap: 0.6rem;
  }
</style>
