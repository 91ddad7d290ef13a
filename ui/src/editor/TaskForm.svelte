<!-- One question for students, with its key. -->
<script lang="ts">
  import type { FigureChoice, Task } from '../backend';
  import { NumberField, Picker } from '../controls';
  import type { Viewer } from '../session';
  import { CATEGORIES } from './blocks';
  import type { Editing } from './editing.svelte';
  import FigurePicker from './FigurePicker.svelte';
  import { MARKING, NEW_TASKS } from './tasks';
  import { namesIn } from './work';

  const MOST_POINTS = 1000;
  const CALL_FIGURE = /^\{(largest_call|leaves|goes|overflow|calls)\b/;
  const COMPUTED_BLOCKS: [string, string][] = [
    ['', 'No key: you mark it'],
    ['largest', 'The largest block of the call'],
    ...CATEGORIES.map(([key, name]): [string, string] => [key, `Any block: ${name}`]),
  ];

  interface Props {
    task: Task;
    editing: Editing;
    viewer: Viewer;
    figures: FigureChoice[];
    /** How the answers will be marked, by the key as it now is. */
    marking: string;
    onremove: () => void;
  }

  let { task = $bindable(), editing, viewer, figures, marking, onremove }: Props = $props();
  const { kind } = $derived(task);
  const group = $props.id();
  const names = $derived(namesIn(editing.names, viewer.viewState.session));
  const selected = $derived(names[viewer.selection.block ?? -1]);
  const isOwnBlock = $derived(COMPUTED_BLOCKS.every(([key]) => key !== task.answer));
  const isKeyed = $derived(['number', 'call', 'choice', 'block'].includes(kind));
  const isTyped = $derived(
    kind === 'block' ? isOwnBlock : task.answer !== '' && !task.answer.includes('{'),
  );

  const isGivenAway = $derived.by(() => {
    const { caption = '', detail = '' } = editing.step ?? {};
    return (
      task.answer.includes('{') && `${caption} ${detail} ${task.text}`.includes(task.answer.trim())
    );
  });

  function labelOf(name: string): string {
    return names.includes(name) ? viewer.session.block(names.indexOf(name)).label : name;
  }

  function removeChoice(at: number): void {
    const right = Number(task.answer) - 1;
    task.choices.splice(at, 1);
    if (right >= at) task.answer = right === at ? '' : String(right);
  }
</script>

<section class="task stack" data-kind={kind}>
  <div class="controls-row">
    <strong class="grows">{NEW_TASKS.find(([each]) => each === kind)?.[1]}</strong>
    <NumberField
      isPoints
      label="Points"
      value={task.points}
      most={MOST_POINTS}
      onchange={(points) => (task.points = points ?? 0)}
    />
    points
    <button class="link" onclick={onremove}>Remove</button>
  </div>
  <textarea
    class="field"
    rows="2"
    aria-label="What the student is asked"
    placeholder="What the student is asked"
    data-test="task-text"
    bind:value={task.text}></textarea>
  {#if kind === 'number' || kind === 'call'}
    <div class="fields">
      <label class="labelled">
        The right answer
        <input
          class="field"
          aria-label="The right answer"
          placeholder="Typed in"
          bind:value={task.answer}
        />
      </label>
      <label class="labelled">
        Tolerance
        <input
          class="field"
          aria-label="Tolerance"
          placeholder={task.prediction ? 'Any' : kind === 'call' ? '0' : '200 or 5%'}
          bind:value={task.tolerance}
        />
      </label>
    </div>
    <FigurePicker
      label="Or compute it from the session"
      figures={figures.filter(
        ({ placeholder }) => kind === 'number' || CALL_FIGURE.test(placeholder),
      )}
      onchoose={(placeholder) => (task.answer = placeholder)}
    />
  {:else if kind === 'choice'}
    {#each task.choices.keys() as at (at)}
      <div class="inline">
        <input
          type="radio"
          name={group}
          value={String(at + 1)}
          aria-label="Choice {at + 1} is right"
          bind:group={task.answer}
        />
        <input
          class="field grows"
          aria-label="Choice {at + 1}"
          placeholder="Choice {at + 1}"
          bind:value={task.choices[at]}
        />
        <button
          aria-label="Remove choice {at + 1}"
          disabled={task.choices.length <= 2}
          onclick={() => removeChoice(at)}
        >
          ✕
        </button>
      </div>
    {/each}
    <p><button class="link" onclick={() => task.choices.push('')}>Add a choice</button></p>
  {:else if kind === 'block'}
    <Picker
      label="The right block"
      bind:value={task.answer}
      choices={isOwnBlock
        ? [[task.answer, task.answer.split(' ').map(labelOf).join(' or ')], ...COMPUTED_BLOCKS]
        : COMPUTED_BLOCKS}
    />
    <button
      class="button"
      data-test="use-block"
      disabled={!selected}
      onclick={() => (task.answer = selected ?? '')}
    >
      {selected
        ? 'Make the selected block the right one'
        : 'Or click the right block in the picture'}
    </button>
  {:else if kind === 'text'}
    <input
      class="field"
      aria-label="A model answer"
      placeholder="A model answer, for when you mark"
      bind:value={task.answer}
    />
  {/if}
  {#if !MARKING[kind]}
    <label>
      <input type="checkbox" bind:checked={task.prediction} />
      A prediction, which the student locks
    </label>
  {/if}
  <p class="quiet" data-test="marking">
    {#if kind === 'choice' && !task.prediction}
      {task.answer ? 'The ticked choice is right.' : 'Tick the right choice, or you mark it.'}
    {:else}
      {MARKING[kind] ?? (marking || 'You mark it in the class view.')}
    {/if}
    {#if task.prediction && !task.answer.includes('{')}Show the answer in the next step.{/if}
    {#if isGivenAway}<span class="alert">This step’s words give the answer away.</span>{/if}
    {#if editing.work.allowsOwnSession && isKeyed && isTyped && kind !== 'choice'}
      <span class="alert">This key may not fit a student’s own session. Compute it.</span>
    {/if}
  </p>
</section>

<style>
  .task {
    gap: 0.35rem;
    padding: 0.5rem 0.6rem;
    border: 1px solid var(--line);
    border-radius: 0.4rem;
    background: var(--page);
  }

  .task > :global(.picker) {
    padding-block: 0.25rem;
  }

  .fields {
    display: grid;
    grid-template-columns: minmax(0, 2fr) minmax(0, 1fr);
    gap: 0.4rem;
  }

  .button {
    padding-block: 0.25em;
    white-space: normal;
  }
</style>
