import { mount, type Component } from 'svelte';

import App from './app/App.svelte';
import { blockNavigation } from './app/navigation-guard';
import NotesWindow from './app/NotesWindow.svelte';
import StagePage from './app/StagePage.svelte';
import { isDesktop } from './backend';
import { STAGE_ADDRESS } from './slides';
import './theme.css';

// An exported page runs in its reader's own browser, whose keys and menu are theirs.
if (isDesktop) blockNavigation();

function page(): Component {
  if (import.meta.env.MODE === 'page') return App;
  if (frameElement && location.search === STAGE_ADDRESS) return StagePage;
  return location.hash === '#notes' ? NotesWindow : App;
}

mount(page(), { target: document.body });
