<script lang="ts">
  import { askProgram, type ComparedSide, type OtherSide, type SessionEntry } from '../backend';
  import { NumberField, Picker } from '../controls';
  import type { Needs } from '../session';

  const MOST_LISTED = 40;

  interface Props extends Needs<'session' | 'viewState'> {
    sessions: SessionEntry[];
    side: OtherSide;
    shown?: ComparedSide;
  }

  const { session, viewState, sessions, side, shown }: Props = $props();
  const latest = $derived(session.latest);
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

  /** `call` is from 1. Two sessions are most alike at the same call. */
  function compareWith(side: OtherSide, call = viewState.call): void {
    const other = 'thread' in side && session.isLesson ? side.thread : null;
    viewState.against = { session: other, call };
    viewState.otherLog = 'reference' in side ? side.reference : null;
  }

  async function pickFile(): Promise<void> {
    const reference = await askProgram('pick_path', { is_folder: false });
    if (reference) compareWith({ reference });
  }
</script>

<div class="choice inline one-line modest">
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
    onchange={(call) => call !== null && compareWith(side, call)}
  />
  <button class="link" onclick={pickFile}>Another file…</button>
</div>

<style>
  .choice {
    justify-content: end;
    gap: 0.7rem;
  }
</style>
