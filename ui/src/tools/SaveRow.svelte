<!-- Where to save, and the button that does it. Anything but an earlier export is replaced only after a question. -->
<script lang="ts">
  import { askDesktop, isFailureOf, type Document } from '../backend';
  import { messageOf, query } from '../query.svelte';

  interface Props {
    document: Document;
    /** What the offered file is named after. */
    title: string;
    extension: string;
    /** A path to offer in place of a new one. */
    usualPath?: string | null;
    action: string;
    disabled?: boolean;
    onsaved?: (path: string) => void;
  }

  const SILENT = { text: '', failed: false };

  const {
    document,
    title,
    extension,
    usualPath = null,
    action,
    disabled = false,
    onsaved,
  }: Props = $props();
  let path = $state('');
  /** The last path that was offered. One that the user typed is not replaced by a new title. */
  let offered = '';
  /** What the file at `path` is, while the user is asked whether to replace it. */
  let question = $state('');
  let outcome = $state.raw(SILENT);
  let isSaving = $state(false);
  // These change only when their values do, and not with every new object of the parent.
  const name = $derived(title);
  const ending = $derived(extension);
  const usual = $derived(usualPath);

  query(
    () => [name, ending, usual] as const,
    async ([name, ending, usual]) =>
      usual ?? askDesktop('suggest_path', { title: name, extension: ending }),
    { onanswer: offer },
  );

  function offer(suggested: string): void {
    if (path !== offered && path.endsWith(`.${ending}`)) return;
    if (path !== suggested) [question, outcome] = ['', SILENT];
    path = offered = suggested;
  }

  async function browse(): Promise<void> {
    const chosen = await askDesktop('pick_target', { near: path });
    if (chosen !== null) [path, question, outcome] = [chosen, '', SILENT];
  }

  async function save(isAgreed: boolean): Promise<void> {
    const target = path.trim();
    [isSaving, question, outcome] = [true, '', SILENT];
    try {
      await askDesktop('save_document', {
        document: $state.snapshot(document),
        path: target,
        is_agreed: isAgreed,
      });
      outcome = { text: `Saved as ${target}`, failed: false };
      onsaved?.(target);
    } catch (cause) {
      if (isFailureOf('needs_consent', cause)) question = messageOf(cause);
      else outcome = { text: messageOf(cause), failed: true };
    }
    isSaving = false;
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void save(false);
  }
</script>

<!-- Once the work is changed again, "Saved" would mislead. -->
<svelte:document oninput={() => outcome.failed || (outcome = SILENT)} />

<form class="save path-row" onsubmit={submit}>
  <input
    class="field"
    aria-label="The file to write"
    spellcheck="false"
    bind:value={path}
    oninput={() => ([question, outcome] = ['', SILENT])}
  />
  <button class="button" type="button" onclick={browse}>Browse…</button>
  <button class="button primary" disabled={disabled || isSaving || path.trim() === ''}>
    {action}
  </button>
  <p class={['wraps', { alert: outcome.failed || question }]} role="status">
    {isSaving ? 'Saving…' : question ? `${question} Replace it?` : outcome.text}
    {#if question}
      <button class="button" type="button" data-test="replace" onclick={() => save(true)}>
        Replace it
      </button>
      <button class="button" type="button" onclick={() => (question = '')}>Keep it</button>
    {/if}
  </p>
</form>

<style>
  p {
    flex-basis: 100%;
  }

  p .button {
    margin-left: 0.4rem;
    padding-block: 0.2em;
  }
</style>
