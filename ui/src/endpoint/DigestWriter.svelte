<!-- Has the endpoint write one digest, after showing what will be sent. -->
<script lang="ts">
  import type { DigestRequest, Endpoint } from '../backend';
  import { model } from '../backend/tools';
  import Sheet from '../chrome/Sheet.svelte';
  import type { Eviction } from '../eviction/eviction.svelte';
  import Fault from '../workbench/Fault.svelte';
  import { latest } from '../workbench/latest.svelte';
  import EndpointForm from './EndpointForm.svelte';

  interface Props {
    eviction: Eviction;
    budget: number;
    digest: number;
    onclose: () => void;
  }

  const { eviction, budget, digest, onclose }: Props = $props();
  const request = latest(
    () => ({ budget, digest, options: eviction.options }),
    (asked) => model.digestRequest(asked.budget, asked.options, asked.digest),
  );
  let endpoint = $state<Endpoint | null>(null);
  let isWaiting = $state(false);
  let error = $state('');

  async function send({ call, replaced, prompt }: DigestRequest, name: string): Promise<void> {
    [isWaiting, error] = [true, ''];
    try {
      const text = await model.ask(prompt);
      if (!isWaiting) return;
      eviction.setOptions({
        written_digests: [
          ...eviction.options.written_digests,
          { call, replaced, model: name, text },
        ],
      });
      onclose();
    } catch (cause) {
      error = String(cause);
    }
    isWaiting = false;
  }

  function close(): void {
    isWaiting = false;
    void model.cancel();
    onclose();
  }
</script>

<Sheet title="Have a model write this digest" wide onclose={close}>
  <div class="writer">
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
          disabled={!endpoint || isWaiting}
          onclick={() => send(asked, endpoint?.model ?? '')}
        >
          {isWaiting ? 'Waiting for the reply…' : 'Send it'}
        </button>
      </p>
    {/if}
    <Fault message={error || request.error} />
  </div>
</Sheet>

<style>
  .writer {
    display: grid;
    gap: 0.6rem;
    font-size: var(--text);
  }
</style>
