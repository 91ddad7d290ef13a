import { expect, test } from 'vitest';

import { projectsOf } from './projects';

const entry = (ref, project, parent = null) => ({
  ref,
  project,
  parent,
  title: ref,
  format: 'workshop',
});
const outline = (projects) =>
  projects.map(({ name, sessions }) => [
    name,
    ...sessions.map(({ session, depth }) => `${depth} ${session.ref}`),
  ]);

test('projects come newest first, with sub-agents under their parent', () => {
  const sessions = [
    entry('helper', '/elsewhere', 'old'),
    entry('new', 'C:\\pond'),
    entry('old', '/lab/'),
  ];
  expect(outline(projectsOf(sessions, ''))).toEqual([
    ['pond', '0 new'],
    ['lab', '0 old', '1 helper'],
  ]);
  expect(outline(projectsOf(sessions, 'HELP'))).toEqual([['lab', '0 old', '1 helper']]);
});

test('sessions that name each other as parents are still listed', () => {
  const sessions = [entry('a', '/lab', 'b'), entry('b', '/lab', 'a')];
  expect(outline(projectsOf(sessions, ''))).toEqual([['lab', '0 a', '1 b']]);
});

const projectPaths = (...folders) =>
  projectsOf(
    folders.map((folder) => entry(`in ${folder}`, folder)),
    '',
  ).map(({ path }) => path);

test.each([
  ['C:\\Users\\me\\pond', 'c:\\Users\\me\\pond', 'C:/users/me/Pond/', '\\\\?\\C:\\Users\\me\\pond'],
  ['\\\\files\\class\\pond', '//Files/class/pond', '\\\\?\\UNC\\files\\class\\pond'],
  ['\\\\wsl$\\Ubuntu\\srv\\pond', '\\\\wsl.localhost\\ubuntu\\srv\\pond'],
  ['/srv/pond', '/srv/pond/'],
])('every spelling of %s is one project, named as its newest session does', (...spellings) => {
  expect(projectPaths(...spellings)).toEqual([spellings[0]]);
});

test.each([
  ['C:\\pond', 'D:\\pond'],
  ['/srv/pond', '/srv/Pond'],
  ['\\\\wsl$\\Ubuntu\\srv\\pond', '\\\\wsl$\\Ubuntu\\srv\\Pond'],
])('%s and %s are two projects', (...folders) => {
  expect(projectPaths(...folders)).toEqual(folders);
});
