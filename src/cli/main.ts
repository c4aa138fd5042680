import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { InputError } from '../core/errors';
import { clearProgress, printProblem } from './command';
import { auditCommand } from '../features/fairness/command/audit';
import { reportCommand } from '../features/report/command';
import { scanCommand } from '../features/hints/command';
import { exportCommand } from '../features/audiences/command';
import { causalCommand } from '../features/causal/command';
import { checkCommand } from '../features/check/command/check';
import { biasCommand } from '../features/data-bias/command';
import { effectsCommand } from '../features/effects/command/effects';
import { importanceCommand } from '../features/effects/command/importance';
import { decomposeCommand, surrogateCommand } from '../features/effects/command/whole-model';
import {
  pathCommand,
  counterfactualsCommand,
  whatIfCommand,
  trustCommand,
} from '../features/explain/command/one-row';
import { explainCommand, predictCommand } from '../features/explain/command/explain';
import { chooseCommand } from '../features/fairness/command/choose';
import { impactCommand, performanceCommand, tradeoffCommand } from '../features/fairness/command/in-depth';
import { compareCommand } from '../features/history/command/compare';
import {
  driftCommand,
  historyCommand,
  periodsCommand,
  feedbackCommand,
} from '../features/history/command/over-time';
import { individualsCommand } from '../features/individuals/command';
import { inspectCommand } from '../features/media/command/inspect';
import { mistakesCommand } from '../features/media/command/mistakes';
import { mitigateCommand } from '../features/mitigate/command';
import { proxiesCommand } from '../features/proxies/command';
import { runCommand } from '../features/run/command';
import { subgroupsCommand } from '../features/subgroups/command';
import { swapCommand, probeCommand, wordListsCommand } from '../features/text/command/bias';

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
  .enablePositionalOptions()
  .exitOverride();
const GROUPS = {
  'Start here:': [auditCommand, runCommand, scanCommand, mitigateCommand, reportCommand],
  'Fairness in depth:': [chooseCommand, tradeoffCommand, performanceCommand, impactCommand],
  'Where a gap comes from:': [
    proxiesCommand,
    biasCommand,
    subgroupsCommand,
    individualsCommand,
    causalCommand,
  ],
  'Explaining predictions:': [
    explainCommand,
    pathCommand,
    counterfactualsCommand,
    whatIfCommand,
    trustCommand,
    exportCommand,
    predictCommand,
  ],
  'Explaining the whole model:': [importanceCommand, effectsCommand, decomposeCommand, surrogateCommand],
  'Images and text:': [inspectCommand, mistakesCommand, swapCommand, probeCommand, wordListsCommand],
  'Over time and in CI:': [
    compareCommand,
    historyCommand,
    driftCommand,
    periodsCommand,
    feedbackCommand,
    checkCommand,
  ],
};
for (const [heading, commands] of Object.entries(GROUPS))
  for (const command of commands)
    program.addCommand(command.copyInheritedSettings(program).helpGroup(heading));
program.parseAsync().catch(report);
