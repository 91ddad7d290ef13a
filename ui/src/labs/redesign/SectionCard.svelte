<script lang="ts">
  import type { Destination, Section, SectionEffect } from '../../backend';
  import Picker from '../../controls/Picker.svelte';
  import Meter from '../../draw/Meter.svelte';
  import { colourOf } from '../../draw/paints';
  import { count, estimate } from '../../format';

  const DESTINATIONS: [Destination, string][] = [
    ['keep', 'Keep in the file'],
    ['skill', 'Move to a skill'],
    ['subfolder', 'Move to a subfolder'],
    ['delete', 'Delete'],
  ];

  interface Props {
    sections: Section[];
    at: number;
    effect: SectionEffect | undefined;
    largest: number;
  }

  let { sections = $bindable(), at, effect, largest }: Props = $props();
  const section = $derived(sections[at]);
</script>

{#if section}
  {const { destination, text, original } = $derived(section)}
  <div class="section">
    <div class="head">
      <strong class="clipped">{at + 1}. {effect?.heading}</strong>
      <Meter share={(effect?.before ?? 0) / largest} colour={colourOf('instructions')} />
      <span class="number">{estimate(effect?.before ?? 0)}</span>
      <Picker
        label="Section {at + 1}"
        value={destination}
        choices={DESTINATIONS}
        onchoose={(chosen) => (section.destination = chosen)}
      />
    </div>
    <details>
      <summary class="quiet">Read or edit its text</summary>
      <textarea
        class="field"
        rows="8"
        aria-label="The text of section {at + 1}"
        spellcheck="false"
        bind:value={section.text}></textarea>
    </details>
    {#if destination !== 'keep' || text !== original}
      <div class="fields">
        {#if destination === 'skill'}
          <label class="labelled">
            Its description, which is always sent<input
              class="field"
              type="text"
              data-test="description"
              bind:value={section.description}
            />
          </label>
          <label class="labelled">
            Words of a prompt that trigger it<input
              class="field"
              type="text"
              data-test="triggers"
              placeholder="test, release"
              bind:value={section.triggers}
            />
          </label>
        {:else if destination === 'subfolder'}
          <label class="labelled">
            The folder<input
              class="field"
              type="text"
              data-test="folder"
              placeholder="tests"
              bind:value={section.folder}
            />
          </label>
        {/if}
        <label class="labelled">
          Your reason<input
            class="field"
            type="text"
            data-test="reason"
            bind:value={section.reason}
          />
        </label>
      </div>
      {#if effect}
        <p class="outcome">
          {estimate(effect.always)} in every call.
          {#if effect.first_needed !== null}
            {estimate(effect.on_demand)} more in {count(effect.needed_in, 'call')}, from call {effect.first_needed}.
          {:else if effect.on_demand > 0}This session would never have loaded it.{/if}
        </p>
      {/if}
    {/if}
  </div>
{/if}

<style>
  .section {
    display: grid;
    gap: 0.3rem;
    padding-top: 0.5rem;
    border-top: 1px solid var(--line);
  }

  .head {
    display: grid;
    grid-template-columns: minmax(0, 1.4fr) minmax(0, 1fr) 4rem 11.5rem;
    align-items: center;
    gap: 0.7rem;
  }

  details,
  .fields {
    font-size: var(--modest);
  }

  textarea {
    width: 100%;
    margin-top: 0.3rem;
  }

  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(15rem, 1fr));
    gap: 0.5rem;
  }
</style>
