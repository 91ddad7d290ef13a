<!-- How much of a session's text leaves the machine. -->
<script lang="ts">
  import type { Privacy } from '../backend';
  import Picker from '../chrome/Picker.svelte';

  const CHOICES: [Privacy, string][] = [
    ['masked', 'Masked'],
    ['structure', 'None'],
    ['full', 'In full'],
  ];
  const MEANINGS: Record<Privacy, string> = {
    masked: 'Keys, passwords, addresses and home folder names are hidden. Private prose is not.',
    structure: 'Only structure and numbers: no text, paths or private names.',
    full: 'Everything leaves the machine, secrets too.',
  };

  let { privacy = $bindable(), phrases = $bindable() }: { privacy: Privacy; phrases: string } =
    $props();
</script>

<div class="controls-row">
  The session’s text
  <Picker
    label="The session’s text"
    value={privacy}
    choices={CHOICES}
    onchoose={(chosen) => (privacy = chosen)}
  />
</div>
<p class={privacy === 'full' ? 'alert' : 'quiet'}>{MEANINGS[privacy]}</p>
{#if privacy === 'masked'}
  <label class="labelled">
    Also mask these, one to a line
    <textarea class="field" data-test="phrases" rows="2" spellcheck="false" bind:value={phrases}
    ></textarea>
  </label>
{/if}
