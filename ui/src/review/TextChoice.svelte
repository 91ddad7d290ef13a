<!-- How much of a session's text leaves the machine. -->
<script lang="ts">
  import type { Privacy } from '../backend';

  const CHOICES: [Privacy, string][] = [
    ['structure', 'None'],
    ['masked', 'Masked'],
    ['full', 'In full'],
  ];
  const MEANINGS: Record<Privacy, string> = {
    structure: 'Only structure and numbers leave: no text, paths or private names.',
    masked: 'Secrets and personal details are hidden. Private prose is not, so read it first.',
    full: 'Everything leaves, secrets too, but for the phrases that you mask.',
  };

  let { privacy = $bindable(), isLesson }: { privacy: Privacy; isLesson: boolean } = $props();
  const name = $props.id();
</script>

<div class="controls-row" role="radiogroup" aria-label="The session’s text">
  <strong>The session’s text</strong>
  {#each CHOICES as [value, label] (value)}
    <label class="one-line">
      <input type="radio" {name} {value} bind:group={privacy} />
      {label}
    </label>
  {/each}
  {#if privacy === 'full' && isLesson}
    <span class="quiet">The lesson’s text stays as it is, but for the phrases that you mask.</span>
  {:else}
    <span class={privacy === 'full' ? 'alert' : 'quiet'}>{MEANINGS[privacy]}</span>
  {/if}
</div>
