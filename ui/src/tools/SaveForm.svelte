<!-- Where to save, and the button that does it. It asks before it replaces what needs consent. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  import { askProgram, isFailureOf, isWeb } from '../backend';
  import { messageOf, query } from '../query.svelte';

  interface Props {
    /** Rejects with an `AbortError` if the user has cancelled. */
    write: (path: string, isAgreed: boolean) => Promise<unknown>;
    /** What the offered file is named after. */
    title: string;
    /** Empty for a folder. */
    extension: string;
    /** A path to offer in place of a new one. */
    usualPath?: string | null;
    action: string;
    disabled?: boolean;
    onsaved?: (path: string) => void;
    /** Shown while `write` runs. */
    working?: Snippet;
  }

  const SILENT = { text: '', failed: false };

  const {
    write,
    title,
    extension,
    usualPath = null,
    action,
    disabled = false,
    onsaved,
    working,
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
      usual ?? askProgram('suggest_path', { title: name, extension: ending }),
    { onanswer: offer },
  );

  function offer(suggested: string): void {
    const isSameKind = offered.endsWith(`.${ending}`) || path.endsWith(`.${ending}`);
    if (path !== offered && isSameKind) return;
    if (path !== suggested) [question, outcome] = ['', SILENT];
    path = offered = suggested;
  }

  async function browse(): Promise<void> {
    const chosen = await (ending
      ? askProgram('pick_target', { near: path })
      : askProgram('pick_path', { is_folder: true }));
    if (chosen !== null) [path, question, outcome] = [chosen, '', SILENT];
  }

  async function save(isAgreed: boolean): Promise<void> {
    const target = path.trim();
    [isSaving, question, outcome] = [true, '', SILENT];
    try {
      await write(target, isAgreed);
      outcome = { text: `${isWeb ? 'Downloaded' : 'Saved'} as ${target}`, failed: false };
      onsaved?.(target);
    } catch (cause) {
      if (isFailureOf('needs_consent', cause)) question = messageOf(cause);
      else if (isAborted(cause)) outcome = { text: 'Cancelled. Nothing is saved.', failed: false };
      else outcome = { text: messageOf(cause), failed: true };
    }
    isSaving = false;
  }

  function isAborted(cause: unknown): boolean {
    return cause instanceof DOMException && cause.name === 'AbortError';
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
    aria-label={ending ? 'The file to write' : 'The folder to write into'}
    spellcheck="false"
    bind:value={path}
    oninput={() => ([question, outcome] = ['', SILENT])}
  />
  {#if !isWeb}<button class="button" type="button" onclick={browse}>Browse…</button>{/if}
  <button class="button primary" disabled={disabled || isSaving || path.trim() === ''}>
    {action}
  </button>
  <p class={['wraps', { alert: outcome.failed || question }]} role="status">
    {#if isSaving && working}
      {@render working()}
    {:else}
      {isSaving ? 'Saving…' : question ? `${question} Replace it?` : outcome.text}
    {/if}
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
