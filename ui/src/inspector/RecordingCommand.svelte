<!-- The command that records the next session whole, ready to copy. -->
<script lang="ts">
  import { askProgram, isDesktop } from '../backend';
  import { CopyButton } from '../controls';

  interface Props {
    agent: string;
    /** The program's path may hold the user's name. */
    isMasked: boolean;
  }

  const NAME = 'ctxview';

  const { agent, isMasked }: Props = $props();
  let program = $state(NAME);
  if (isDesktop) void askProgram('recording_program', {}).then((found) => (program = found));
</script>

<div class="command">
  <code data-test="recording-command">
    {isMasked ? NAME : program} <span>record -- {agent}</span>
  </code>
  <CopyButton
    what="the command"
    class="button primary"
    content={() => `${program} record -- ${agent}`}
  />
</div>
<p>
  It records every request whole, on your computer.
  {isDesktop ? 'The recording opens here by itself.' : 'The ctxview app opens the recording.'}
</p>

<style>
  .command {
    display: flex;
    gap: 0.6rem;
    align-items: center;
    justify-content: space-between;
    margin: 0.4rem 0;
  }

  code {
    min-width: 0;
    overflow-wrap: anywhere;
    user-select: all;
  }

  span {
    white-space: nowrap;
  }
</style>
