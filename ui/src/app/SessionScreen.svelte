<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';

  import { isPage } from '../backend';
  import { GoToCall, Links, setLinks } from '../links';
  import Caption from '../presenter/Caption.svelte';
  import type { Query } from '../query.svelte';
  import { setQueryScope, type Viewer } from '../session';
  import TextFrame from '../text/TextFrame.svelte';
  import Timeline from '../timeline/Timeline.svelte';
  import type { AppState } from './app-state.svelte';
  import Header from './Header.svelte';
  import { PANELS, VIEWS } from './registry';

  interface Props {
    app: AppState;
    viewer: Viewer;
    /** Whether the screen becomes a picture, in which nothing can be pressed. */
    isSlide?: boolean;
    hasCaption?: boolean;
  }

  const { app, viewer, isSlide = false, hasCaption = true }: Props = $props();
  // svelte-ignore state_referenced_locally
  const { session, viewState, playhead, selection, camera, eviction, lesson } = viewer;
  const queries = new SvelteSet<Query<unknown, unknown>>();
  setQueryScope({ session, queries });
  setLinks(
    new Links(
      { session, viewState, playhead, selection },
      () => app.remember(),
      (reference) => app.openRelative(reference),
    ),
  );

  const presenting = $derived(app.presenter.on);
  const View = $derived(VIEWS[session.isText ? 'sequence' : viewState.view].component);
  const isWaiting = $derived([...queries].some(({ isCurrent }) => !isCurrent));
  const failure = $derived(
    session.latest.trouble || [...queries].find(({ error }) => error)?.error,
  );

  const ongo = (): void => void (app.sheet = 'call');

  $effect(() => viewer.countVisibleCallFirst());
</script>

{#snippet view()}
  <View
    {session}
    {viewState}
    {playhead}
    {selection}
    {eviction}
    {camera}
    panels={PANELS}
    sessions={session.privacy === 'full' ? (app.library.listing?.sessions ?? []) : []}
    {ongo}
  />
{/snippet}

<div
  class={['screen column', { presenting }]}
  data-view={viewState.view}
  data-moving={playhead.moving || camera.isMoving}
  data-busy={isWaiting || viewer.isSwitching || session.isCounting}
  data-privacy={session.privacy}
>
  {#if !presenting && !app.isHeld}<Header {app} {session} {viewState} {playhead} />{/if}
  <main class="column fills">
    {#if presenting}<h1 class="unseen">{session.title ?? 'Untitled session'}</h1>{/if}
    {#if failure}<p class="trouble modest" role="alert">{failure}</p>{/if}
    {#if session.isText && !isPage}
      <TextFrame {session} {camera} text={app.text}>{@render view()}</TextFrame>
    {:else}
      {@render view()}
    {/if}
  </main>
  {#if hasCaption && (presenting || lesson.slide)}
    <Caption
      {session}
      {viewState}
      {playhead}
      {lesson}
      {presenting}
      {isSlide}
      onadvance={(direction) => app.advance(direction)}
      onstop={() => app.presenter.stop()}
    />
  {/if}
  {#if !presenting && !app.isHeld && !session.isText && viewState.view !== 'profile'}
    <Timeline
      {session}
      {playhead}
      {ongo}
      eviction={viewState.view === 'eviction' ? eviction : null}
    />
  {/if}
</div>
{#if app.sheet === 'call'}
  <GoToCall calls={session.calls.length} onclose={() => (app.sheet = null)} />
{/if}

<style>
  /* With large text the page scrolls, so that the picture keeps the room that it needs. */
  .screen {
    height: 100%;
    min-height: 38rem;
  }

  .trouble {
    padding: 0.35rem var(--margin);
    background: var(--warning);
    color: var(--alert);
    font-weight: 600;
  }

  @container screen (width < 50rem) {
    .screen {
      min-height: 58rem;
    }
  }

  .screen.presenting {
    min-height: 30rem;
  }
</style>
