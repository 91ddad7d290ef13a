<script lang="ts">
  import { askProgram } from '../../backend';
  import { ErrorMessage, PathField } from '../../controls';
  import { Meter } from '../../draw';
  import { count, estimate, share } from '../../format';
  import { Action, query } from '../../query.svelte';
  import type { Needs } from '../../session';
  import { programAnswerTo } from '../../tools';
  import Section from '../Section.svelte';
  import { changesIn, type RedesignDraft } from '../work';
  import SectionCard from './SectionCard.svelte';

  interface Props extends Needs<'session'> {
    work: RedesignDraft;
    onreplace: (action: string, some: Partial<RedesignDraft>) => void;
  }

  let { session, work = $bindable(), onreplace }: Props = $props();
  const { redesign } = $derived(work);
  const files = query(
    () => session.calls.length,
    () => askProgram('instruction_files', {}),
  );
  const effect = programAnswerTo('try_redesign', () => redesign && { redesign });
  const reading = new Action();

  const changed = $derived(redesign ? changesIn(redesign) : []);
  const unexplained = $derived(changed.filter((each) => each.reason.trim() === '').length);
  const largest = $derived(
    Math.max(1, ...(effect.value?.sections ?? []).map((each) => each.before)),
  );

  function read(path: string): void {
    void reading.run(async () => (work.redesign = await askProgram('read_instructions', { path })));
  }
</script>

{#snippet line(name: string, before: number, after: number)}
  <tr>
    <th scope="row">{name}</th>
    <td class="number">{estimate(before)}</td>
    <td class="number"><strong>{estimate(after)}</strong></td>
    <td class="meter"><Meter share={after / Math.max(before, 1)} /></td>
    <td class="number quiet">{share(after, before)} of it</td>
  </tr>
{/snippet}

<Section
  title="Take a copy of an instruction file"
  hint="You edit a frozen copy. The file itself is never changed."
>
  {#if redesign}
    <p>
      You are redesigning <strong>{redesign.name}</strong>.
      <button
        class="link"
        data-test="afresh"
        onclick={() => onreplace('The changes are discarded.', { redesign: null })}
      >
        Discard the changes, and take another
      </button>
    </p>
  {:else if files.value}
    <div class="controls-row">
      {#each files.value as file (file.name)}
        <button class="button copy" onclick={() => (work.redesign = structuredClone(file))}>
          {file.name}
        </button>
      {:else}
        This log holds no instruction file. Take today’s from the disk.
      {/each}
    </div>
    <PathField
      kind="file"
      label="Or today’s file, from the disk"
      action="Copy it"
      onchoose={read}
    />
  {/if}
  <ErrorMessage message={reading.error || effect.error} />
</Section>
<Section
  title="Decide where each section belongs"
  hint="What stays in the file is sent with every call. Give a reason for each change."
>
  {#if work.redesign}
    {#each work.redesign.sections.keys() as at (at)}
      <SectionCard
        bind:sections={work.redesign.sections}
        {at}
        effect={effect.value?.sections[at]}
        {largest}
      />
    {/each}
  {/if}
</Section>
<Section title="See the effect over the session">
  {#if redesign && effect.value}
    {const { before, after, calls, sent } = $derived(effect.value)}
    {const { paid_before: paidBefore, paid_after: paidAfter } = $derived(effect.value)}
    <table class="data effect">
      <thead>
        <tr>
          <td></td>
          <th scope="col" class="number">Before</th>
          <th scope="col" class="number">After</th>
          <td colspan="2"></td>
        </tr>
      </thead>
      <tbody>
        {@render line('In every call', before, after)}
        {@render line(`Over ${count(calls, 'call')}`, paidBefore, paidAfter)}
      </tbody>
    </table>
    <p class="quiet">
      The file was {share(paidBefore, sent)} of all that the session sent. This replays the recorded prompts
      and reads; it cannot tell what the model would have done.
    </p>
    {#if unexplained > 0}<p class="alert">
        Give a reason for {count(unexplained, 'more change')}.
      </p>{/if}
  {:else if !redesign}
    <p class="quiet">It shows here once you have taken a copy.</p>
  {/if}
</Section>

<style>
  .meter {
    width: 30%;
  }
</style>
