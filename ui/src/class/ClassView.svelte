<!-- A folder of hand-ins or sessions. It opens on the histograms, which are fit for the projector. -->
<script lang="ts">
  import { askDesktop, type Class, type ClassGroup } from '../backend';
  import { PathField, Picker } from '../controls';
  import { count } from '../format';
  import { Action } from '../query.svelte';
  import { LABS, SaveRow, ToolScreen } from '../tools';
  import ClassTable from './ClassTable.svelte';
  import Histograms from './Histograms.svelte';

  type Tab = 'histograms' | 'table' | 'unread';

  const { onclose }: { onclose: () => void } = $props();
  let folder = $state('');
  let found = $state.raw<Class | null>(null);
  const reading = new Action();
  let tab = $state<Tab>('histograms');
  let chosen = $state(0);

  const group = $derived(found?.groups[chosen]);
  const tabs: [Tab, string][] = $derived([
    ['histograms', 'Histograms, no names'],
    ['table', 'Table'],
    ['unread', `Not read: ${found?.problems.length}`],
  ]);

  function nameOf({ lab, rows }: ClassGroup): string {
    const title = LABS.find((each) => each.lab === lab)?.title;
    return title ? `${title}: ${count(rows.length, 'hand-in')}` : count(rows.length, 'raw session');
  }

  async function read(path: string): Promise<void> {
    folder = path;
    await reading.run(async () => {
      found = await askDesktop('collect_class', { folder: path });
      chosen = 0;
      tab = found.groups.length > 0 ? 'histograms' : 'unread';
    });
    if (reading.error) found = null;
  }
</script>

<ToolScreen title="The class" {onclose}>
  {#snippet controls()}
    {#if found && group}
      <Picker
        label="Lab"
        bind:value={chosen}
        choices={found.groups.map((each, at) => [at, nameOf(each)])}
      />
      <nav aria-label="What is shown">
        {#each tabs as [each, name] (each)}
          <button
            class="underlined-tab"
            data-tab={each}
            aria-current={tab === each}
            onclick={() => (tab = each)}
          >
            {name}
          </button>
        {/each}
      </nav>
    {/if}
  {/snippet}

  <div class="class column regular">
    <!-- The path is hidden beside the histograms, since it may hold a student's name. -->
    {#if !found || tab !== 'histograms'}
      <PathField
        kind="folder"
        label="A folder of hand-ins or sessions"
        action="Read it"
        path={folder}
        onchoose={read}
      />
    {/if}
    {#if reading.isRunning}
      <p class="quiet" role="status">Reading…</p>
    {:else if reading.error}
      <p class="alert" role="alert">{reading.error}</p>
    {:else if !found}
      <p class="quiet">
        Choose the folder into which you saved the students’ files. Its subfolders are read too.
      </p>
    {:else if tab === 'unread' || !group}
      {#if !group}<p class="alert">
          It holds no hand-in and no session that can be read.
        </p>{:else if found.problems.length === 0}<p class="quiet">Every file was read.</p>{/if}
      <ul>
        {#each found.problems as { message }, at (at)}<li class="unread wraps">
            {message}
          </li>{/each}
      </ul>
    {:else if tab === 'table'}
      {#key group}<ClassTable {group} />{/key}
      <SaveRow
        document={{ kind: 'class_table', folder }}
        title="class"
        extension="csv"
        action="Save as CSV"
      />
    {:else}
      {#key group}<Histograms {group} />{/key}
    {/if}
  </div>
</ToolScreen>

<style>
  .class {
    flex: 1 1 0;
    gap: 0.7rem;
    min-height: 24rem;
    padding: 0.8rem var(--margin) 0.4rem;
  }

  nav {
    display: flex;
    align-self: stretch;
    gap: 0.6rem;
  }

  nav button {
    padding: 0.5rem 0.4rem;
  }

  li {
    margin: 0 0 0.5rem 1.1rem;
  }
</style>
