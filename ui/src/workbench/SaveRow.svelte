<!-- Where to save, and the button that does it. An existing file is replaced only on a second press. -->
<script lang="ts">
  import { files } from '../backend/files';

  interface Props {
    /** The file name to offer. */
    name: string;
    action?: string;
    disabled?: boolean;
    /** Rejects with a message for the user. */
    onsave: (path: string) => Promise<unknown>;
  }

  const SILENT = { text: '', failed: false };

  const { name, action = 'Save', disabled = false, onsave }: Props = $props();
  let path = $state('');
  /** The path that the user has been warned of. */
  let confirmed = $state('');
  let outcome = $state.raw(SILENT);
  let isSaving = $state(false);

  // Only another name may replace a typed path, not every change to what the name is made from.
  const offered = $derived(name);

  $effect(() => {
    const asked = offered;
    path = '';
    outcome = SILENT;
    void files.suggest(asked).then((suggested) => {
      if (asked === offered) path ||= suggested;
    });
  });

  async function browse(): Promise<void> {
    const chosen = await files.pickTarget(path);
    // The system's dialog has asked about replacing already.
    if (chosen !== null) path = confirmed = chosen;
  }

  async function save(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const target = path.trim();
    if (confirmed !== target && (await files.exists(target))) {
      confirmed = target;
      outcome = {
        text: 'That file exists. Press again to replace it, or change the name.',
        failed: true,
      };
      return;
    }
    isSaving = true;
    outcome = await onsave(target).then(
      () => ({ text: `Saved as ${target}`, failed: false }),
      (cause) => ({ text: String(cause), failed: true }),
    );
    isSaving = false;
    confirmed = '';
  }
</script>

<!-- Once the work is changed again, "Saved" would mislead. -->
<svelte:document oninput={() => outcome.failed || (outcome = SILENT)} />

<form class="save path-row" onsubmit={save}>
  <input
    class="field"
    type="text"
    aria-label="The file to write"
    spellcheck="false"
    bind:value={path}
  />
  <button class="button" type="button" onclick={browse}>Browse…</button>
  <button class="button primary" disabled={disabled || isSaving || path.trim() === ''}>
    {action}
  </button>
  <p class={{ alert: outcome.failed }} role="status">{isSaving ? 'Saving…' : outcome.text}</p>
</form>

<style>
  p {
    flex-basis: 100%;
    overflow-wrap: anywhere;
  }
</style>
