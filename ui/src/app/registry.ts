// Every view and panel, in the order of the pickers. Leaving one out fails the type check.
import type { SessionEntry, StepView } from '../backend';
import BytesView from '../bytes/BytesView.svelte';
import CompareView from '../compare/CompareView.svelte';
import EvictionView from '../eviction/EvictionView.svelte';
import Categories from '../panels/Categories.svelte';
import Files from '../panels/Files.svelte';
import Find from '../panels/Find.svelte';
import Growth from '../panels/Growth.svelte';
import Log from '../panels/Log.svelte';
import Loop from '../panels/Loop.svelte';
import Outside from '../panels/Outside.svelte';
import Sizes from '../panels/Sizes.svelte';
import Skills from '../panels/Skills.svelte';
import Tools from '../panels/Tools.svelte';
import Versions from '../panels/Versions.svelte';
import ProfileView from '../profile/ProfileView.svelte';
import type { Entry, Panels, SequenceParts } from '../sequence/entries';
import SequenceView from '../sequence/SequenceView.svelte';
import type { Needs } from '../session';

interface ViewProps extends SequenceParts, Needs<'eviction'> {
  panels: Panels;
  /** The other sessions on this machine. */
  sessions: SessionEntry[];
  /** Asks for a call's number. */
  ongo: () => void;
}

export const VIEWS: Record<StepView, Entry<ViewProps> & { key: string }> = {
  sequence: { name: 'Sequence', key: 's', component: SequenceView },
  profile: { name: 'Profile', key: 'o', component: ProfileView },
  eviction: { name: 'Eviction', key: 'e', component: EvictionView },
  compare: { name: 'Compare', key: 'c', component: CompareView, needs: 'explained call' },
  bytes: { name: 'Bytes', key: 'i', component: BytesView, needs: 'explained call' },
};

export const PANELS: Panels = {
  categories: { name: 'Tokens by category', component: Categories },
  loop: { name: 'The loop', component: Loop },
  growth: { name: 'New and sent again', component: Growth },
  find: { name: 'Was it in the window?', component: Find, needs: 'program' },
  files: { name: 'Instruction files', component: Files, needs: 'explained call' },
  outside: { name: 'Outside the model', component: Outside, needs: 'explained call' },
  versions: { name: 'Versions of a file', component: Versions, needs: 'explained call' },
  tools: { name: 'Tools', component: Tools, needs: 'explained call' },
  skills: { name: 'Skills', component: Skills, needs: 'explained call' },
  sizes: { name: 'In other windows', component: Sizes, needs: 'explained call' },
  log: { name: 'The log’s lines', component: Log, needs: 'explained call' },
};
