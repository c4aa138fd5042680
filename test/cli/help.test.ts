import { expect, test } from 'vitest';
import { evenhand } from '../support/cli';

test('the help puts every command under a heading, those to start with first', async () => {
  const { stdout } = await evenhand(['--help']);
  expect(stdout).toMatch(/Start here:\n +audit /);
  expect(stdout).not.toContain('Commands:');
});

test('the criteria are listed for a wrong name, and not in the help', async () => {
  expect((await evenhand(['check', '--help'])).stdout).not.toContain('treatment-equality');
  const { status, stderr } = await evenhand(['check', '--criterion', 'fair']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('treatment-equality')]);
});

test.each(['surrogate', 'audit'])('%s says once what was guessed', async (command) => {
  const { stderr } = await evenhand([
    command,
    '--data',
    'examples/hiring/applicants.csv',
    '--model',
    'examples/hiring/model.json',
  ]);
  expect(stderr.match(/Guessed, not yet confirmed/g)).toHaveLength(1);
});
