<!-- One task of an assignment, with the field or the workbench for its answer. -->
<script lang="ts">
  import type { Step, Task } from '../backend';
  import { count } from '../format';
  import type { Viewer } from '../session';
  import AnswerField from './AnswerField.svelte';
  import BudgetLab from './budget/BudgetLab.svelte';
  import BuriedLab from './buried/BuriedLab.svelte';
  import RedesignLab from './redesign/RedesignLab.svelte';
  import RuleLab from './RuleLab.svelte';
  import WindowLab from './window/WindowLab.svelte';
  import { hasBench, type Benches, type Given } from './work';

  interface Props {
    task: Task;
    /** Among all of the assignment's, from 1. */
    number: number;
    step: Step;
    viewer: Viewer;
    given: Given;
    /** A workbench needs the whole screen. */
    isBenchShown: boolean;
    /** For a change that takes work away. */
    onreplace: (action: string, given: Given) => void;
    /** Shows a call, from 1. */
    onshow: (call: number) => void;
  }

  let {
    task,
    number,
    step,
    viewer,
    given = $bindable(),
    isBenchShown,
    onreplace,
    onshow,
  }: Props = $props();
  const { session } = $derived(viewer);

  function replacing<Kind extends keyof Benches>(
    kind: Kind,
  ): (action: string, some: Partial<Benches[Kind]>) => void {
    return (action, some) => onreplace(action, { ...given, [kind]: { ...given[kind], ...some } });
  }
</script>

<section
  class={['question stack', { card: !hasBench(task.kind) }]}
  data-task={task.id}
  data-kind={task.kind}
>
  <h3>
    {number}. {task.text}
    <span class="quiet small one-line">{count(task.points, 'point')}</span>
  </h3>
  {#if task.kind === 'rule'}
    <RuleLab {viewer} budget={step.budget} bind:text={given.text} />
  {:else if !hasBench(task.kind)}
    <AnswerField {task} {viewer} bind:given />
  {:else}
    <!-- It stays while the picture is shown, so that a run of trials goes on. -->
    <div class="bench stack" hidden={!isBenchShown}>
      {#if given.budget}
        <BudgetLab {session} bind:work={given.budget} {onshow} />
      {:else if given.buried}
        <BuriedLab bind:work={given.buried} onreplace={replacing('buried')} />
      {:else if given.redesign}
        <RedesignLab {session} bind:work={given.redesign} onreplace={replacing('redesign')} />
      {:else if given.window}
        <WindowLab {session} bind:work={given.window} onreplace={replacing('window')} />
      {/if}
    </div>
  {/if}
</section>

<style>
  .question {
    gap: 0.5rem;
  }

  .card {
    padding: 0.6rem 0.7rem;
  }

  h3 span {
    font-weight: 400;
  }

  .bench {
    gap: 0.8rem;
    counter-reset: task;
  }
</style>
