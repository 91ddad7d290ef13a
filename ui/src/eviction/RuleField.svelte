<!-- A rule's text with its line numbers, its fault, and what it can read. -->
<script lang="ts">
  import type { EvictionView, RuleFault } from '../backend';

  interface Props {
    text: string;
    fault: RuleFault | null;
    fields: EvictionView['rule_fields'];
    disabled?: boolean;
  }

  let { text = $bindable(), fault, fields, disabled = false }: Props = $props();
  const lines = $derived(text.split('\n').length);
</script>

<div class="code field verbatim">
  <span class="numbers quiet" aria-hidden="true">
    {#each { length: lines }, at}<span class={{ alert: at + 1 === fault?.line }}>
        {at + 1}
      </span>{/each}
  </span>
  <textarea
    aria-label="Your rule, in Rhai"
    spellcheck="false"
    wrap="off"
    rows={Math.max(lines, 5)}
    {disabled}
    bind:value={text}></textarea>
</div>
<p class="fault alert wraps" role="status">
  {fault ? `${fault.line === null ? '' : `Line ${fault.line}: `}${fault.message}.` : ''}
</p>
<dl>
  {#each fields as [name, meaning] (name)}
    <dt class="mono">block.{name}</dt>
    <dd class="quiet">{meaning}</dd>
  {/each}
</dl>
<p class="quiet">
  The language is Rhai, with braces as in JavaScript. A reply and the results of its tool calls are
  one block here.
</p>

<style>
  .code {
    display: flex;
    gap: 0.6rem;
  }

  .numbers {
    display: grid;
    align-content: start;
    text-align: right;
  }

  textarea {
    flex: 1;
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
    outline: 0;
    overflow-y: hidden;
    background: none;
    resize: none;
  }

  .code:focus-within {
    outline: 0.14rem solid var(--accent);
    outline-offset: -0.14rem;
  }

  .fault {
    min-height: 1.4em;
  }

  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0 0.7rem;
  }
</style>
