<script lang="ts">
  import { desktop, type ComparedSide, type OtherSide, type SessionEntry } from '../backend';
  import Picker from '../chrome/Picker.svelte';
  import type { Stage } from '../session/stage.svelte';
  import NumberField from '../workbench/NumberField.svelte';

  const MOST_LISTED = 40;

  interface Props {
    stage: Stage;
    sessions: SessionEntry[];
    side: OtherSide;
    shown?: ComparedSide;
  }

  const { stage, sessions, side, shown }: Props = $props();
  const latest = $derived(stage.session.latest);
  const choices = $derived.by(() => {
    const own =
      latest.sessions.length > 0
        ? latest.sessions
        : [{ thread: latest.thread, name: 'This session' }];
    const newest = sessions.toSorted((a, b) => b.updated - a.updated).slice(0, MOST_LISTED);
    const known: [OtherSide, string][] = [
      ...own.map(({ thread, name }): [OtherSide, string] => [{ thread }, name]),
      ...newest.map(({ ref, title }): [OtherSide, string] => [{ reference: ref }, title]),
    ];
    const texts = known.map(([each, name]): [string, string] => [JSON.stringify(each), name]);
    const isKnown = texts.some(([each]) => each === JSON.stringify(side));
    return isKnown ? texts : [...texts, [JSON.stringify(side), shown?.title ?? 'A file'] as const];
  });

  /** The same call is where two sessions are most alike. */
  function compareWith(side: OtherSide): void {
    stage.against = { side, call: stage.playhead.index };
  }

  async function pickFile(): Promise<void> {
    const reference = await desktop?.pickFile();
    if (reference) compareWith({ reference });
  }
</script>

<div class="choice">
  <span class="quiet">Compare with</span>
  <Picker
    label="The other session"
    value={JSON.stringify(side)}
    {choices}
    onchoose={(chosen) => compareWith(JSON.parse(chosen) as OtherSide)}
  />
  call
  <NumberField
    label="The other side’s call"
    value={(shown?.bar.call ?? 0) + 1}
    least={1}
    most={shown?.calls ?? null}
    onchange={(call) => {
      if (call !== null) stage.against = { side, call: call - 1 };
    }}
  />
  <button class="link" onclick={pickFile}>Another file…</button>
</div>

<style>
  .choice {
    display: flex;
    align-items: center;
    justify-content: end;
    gap: 0.7rem;
    font-size: var(--modest);
    white-space: nowrap;
  }
</style>
