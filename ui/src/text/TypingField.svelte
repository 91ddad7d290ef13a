<!-- The field for the typed text. The picture follows the place that was last changed. -->
<script lang="ts">
  import { untrack } from 'svelte';

  import { askProgram } from '../backend';
  import type { Needs } from '../session';

  type Props = Needs<'session' | 'camera'> & { typed: string };

  let { session, camera, typed = $bindable() }: Props = $props();
  /** How far into the text the last change was, as a share of its length. */
  let changedAt = $state<number | null>(null);

  function noteChange({ currentTarget: field }: { currentTarget: HTMLTextAreaElement }): void {
    changedAt = field.selectionEnd / Math.max(1, field.value.length);
  }

  $effect(() => {
    if (changedAt === null) return;
    const token = changedAt * session.peak;
    untrack(() => camera.moveTo(token));
  });
</script>

<div class="pane column">
  <textarea
    class="field fills"
    aria-label="Your text"
    placeholder="Type or paste any text."
    spellcheck="false"
    bind:value={typed}
    oninput={noteChange}
    {@attach (field) => field.focus()}></textarea>
  <p class="quiet small">
    It stays here until you quit, and is not saved.
    <button class="link" onclick={() => askProgram('choose_to_open', { is_folder: false })}>
      Open a file instead…
    </button>
  </p>
</div>

<style>
  .pane {
    gap: 0.3rem;
    padding: 0.7rem 0 0.4rem var(--margin);
  }

  textarea {
    padding: 0.5rem 0.6rem;
    font-size: 1.1rem;
    resize: none;
  }
</style>
