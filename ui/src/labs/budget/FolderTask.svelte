<script lang="ts">
  import { askProgram, type FolderCheck, type MeasuredFolder } from '../../backend';
  import { ErrorMessage, PathField, Picker } from '../../controls';
  import { estimate, integer } from '../../format';
  import { Action } from '../../query.svelte';
  import Section from '../Section.svelte';

  interface Props {
    /** The open session's, which suggests the harness. */
    format: string;
    checks: FolderCheck[];
    measured: MeasuredFolder | null;
  }

  let { format, checks, measured = $bindable() }: Props = $props();
  let harnesses = $state.raw<string[]>([]);
  let harness = $derived(harnesses.find((each) => format.startsWith(each)) ?? null);
  let folder = $state('');
  const measuring = new Action();
  void askProgram('budget_harnesses', {}).then((all) => (harnesses = all));

  function measure(): void {
    const asked = { folder: folder.trim(), harness, model: null, personal: true };
    if (asked.folder)
      void measuring.run(
        async () => (measured = await askProgram('measure_folder', { query: asked })),
      );
  }

  const size = (tokens: number): string => (tokens > 0 ? estimate(tokens) : '–');
</script>

<Section
  title="Measure a project folder"
  hint="What would its instruction, memory and skill files put into every call? Skip this if you have no project."
>
  <div class="controls-row">
    By the loading rules of
    <Picker
      label="Harness"
      value={harness}
      choices={[
        [null, 'the harness whose files it has'],
        ...harnesses.map((each): [string, string] => [each, each]),
      ]}
      onchoose={(chosen) => ((harness = chosen), measure())}
    />
  </div>
  <PathField
    kind="folder"
    label="A project’s folder"
    action="Measure"
    bind:path={folder}
    onchoose={measure}
  />
  <ErrorMessage message={measuring.error} />
  {#if measured}
    <p class="quiet">{measured.label}</p>
    <table class="data files">
      <thead>
        <tr>
          <th scope="col">File</th>
          <th scope="col" class="number">At the start</th>
          <th scope="col" class="number">Later</th>
          <th scope="col">Loaded</th>
        </tr>
      </thead>
      <tbody>
        {#each measured.files as { path, at_start: atStart, later, when }, at (at)}
          <tr>
            <th class="wraps" scope="row">{path}</th>
            <td class="number">{size(atStart)}</td>
            <td class="number">{size(later)}</td>
            <td class="quiet">{when}</td>
          </tr>
        {:else}
          <tr><td colspan="4">These rules load no file here.</td></tr>
        {/each}
      </tbody>
    </table>
    <p class="controls-row">
      {checks.length > 0 ? 'In every call:' : 'There are no totals until every file can be read.'}
      {#each checks as { tenant, tokens, limit, exceeded } (tenant)}
        <strong class={{ alert: exceeded }}>
          {tenant}
          {estimate(tokens)}{exceeded ? `, over your ${integer(limit ?? 0)}` : ''}
        </strong>
      {/each}
    </p>
    {#each measured.problems as problem, at (at)}
      <ErrorMessage message={problem} />
    {/each}
  {/if}
</Section>
