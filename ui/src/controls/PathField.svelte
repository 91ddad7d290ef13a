<!-- A file or folder to read, typed or chosen. -->
<script lang="ts">
  import { askProgram, isWeb } from '../backend';

  interface Props {
    kind: 'file' | 'folder' | 'either';
    label: string;
    action: string;
    path?: string;
    onchoose: (path: string) => unknown;
  }

  let { kind, label, action, path = $bindable(''), onchoose }: Props = $props();

  async function browse(isFolder: boolean): Promise<void> {
    const chosen = await askProgram('pick_path', { is_folder: isFolder });
    if (chosen !== null) onchoose((path = chosen));
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    onchoose(path.trim());
  }
</script>

{#if isWeb}
  <!-- A browser takes no typed path. -->
  <p class="path controls-row">
    {label}
    <button class="button" onclick={() => browse(kind === 'folder')}>Choose…</button>
  </p>
{:else}
  <form class="path path-row" onsubmit={submit}>
    <input
      class="field"
      aria-label={label}
      placeholder={label}
      spellcheck="false"
      bind:value={path}
    />
    {#if kind === 'either'}
      <button class="button" type="button" onclick={() => browse(false)}>File…</button>
      <button class="button" type="button" onclick={() => browse(true)}>Folder…</button>
    {:else}
      <button class="button" type="button" onclick={() => browse(kind === 'folder')}>
        Browse…
      </button>
    {/if}
    <button class="button" disabled={path.trim() === ''}>{action}</button>
  </form>
{/if}
