<!-- The quiet screen between two parts of a talk, and while a demonstration waits. It shows no path, and no session's title. -->
<script lang="ts">
  import { listed } from '../format';
  import type { Presenter } from '../presenter/presenter.svelte';
  import type { TalkPlayer } from './talk-player.svelte';

  interface Props {
    player: TalkPlayer;
    presenter: Presenter;
    onpresent: () => void;
    onedit: () => void;
    onend: () => void;
  }

  const { player, presenter, onpresent, onedit, onend }: Props = $props();
  const { talk, part } = $derived(player);
  const problem = $derived(player.checked[part]?.problem);
  const broken = $derived(player.checked.flatMap((each, at) => (each.problem ? `${at + 1}` : [])));
  const isDemonstration = $derived(
    Boolean(talk.parts[part]?.folder) && !problem && !player.referenceOf(part),
  );
</script>

<main data-card={part} data-waiting={player.isWaiting}>
  <p class="quiet large wraps">{talk.title}</p>
  <h1 class="wraps">{player.nameOf(part)}</h1>
  <p class="quiet large wraps" role="status">
    {#if problem}
      Its file or folder is missing, or cannot be read. The speaker notes say why.
    {:else if isDemonstration}
      {player.isWaiting ? 'Waiting for the agent’s first call.' : 'Getting ready…'}
    {:else if part < talk.parts.length}
      Part {part + 1} of {talk.parts.length}
    {/if}
  </p>
  {#if !presenter.on}
    {#if broken.length > 0 && !player.isBare}
      <p class="alert">
        {broken.length > 1 ? 'Parts' : 'Part'}
        {listed(broken)} cannot be shown. Edit tells why. The rest works.
      </p>
    {/if}
    <p class="controls-row">
      <button class="button primary" data-test="present" onclick={onpresent}>
        Present <kbd>F5</kbd>
      </button>
      {#if !player.isBare}
        <button
          class="button"
          disabled={part === talk.parts.length}
          onclick={() => player.advance(1)}
        >
          Next <kbd>→</kbd>
        </button>
        <button
          class="button"
          data-test="edit"
          title="This shows titles and paths"
          onclick={onedit}
        >
          Edit
        </button>
      {/if}
      <button class="button" data-test="end" onclick={onend}>
        {player.isBare ? 'Stop waiting' : 'End the talk'}
      </button>
    </p>
  {/if}
</main>

<style>
  main {
    display: grid;
    align-content: center;
    gap: 0.8rem;
    height: 100%;
    padding: var(--margin) 8vw;
  }

  h1 {
    font-size: min(3rem, 9vw);
    font-weight: 800;
    line-height: 1.1;
  }

  .controls-row {
    margin-top: 1.5rem;
  }
</style>
