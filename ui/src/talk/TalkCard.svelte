<!-- The quiet screen between two parts of a talk, and while a demonstration waits. It shows no path, and no session's title. -->
<script lang="ts">
  import { isDesktop } from '../backend';
  import { listed } from '../format';
  import type { Presenter } from '../presenter/presenter.svelte';
  import Card from './Card.svelte';
  import { placeOfPart } from './parts';
  import type { TalkPlayer } from './talk-player.svelte';
  import TalkSlides from './TalkSlides.svelte';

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
  const status = $derived.by(() => {
    if (problem)
      return 'Its file or folder is missing, or cannot be read. The speaker notes say why.';
    if (!isDemonstration) return placeOfPart(talk, part);
    return player.isWaiting ? 'Waiting for the agent’s first call.' : 'Getting ready…';
  });
</script>

<Card
  words={{ title: talk.title, name: player.nameOf(part), status }}
  data-card={part}
  data-waiting={player.isWaiting}
>
  {#if !presenter.on}
    {#if broken.length > 0 && !player.isBare}
      <p class="alert">
        {broken.length > 1 ? 'Parts' : 'Part'}
        {listed(broken)} cannot be shown. {isDesktop ? 'Edit tells' : 'The speaker notes tell'} why. The
        rest works.
      </p>
    {/if}
    <div class="controls-row">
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
      {/if}
      {#if !player.isBare && import.meta.env.MODE !== 'web'}
        <button
          class="button"
          data-test="edit"
          title="This shows titles and paths"
          onclick={onedit}
        >
          Edit
        </button>
        <TalkSlides {talk} />
      {/if}
      <button class="button" data-test="end" onclick={onend}>
        {player.isBare ? 'Stop waiting' : 'End the talk'}
      </button>
    </div>
  {/if}
</Card>

<style>
  .controls-row {
    margin-top: 1.5rem;
  }
</style>
