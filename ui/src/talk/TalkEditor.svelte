<!-- Puts lessons, sessions and live demonstrations into a running order. -->
<script lang="ts">
  import { askProgram, type Course, type SessionEntry, type Talk, type TalkPart } from '../backend';
  import { ErrorMessage, NumberField, PathField, Picker } from '../controls';
  import { moved } from '../lists';
  import { query } from '../query.svelte';
  import { Draft, DraftNotice, SaveRow, ToolScreen } from '../tools';
  import TalkSlides from './TalkSlides.svelte';

  const MOST_OFFERED_SESSIONS = 40;

  interface Props {
    courses: Course[];
    sessions: SessionEntry[];
    bundled: Talk[];
    /** A talk to take in place of the draft. */
    opened: { talk: Talk; path: string | null } | null;
    onstart: (talk: Talk, path: string | null) => void;
    onclose: () => void;
  }

  let { courses, sessions, bundled, opened = $bindable(), onstart, onclose }: Props = $props();
  const draft = new Draft('talk', () => ({
    title: '',
    parts: [] as TalkPart[],
    path: null as string | null,
  }));
  const talk: Talk = $derived({ title: draft.work.title, parts: draft.work.parts });
  const checks = query(
    () => talk.parts,
    (parts) => askProgram('check_talk', { talk: { title: '', parts } }),
  );

  $effect(() => {
    if (!opened || !draft.isLoaded) return;
    draft.replace('This talk is now your draft.', {
      ...opened.talk,
      path: opened.path,
    });
    opened = null;
  });

  const lessons = $derived(
    courses.flatMap((course) => course.lessons).map(({ ref, title }) => [ref, title] as const),
  );
  const own = $derived(
    sessions
      .filter(({ parent }) => parent === null)
      .slice(0, MOST_OFFERED_SESSIONS)
      .map(({ ref, title }) => [ref, title] as const),
  );
  const add = (part: TalkPart): unknown => draft.work.parts.push(part);
  const addRef = (ref: string | null): unknown => ref && add({ ref });
</script>

<ToolScreen
  title="A talk"
  subtitle="Its parts, in the order in which the clicker shows them"
  {onclose}
>
  <div class="talk fills modest">
    <div class="stack scroll-area">
      <input
        class="field large"
        aria-label="The talk’s title"
        placeholder="The talk’s title"
        bind:value={draft.work.title}
      />
      <DraftNotice {draft} />
      <ol class="stack">
        {#each draft.work.parts as part, at (at)}
          {const checked = $derived(checks.isCurrent ? checks.value?.[at] : undefined)}
          {const unit = $derived(checks.value?.[at]?.is_lesson ? 'step' : 'call')}
          <li class="card">
            <div class="inline">
              <strong class="clipped grows" title={part.ref ?? part.folder}>
                {at + 1}. {part.folder
                  ? `Live in ${part.folder}`
                  : checks.value?.[at]?.title || part.ref || 'An unknown part'}
              </strong>
              {#if part.ref}
                <span class="quiet">{unit}s</span>
                <NumberField
                  label="The first {unit} of part {at + 1}"
                  placeholder="1"
                  least={1}
                  value={part.first ?? null}
                  onchange={(first) => (part.first = first ?? undefined)}
                />
                to
                <NumberField
                  label="The last {unit} of part {at + 1}"
                  placeholder={`${checks.value?.[at]?.length || ''}`}
                  least={1}
                  value={part.last ?? null}
                  onchange={(last) => (part.last = last ?? undefined)}
                />
              {/if}
              <button
                class="button"
                aria-label="Move part {at + 1} up"
                disabled={at === 0}
                onclick={() => (draft.work.parts = moved(talk.parts, at, -1))}
              >
                ↑
              </button>
              <button
                class="button"
                aria-label="Move part {at + 1} down"
                disabled={at === talk.parts.length - 1}
                onclick={() => (draft.work.parts = moved(talk.parts, at, 1))}
              >
                ↓
              </button>
              <button
                class="button"
                aria-label="Remove part {at + 1}"
                onclick={() =>
                  draft.replace(`Part ${at + 1} is removed.`, {
                    parts: talk.parts.toSpliced(at, 1),
                  })}
              >
                ×
              </button>
            </div>
            <ErrorMessage message={checked?.problem ?? ''} />
          </li>
        {:else}
          <li class="quiet">No parts yet. Add a lesson, a session or a live demonstration.</li>
        {/each}
      </ol>
    </div>
    <div class="stack scroll-area">
      <h2 class="heading">Add</h2>
      <Picker
        label="Add a lesson"
        value={null}
        choices={[[null, 'A bundled lesson…'], ...lessons]}
        onchoose={addRef}
      />
      {#if own.length > 0}
        <Picker
          label="Add a session"
          value={null}
          choices={[[null, 'One of your sessions…'], ...own]}
          onchoose={addRef}
        />
      {/if}
      <PathField
        kind="file"
        label="A lesson’s or a session’s file"
        action="Add"
        onchoose={addRef}
      />
      <PathField
        kind="folder"
        label="A folder for a live demonstration"
        action="Add"
        onchoose={(folder) => add({ folder })}
      />
      <h2 class="heading">Or start again</h2>
      <Picker
        label="Start from"
        value={null}
        choices={[
          [null, 'From a bundled talk…'],
          ...bundled.map((each) => [each, each.title] as const),
          [{ title: '', parts: [] }, 'With nothing'],
        ]}
        onchoose={(other) =>
          other && draft.replace('You have started again.', { ...other, path: null })}
      />
      <h2 class="heading">Save and give it</h2>
      <SaveRow
        document={{ kind: 'talk', talk }}
        title={talk.title || 'talk'}
        extension="ctxtalk"
        usualPath={draft.work.path}
        action="Save"
        disabled={talk.parts.length === 0}
        onsaved={(path) => (draft.work.path = path)}
      />
      <TalkSlides {talk} />
      <button
        class="button primary"
        data-test="start-talk"
        disabled={talk.parts.length === 0}
        onclick={() => onstart($state.snapshot(talk), draft.work.path)}
      >
        Start the talk
      </button>
    </div>
  </div>
</ToolScreen>

<style>
  .talk {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1.6fr) minmax(0, 1fr);
    gap: 1.4rem;
    padding: 0.8rem var(--margin);
  }

  .stack {
    align-content: start;
    padding: 0.2rem;
  }

  ol {
    list-style: none;
  }

  li.card {
    padding: 0.35rem 0.5rem;
  }

  li .button {
    padding: 0.2rem 0.5rem;
  }

  li :global(input) {
    width: 3.2rem;
  }

  h2:not(:first-child) {
    margin-top: 0.6rem;
  }
</style>
