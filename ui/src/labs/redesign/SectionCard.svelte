<script lang="ts">
  import type { Destination, Section, SectionEffect } from '../../backend';
  import { Picker, TextField } from '../../controls';
  import { colourOf, Meter } from '../../draw';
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
      <Picker label="Section {at + 1}" bind:value={section.destination} choices={DESTINATIONS} />
    </div>
    <details class="modest">
      <summary class="quiet">Read or edit its text</summary>
      <textarea
        class="field"
        rows="8"
        aria-label="The text of section {at + 1}"
        spellcheck="false"
        bind:value={section.text}></textarea>
    </details>
    {#if destination !== 'keep' || text !== original}
      <div class="fields modest">
        {#if destination === 'skill'}
          <TextField
            label="Its description, which is always sent"
            data-test="description"
            bind:value={section.description}
          />
          <TextField
            label="Words of a prompt that trigger it"
            data-test="triggers"
            placeholder="Such as: test, release"
            bind:value={section.triggers}
          />
        {:else if destination === 'subfolder'}
          <TextField
            label="The folder"
            data-test="folder"
            placeholder="Such as: tests"
            bind:value={section.folder}
          />
        {/if}
        <TextField label="Your reason" data-test="reason" bind:value={section.reason} />
      </div>
      {#if effect}
        <p class="outcome">
          {estimate(effect.always)} in every call.
          {#if effect.first_needed !== null}
            {estimate(effect.on_demand)} more in {count(effect.needed_in, 'call')}, from call {effect.first_needed}.
          {:else if destination === 'subfolder' && !section.folder.trim()}
            <span class="alert">Name the folder, or it is never loaded.</span>
          {:else if destination === 'skill' && !section.triggers.trim()}
            <span class="alert">Name the words, or it is never loaded.</span>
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
