<!-- What was sent most. The row that holds the selected block is open, and lists its blocks. -->
<script lang="ts">
  import { ask, type BlockId, type Grouped, type Grouping, type GroupRow } from '../backend';
  import { display, Meter, Swatch } from '../draw';
  import { count, integer, share, withShortPath } from '../format';
  import { firstCallWith } from '../layout';
  import { getLinks, Linked } from '../links';
  import { sessionQuery, TABLES, type Needs } from '../session';
  import { paintOfRow, PRESENTED_ROWS } from './rows';

  const USES: Partial<Record<Grouping, string>> = { file: 'Reads', tool: 'Uses', server: 'Uses' };
  const NONE: Partial<Record<Grouping, string>> = {
    file: 'No block of this log is known to hold a file.',
    tool: 'This log names no tool.',
    server: 'No tool of this log is named as an MCP server’s.',
  };
  const FEW_GROUPS = 25;
  const FEW_BLOCKS = 8;

  interface Props extends Needs<'session' | 'viewState' | 'selection'> {
    by: Grouping;
    litBlocks: readonly BlockId[];
  }

  let { session, viewState, selection, by, litBlocks = $bindable() }: Props = $props();
  const links = getLinks();
  let grouped = $state.raw<Grouped | null>(null);
  let pointed = $state.raw<readonly BlockId[] | null>(null);
  let width = $state(0);
  let listsAllGroups = $state(false);
  let listedBlocks = $state(FEW_BLOCKS);

  sessionQuery(
    () => (session.isCounting ? null : { by, range: viewState.range }),
    (query) => ask('grouped', query),
    { onanswer: (answer) => (grouped = answer) },
  );

  const groups = $derived(grouped?.rows.filter(({ kind }) => kind === 'group') ?? []);
  const open = $derived(groups.find(({ blocks }) => blocks.includes(selection.block ?? -1)));
  const hidden = $derived(
    listsAllGroups ? [] : groups.slice(FEW_GROUPS).filter((row) => row !== open),
  );
  const largest = $derived(Math.max(1, groups[0]?.sent ?? 0));
  const uses = $derived(USES[by]);
  /** How many characters of a path are shown. */
  const room = $derived(Math.round(width / display.rem) - 20);

  $effect(() => {
    // A mouse that was left lying must not change a slide.
    litBlocks = (display.presenting ? null : pointed) ?? open?.blocks ?? [];
    return () => (litBlocks = []);
  });

  function toggle(row: GroupRow): void {
    listedBlocks = FEW_BLOCKS;
    selection.select(row === open ? null : row.blocks[0]);
  }

  function show(block: BlockId): void {
    const near = viewState.range ? viewState.range.last - 1 : undefined;
    if (session.has(block)) links.toBlock(block, near);
  }

  /** A file's or a block's name leads to it. A group of several things opens. */
  function follow(row: GroupRow): void {
    const [block] = row.blocks;
    if (block !== undefined && (by === 'file' || by === 'block')) show(block);
    else toggle(row);
  }
</script>

