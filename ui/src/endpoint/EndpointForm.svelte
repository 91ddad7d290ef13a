<!-- Sets up the one server that ctxview may talk to. -->
<script lang="ts">
  import { askProgram, type Endpoint } from '../backend';
  import { ErrorMessage, NumberField, TextField } from '../controls';
  import { Action } from '../query.svelte';

  let { endpoint = $bindable() }: { endpoint: Endpoint | null } = $props();
  let form = $state<Endpoint | null>(null);
  const action = new Action();
  void action.run(async () => (endpoint = await askProgram('load_endpoint', {})));

  function edit(): void {
    form = { url: '', model: '', key_variable: '', timeout_seconds: 120, ...endpoint };
  }

  function save(chosen: Endpoint | null): void {
    void action.run(async () => {
      await askProgram('set_endpoint', { endpoint: chosen });
      [endpoint, form] = [chosen, null];
    });
  }
</script>

{#if form}
  {const filled = $derived(form)}
  <form onsubmit={(event) => (event.preventDefault(), save(filled))}>
    <TextField
      label="The address of an OpenAI-compatible server"
      name="url"
      placeholder="http://localhost:11434/v1"
      spellcheck="false"
      bind:value={form.url}
    />
    <TextField label="The model’s name" name="model" spellcheck="false" bind:value={form.model} />
    <TextField
      label="The environment variable with its key, if any"
      name="variable"
      placeholder="OPENAI_API_KEY"
      spellcheck="false"
      bind:value={form.key_variable}
    />
    <div class="controls-row">
      Wait
      <NumberField
        label="Seconds to wait for a reply"
        value={form.timeout_seconds || null}
        least={1}
        most={3600}
        onchange={(seconds) => (filled.timeout_seconds = seconds ?? 0)}
      />
      seconds
      <button class="button primary" data-test="use-endpoint" disabled={form.timeout_seconds === 0}>
        Use it
      </button>
      <button class="link" type="button" onclick={() => ([form, action.error] = [null, ''])}>
        Cancel
      </button>
    </div>
  </form>
{:else if endpoint}
  <p class="controls-row">
    <span>
      Requests go to <strong>{endpoint.model}</strong> at
      <strong>{endpoint.url}</strong>{endpoint.key_variable &&
        `, with the key in ${endpoint.key_variable}`}.
    </span>
    <button class="link" onclick={edit}>Change</button>
    <button class="link" onclick={() => save(null)}>Switch off</button>
  </p>
{:else}
  <p class="controls-row">
    No model is set up, and ctxview sends nothing anywhere.
    <button class="button" data-test="set-up" onclick={edit}>Set one up…</button>
  </p>
{/if}
<ErrorMessage message={action.error} />

<style>
  form {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(21rem, 1fr));
    align-items: end;
    gap: 0.5rem 1rem;
  }
</style>
