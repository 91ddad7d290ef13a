<!-- A class's hand-ins or sessions. It opens on the histograms, which are fit for the projector. -->
<script lang="ts">
  import { askProgram, type Class, type ClassGroup, type ClassQuery } from '../backend';
  import { ErrorMessage, PathField, Picker } from '../controls';
  import { count } from '../format';
  import { Action } from '../query.svelte';
  import { Draft, SaveRow, ToolScreen } from '../tools';
  import ClassTable from './ClassTable.svelte';
  import Gradebook from './Gradebook.svelte';
  import Histograms from './Histograms.svelte';
  import Marking from './Marking.svelte';
  import Rankings from './Rankings.svelte';

  type Tab = 'histograms' | 'ranking' | 'answers' | 'table' | 'gradebook' | 'unread';

  const { onclose }: { onclose: () => void } = $props();
  /** What was collected last, the instructor's copies by their assignments, and the session kept back. */
  const draft = new Draft('class', () => ({
    path: '',
    copies: {} as Record<string, string>,
    keptBack: null as string | null,
  }));
  let query = $state.raw<ClassQuery>({ path: '', assignments: [], kept_back: null });
  let found = $state.raw<Class | null>(null);
  const reading = new Action();
  let tab = $state<Tab>('histograms');
  let chosen = $state(0);
  let marking = $state<Marking>();

  const group = $derived(found?.groups[chosen]);
  const isUngraded = (each: ClassGroup): boolean => each.lab !== null && each.tasks.length === 0;
  /** The instructor's copy that grades the group on screen. A bundled lab has none. */
  const keyFile = $derived(
    query.assignments.find((each) => each === draft.work.copies[`of ${group?.lab}`]),
  );
  const hasNoNames = $derived(group !== undefined && (tab === 'histograms' || tab === 'ranking'));
  const tabs = $derived(
    (
      [
        ['histograms', 'Histograms', group],
        ['ranking', 'Ranking', group?.rankings.length],
        ['answers', 'Answers', group?.tasks.length],
        ['table', 'Table', group],
        ['gradebook', 'Gradebook', found?.students.length],
        ['unread', `Not read: ${found?.problems.length}`, true],
      ] as const
    ).filter(([, , isOffered]) => isOffered),
  );

  function nameOf({ lab, title, rows }: ClassGroup): string {
    return lab ? `${title}: ${count(rows.length, 'hand-in')}` : count(rows.length, 'raw session');
  }

  /** After a failure, the class stays as it was. */
  async function collect(some: Partial<ClassQuery>): Promise<boolean> {
    await marking?.stored();
    await reading.run(async () => {
      const asked = { ...query, ...some };
      [found, query] = [await askProgram('collect_class', { query: asked }), asked];
    });
    return reading.error === '';
  }

  async function read(path: string): Promise<void> {
    if (!(await collect({ path, assignments: [], kept_back: null }))) return void (found = null);
    draft.work.path = path;
    const ungraded = found?.groups.filter(isUngraded) ?? [];
    const assignments = ungraded.flatMap(({ lab }) => draft.work.copies[`of ${lab}`] ?? []);
    if (assignments.length > 0) await collect({ assignments });
    const { keptBack } = draft.work;
    if (keptBack && found?.groups.some((each) => each.rankings.length > 0))
      await collect({ kept_back: keptBack });
    const sizes = found?.groups.map(({ lab, rows }) => (lab === null ? 0 : rows.length)) ?? [];
    chosen = Math.max(0, sizes.indexOf(Math.max(...sizes)));
    tab = sizes.length > 0 ? 'histograms' : 'unread';
  }

  async function gradeWith(copy: string): Promise<void> {
    const { lab, title } = group ?? {};
    const others = query.assignments.filter((each) => each !== keyFile);
    if (!(await collect({ assignments: [...others, copy] }))) return;
    if (group && isUngraded(group))
      reading.error = `That is another assignment than “${title}”. Choose your copy of this one.`;
    else [draft.work.copies[`of ${lab}`], tab] = [copy, 'answers'];
  }

  async function keepBack(path: string): Promise<void> {
    if (await collect({ kept_back: path })) draft.work.keptBack = path;
  }

  /** The gradebook's totals include the marks that were just typed. */
  async function show(wanted: Tab): Promise<void> {
    if (wanted === 'gradebook') await collect({});
    else await marking?.stored();
    tab = wanted;
  }
