<!-- An assignment beside the picture, on its own session or on the student's. -->
<script lang="ts">
  import type { SessionEntry } from '../backend';
  import { ErrorMessage } from '../controls';
  import type { Viewer } from '../session';
  import { programAnswerTo } from '../tools';
  import Answering from './Answering.svelte';

  interface Props {
    viewer: Viewer;
    /** The assignment's ref. */
    assignment: string;
    /** The ref of the student's own session, if that is the one on screen. */
    own: string | null;
    /** The sessions on this machine. */
    sessions: SessionEntry[];
    /** Whether the picture must stay as it is, as a prediction is not locked yet. */
    isHeld: boolean;
    onsession: (own: string | null) => void;
    onclose: () => void;
  }

  let {
    viewer,
    assignment,
    own,
    sessions,
    isHeld = $bindable(),
    onsession,
    onclose,
  }: Props = $props();
  const calls = $derived(own === null ? 0 : viewer.session.calls.length);
  const asked = programAnswerTo(
    'assignment_sheet',
    () => (void calls, { reference: assignment, is_own_session: own !== null }),
  );
  const sheet = $derived(asked.value);
  let isWide = $state(false);

  $effect.pre(() => {
    const { lesson } = viewer;
    lesson.isPaused = true;
    return () => (lesson.isPaused = isHeld = false);
  });

  $effect(() => {
    if (own !== null && sheet && !sheet.allows_own_session) onsession(null);
  });
</script>

<aside
  class={['assignment column', { wide: isWide }]}
  aria-label="The assignment"
  data-lab={sheet?.id}
>
  <header class="top-bar">
    <h2 class="clipped grows">{sheet?.title ?? 'The assignment'}</h2>
    <button class="link" data-test="close-assignment" onclick={onclose}>Close</button>
  </header>
  {#if own !== null && calls === 0}
    <p class="waiting">This session has no calls yet. The lab starts when the model has replied.</p>
  {:else if sheet && sheet.is_on_own_session === (own !== null)}
    <Answering {viewer} {sheet} {assignment} {own} {sessions} {onsession} bind:isHeld bind:isWide />
  {:else}
    <div class="waiting"><ErrorMessage message={asked.error} /></div>
  {/if}
</aside>

<style>
  aside {
    flex: 0 0 clamp(23rem, 32%, 32rem);
    min-width: 0;
    border-left: 1px solid var(--rule);
    background: var(--page);
  }

  /* The picture keeps its size underneath, so that it need not be laid out again. */
  .wide {
    position: absolute;
    z-index: 5;
    inset: 0;
    border: 0;
  }

  h2 {
    font-size: 1.05rem;
  }

  header {
    gap: 0.7rem;
    padding: 0 0.9rem;
  }
</style>
