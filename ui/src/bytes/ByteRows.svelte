<!-- One category of the byte inspector. It expands to its messages, and those to their parts. -->
<script lang="ts" module>
  /** A form has the colour of the category of the same name. */
  export const paintOf = (form: FormClass): Paint => (form === 'framing' ? 'role_labels' : form);
</script>

<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';

  import type { ByteCategory, FormClass } from '../backend';
  import { Swatch } from '../draw';
  import { count, estimate, integer, share } from '../format';
  import type { Paint } from '../layout';

  const { category, total }: { category: ByteCategory; total: number } = $props();
  let isOpen = $state(false);
  const openMessages = new SvelteSet<number | null>();

  function toggle(message: number | null): void {
    if (!openMessages.delete(message)) openMessages.add(message);
  }
</script>

<tbody data-class={category.category}>
  <tr class={['category', { quiet: category.bytes === 0 }]}>
    <th scope="row">
      <button
        class="inline"
        aria-expanded={isOpen}
        disabled={category.messages.length === 0}
        onclick={() => (isOpen = !isOpen)}
      >
        <Swatch paint={paintOf(category.category)} />{category.name}
      </button>
    </th>
    <td class="mono">{integer(category.bytes)}</td>
    <td class="mono quiet">{estimate(category.estimated_tokens)}</td>
    <td class="mono quiet">{share(category.bytes, total)}</td>
  </tr>
  {#each isOpen ? category.messages : [] as { message, bytes, parts } (message)}
    <tr class="message">
      <th scope="row">
        <button
          class="inline"
          aria-expanded={openMessages.has(message)}
          onclick={() => toggle(message)}
        >
          {message === null ? 'Outside the messages' : `Message ${message}`}
          <span class="quiet">· {count(parts.length, 'part')}</span>
        </button>
      </th>
      <td class="mono">{integer(bytes)}</td>
    </tr>
    {#each openMessages.has(message) ? parts : [] as part (part.part)}
      <tr class="part quiet">
        <th scope="row">Part {part.part}</th>
        <td class="mono">{integer(part.bytes)}</td>
      </tr>
    {/each}
  {/each}
</tbody>

<style>
  th {
    padding: 0;
    font-weight: 450;
    text-align: left;
  }

  td {
    text-align: right;
  }

  .category > * {
    height: 2.1rem;
    border-top: 1px solid var(--line);
    font-size: 1.1rem;
  }

  .message th {
    padding-left: 1.7rem;
  }

  .part th {
    padding-left: 4.2rem;
  }

  button {
    gap: 0.5rem;
    padding: 0.12rem 0;
  }

  button::before {
    content: '';
    width: 0.55rem;
    height: 0.7rem;
    background: currentColor;
    clip-path: polygon(0 0, 100% 50%, 0 100%);
  }

  [aria-expanded='true']::before {
    rotate: 90deg;
  }

  button:disabled {
    opacity: 1;
  }

  button:disabled::before {
    visibility: hidden;
  }
</style>
