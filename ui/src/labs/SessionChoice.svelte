<!-- Which session an assignment is done on. -->
<script lang="ts">
  import { askProgram, isDesktop, type SessionEntry } from '../backend';
  import { PathField, Picker } from '../controls';

  const MOST_LISTED = 30;

  interface Props {
    /** That of the student's own session, or null on the assignment's. */
    title: string | null;
    /** The ref of the own session that the student last worked on. */
    earlier?: string;
    sessions: SessionEntry[];
    onsession: (own: string | null) => void;
  }

  const { title, earlier, sessions, onsession }: Props = $props();
  const choices = $derived(
    sessions
      .filter(({ parent, format }) => parent === null && format !== 'lesson')
      .slice(0, MOST_LISTED)
      .map((each) => [each.ref, (each.title ?? each.ref).slice(0, 70)] as const),
  );
</script>

{#if title === null}
  {#if earlier}
    <p>
      <button class="button" data-test="go-on" title={earlier} onclick={() => onsession(earlier)}>
        Go on with your work on your own session
      </button>
    </p>
  {/if}
  <details class="modest" data-test="own-session">
    <summary>Do it on a session of your own</summary>
    <div class="stack">
      {#if choices.length > 0}
        <Picker
          label="Your sessions"
          value=""
          choices={[['', 'Choose one of your sessions'], ...choices]}
          onchoose={(reference: string) => reference && onsession(reference)}
        />
      {:else if isDesktop}
        <p>
          <button class="button" onclick={() => askProgram('find_sessions', {})}>
            Find my sessions
          </button>
        </p>
      {/if}
      <PathField kind="file" label="Or a session’s file" action="Use it" onchoose={onsession} />
    </div>
  </details>
{:else}
  <p class="modest wraps">
    You are on your own session, “{title}”.
    <button class="link" onclick={() => onsession(null)}>Use the assignment’s</button>
  </p>
{/if}

<style>
  .button {
    white-space: normal;
  }

  .stack {
    margin-top: 0.4rem;
  }
</style>
