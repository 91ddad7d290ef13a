<script lang="ts">
  import { askProgram } from '../backend';
  import { ErrorMessage, Sheet } from '../controls';
  import { integer } from '../format';
  import { Action } from '../query.svelte';
  import { getLinks } from './links';

  const { calls, onclose }: { calls: number; onclose: () => void } = $props();
  const links = getLinks();
  const going = new Action();
  let text = $state('');

  async function go(): Promise<void> {
    const number = await askProgram('parse_number', { text, least: 1, most: calls });
    links.toCall(number - 1);
    onclose();
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void going.run(go);
  }
</script>

<Sheet title="Go to a call" {onclose}>
  <form class="path-row" onsubmit={submit}>
    <!-- svelte-ignore a11y_autofocus -->
    <input
      class="field large"
      autofocus
      inputmode="numeric"
      autocomplete="off"
      aria-label="The call’s number"
      placeholder="1 to {integer(calls)}"
      bind:value={text}
    />
    <button class="button primary" disabled={text.trim() === ''}>Go</button>
  </form>
  <ErrorMessage message={going.error} />
</Sheet>
