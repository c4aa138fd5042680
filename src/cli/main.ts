#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { InputError } from '../core/errors';
import { clearProgress, printProblem } from './command';
import { biasCommands } from './commands/bias/all';
import { effectsCommands } from './commands/effects/all';
import { explainCommands } from './commands/explain/all';
import { fairnessCommands } from './commands/fairness/all';
import { auditCommand } from './commands/fairness/audit';
import { mediaCommands } from './commands/media/all';
import { mitigateCommands } from './commands/mitigate/all';
import { historyCommands } from './commands/history/all';
import { causalCommands } from './commands/causal/all';
import { textCommands } from './commands/text/all';
import { reportCommand } from './commands/report';
import { scanCommand } from './commands/scan';

const UNUSABLE_INPUT = 2;
const OUR_FAULT = 3;

function report(error: unknown): void {
  clearProgress();
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : UNUSABLE_INPUT;
  } else if (error instanceof InputError) {
    printProblem(error.message);
    process.exitCode = UNUSABLE_INPUT;
  } else {
    console.error('evenhand: This is a fault in Evenhand, not in your input.', error);
    process.exitCode = OUR_FAULT;
  }
}

// A reader such as `head` may stop listening; that is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  error.code === 'EPIPE' ? process.exit() : report(error),
);

const program = new Command('evenhand')
  .description('Audits a model for fairness, and explains it.')
  .version(version)
  .usage('<command> [folder or script] [options]')
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .commandsGroup('Help:')
  .helpCommand(true)
  .addHelpText('after', '\nFor the options of one: evenhand <command> --help')
  .exitOverride();
const GROUPS = {
  'Start here:': [auditCommand, scanCommand, ...mitigateCommands, reportCommand],
  'Fairness in depth:': fairnessCommands,
  'Where a gap comes from:': [...biasCommands, ...causalCommands],
  'Explaining predictions:': explainCommands,
  'Explaining the whole model:': effectsCommands,
  'Images and text:': [...mediaCommands, ...textCommands],
  'Over time and in CI:': historyCommands,
};
for (const [heading, commands] of Object.entries(GROUPS))
  for (const command of commands)
    program.addCommand(command.copyInheritedSettings(program).helpGroup(heading));
program.parseAsync().catch(report);
