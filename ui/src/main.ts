import { mount } from 'svelte';

import App from './App.svelte';
import { desktop } from './backend';
import { blockNavigation } from './navigation-guard';
import NotesWindow from './presenter/NotesWindow.svelte';
import './theme.css';

// An exported page runs in its reader's own browser, whose keys and menu are theirs.
if (desktop) blockNavigation();

mount(location.hash === '#notes' ? NotesWindow : App, { target: document.body });