</script>

<ToolScreen title="The class" {onclose}>
  {#snippet controls()}
    {#if found}
      {#if group && tab !== 'gradebook' && tab !== 'unread'}
        <Picker
          label="Lab"
          bind:value={chosen}
          choices={found.groups.map((each, at) => [at, nameOf(each)])}
        />
      {/if}
      <nav aria-label="What is shown">
        {#each tabs as [each, name] (each)}
          <button
            class="underlined-tab"
            data-tab={each}
            aria-current={tab === each}
            onclick={() => show(each)}
          >
            {name}
          </button>
        {/each}
      </nav>
    {/if}
  {/snippet}

  <div class="class column regular" aria-busy={reading.isRunning}>
    <!-- The path is hidden on the tabs for the projector, since it may hold a student's name. -->
    <!-- It also waits for the draft, whose earlier path would replace a typed one. -->
    {#if draft.isLoaded && !hasNoNames && tab !== 'answers'}
      <PathField
        kind="either"
        label="The zip from Moodle or Canvas, or a folder"
        action={found ? 'Read it again' : 'Read it'}
        path={query.path || draft.work.path}
        onchoose={read}
      />
    {/if}
    {#if group && isUngraded(group)}
      <div class="stack" data-test="copy">
        <p class="alert">To grade “{group.title}”, choose your copy of it, which has the key.</p>
        <PathField
          kind="file"
          label="Your copy of the assignment"
          action="Grade"
          onchoose={gradeWith}
        />
      </div>
    {:else if group?.rankings.length && (tab === 'ranking' ? query.kept_back === null : tab === 'gradebook')}
      <div data-test="kept-back">
        <PathField
          kind="file"
          label="A session that the students have not seen"
          action="Run the rules on it too"
          path={query.kept_back ?? ''}
          onchoose={keepBack}
        />
      </div>
    {/if}
    {#if keyFile && group && !isUngraded(group) && !hasNoNames}
      <details class="modest" data-test="key-file">
        <summary class="quiet wraps">Graded with {keyFile}</summary>
        <PathField
          kind="file"
          label="Your copy of the assignment"
          action="Grade again"
          path={keyFile}
          onchoose={gradeWith}
        />
      </details>
    {/if}
    <ErrorMessage message={reading.error || draft.error} />
    {#if !found}
      <p class="quiet" role="status">
        {reading.isRunning
          ? 'Reading…'
          : 'Choose the zip as you downloaded it, or the folder into which you saved the students’ files.'}
      </p>
    {:else if tab === 'gradebook'}
      <Gradebook {found} {query} />
    {:else if tab === 'unread' || !group}
      {#if !group}
        <p class="alert">It holds no hand-in and no session that can be read.</p>
      {:else if found.problems.length === 0}
        <p class="quiet">Every file was read.</p>
      {/if}
      <ul>
        {#each found.problems as { message }, at (at)}<li class="unread wraps">{message}</li>{/each}
      </ul>
    {:else if tab === 'answers' && group.tasks.length > 0}
      {#key group.lab}<Marking bind:this={marking} {group} />{/key}
    {:else if tab === 'table' || tab === 'answers'}
      {#key group}<ClassTable {group} />{/key}
      <SaveRow
        document={{ kind: 'class_table', query }}
        title="class"
        extension="csv"
        action="Save as CSV"
      />
    {:else if tab === 'ranking' && group.rankings.length > 0}
      <Rankings {group} />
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