{#snippet sums(calls: number | null, sent: number, whole: number, hasMeter: boolean)}
  <td class="number optional">{calls === null ? '' : integer(calls)}</td>
  <td class="number">{session.size(sent)}</td>
  <td class="number">
    <span class="share">
      {#if hasMeter}<Meter share={sent / largest} colour="var(--quiet)" />{:else}<span
        ></span>{/if}{share(sent, whole)}
    </span>
  </td>
{/snippet}

{#snippet line(row: GroupRow, whole: number)}
  {const isGroup = $derived(row.kind === 'group')}
  {const paint = $derived(paintOfRow(row))}
  <tr
    class={{ open: row === open, quiet: !isGroup }}
    data-kind={row.kind}
    onpointerenter={() => (pointed = isGroup ? row.blocks : null)}
  >
    <th class="name" scope="row" data-full={[row.name, row.remark].filter(Boolean).join(', ')}>
      <span class="inline">
        {#if !display.presenting}
          {#if isGroup && by !== 'block'}
            <button
              class="opener"
              aria-label="List its blocks"
              aria-expanded={row === open}
              onclick={() => toggle(row)}
            >
              {row === open ? '▾' : '▸'}
            </button>
          {:else}<span class="opener"></span>{/if}
        {/if}
        {#if paint}<Swatch {paint} />{/if}
        {#if isGroup}
          <button class="to clipped excerpt" title={row.name} onclick={() => follow(row)}>
            {by === 'file' || by === 'block' ? withShortPath(row.name, room) : row.name}
          </button>
        {:else}
          <span class="clipped">{row.name}</span>
        {/if}
        {#if row.remark}<span class="remark quiet small clipped" title={row.remark}>
            {row.remark}
          </span>{/if}
      </span>
    </th>
    {#if uses}<td class="number optional">{row.uses === null ? '' : integer(row.uses)}</td>{/if}
    <td class="number">{row.tokens === null ? '' : session.size(row.tokens)}</td>
    {@render sums(row.calls, row.sent, whole, isGroup)}
  </tr>
{/snippet}

{#snippet more(text: string, onclick: () => void)}
  <tr><td class="indented" colspan="6"><button class="link" {onclick}>{text}</button></td></tr>
{/snippet}

{#snippet blocksOf({ blocks, read_again: readAgain }: GroupRow)}
  {#each blocks.slice(0, listedBlocks).filter((id) => session.has(id)) as id (id)}
    {const { label, category, tokens } = $derived(session.block(id))}
    <tr class="block" onpointerenter={() => (pointed = [id])}>
      <td class="name indented">
        <span class="inline">
          <Swatch paint={category} />
          <button class="to clipped excerpt" onclick={() => show(id)}>
            {withShortPath(label, 36)}
          </button>
          {#if readAgain.includes(id)}<span class="remark quiet small clipped">unchanged</span>{/if}
        </span>
      </td>
      {#if uses}<td class="optional"></td>{/if}
      <td class="number">{session.size(tokens)}</td>
      <td class="number quiet" colspan="2">
        <Linked text="from call {firstCallWith(session.calls, id) + 1}" />
      </td>
    </tr>
  {/each}
  {#if blocks.length > listedBlocks}
    {@render more(
      `${count(blocks.length - listedBlocks, 'block')} more`,
      () => (listedBlocks *= 4),
    )}
  {/if}
{/snippet}

{#if grouped}
  {const { sent } = $derived(grouped)}
  {#if groups.length === 0}<p class="quiet">{NONE[by]}</p>{/if}
  {#if grouped.facts}<p class="quiet" data-test="facts-of-table">{grouped.facts}</p>{/if}
  <table bind:clientWidth={width} onpointerleave={() => (pointed = null)}>
    <thead>
      <tr class="heading">
        <th class="name" scope="col">{TABLES[by]}</th>
        {#if uses}<th class="number optional" scope="col">{uses}</th>{/if}
        <th class="number" scope="col" title="Each block once">Tokens</th>
        <th class="number optional" scope="col">In calls</th>
        <th class="number" scope="col" title="Each block’s tokens, times the calls that carried it">
          Sent in all
        </th>
        <th class="number" scope="col">Share</th>
      </tr>
    </thead>
    <tbody>
      {#if display.presenting}
        {#each grouped.rows.slice(0, PRESENTED_ROWS) as row, at (at)}{@render line(
            row,
            sent,
          )}{/each}
      {:else}
        {#each groups.filter((row) => !hidden.includes(row)) as row (row.blocks[0])}
          {@render line(row, sent)}
          {#if row === open && by !== 'block'}{@render blocksOf(row)}{/if}
        {/each}
        {#if hidden.length > 0}
          <tr>
            <td class="indented" data-full="{hidden.length} more">
              <button class="link" onclick={() => (listsAllGroups = true)}>
                {integer(hidden.length)} more
              </button>
            </td>
            {#if uses}<td class="optional"></td>{/if}
            <td></td>
            {@render sums(
              null,
              hidden.reduce((sum, row) => sum + row.sent, 0),
              sent,
              false,
            )}
          </tr>
        {/if}
        {#each grouped.rows.slice(groups.length) as row (row.kind)}{@render line(row, sent)}{/each}
        <tr class="sum">
          <th scope="row">All that was sent</th>
          {#if uses}<td class="optional"></td>{/if}
          <td></td>
          <td class="optional"></td>
          <td class="number">
            {session.size(
              sent,
              session.calls.every((call) => call.reported),
            )}
          </td>
          <td class="number">100%</td>
        </tr>
      {/if}
    </tbody>
  </table>
  {#if grouped.unlogged_note && !display.presenting}<p class="quiet">
      {grouped.unlogged_note}
    </p>{/if}
{/if}

<style>
  p {
    margin-top: 0.3rem;
  }

  tr[data-kind='group']:hover,
  .block:hover {
    background: var(--well);
  }

  tr.open[data-kind] {
    background: var(--chosen);
  }

  .opener {
    flex: none;
    width: 1rem;
    text-align: center;
  }

  .remark {
    flex: 1 1 0;
  }

  table .indented {
    padding-left: 1.9rem;
  }

  table .block .indented {
    padding-left: 3rem;
  }

  .share {
    display: grid;
    justify-content: end;
    grid-template-columns: 6cqw 3.1em;
    align-items: center;
    gap: 0.3rem;
  }

  .sum > * {
    border-top: 1px solid var(--rule);
    font-weight: 700;
  }

  @container profile (width < 36rem) {
    .optional {
      display: none;
    }
  }
</style>
