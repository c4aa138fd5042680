import { checkCommand } from './check';
import { compareCommand } from './compare';
import { driftCommand } from './drift';
import { historyCommand } from './history';
import { feedbackCommand, periodsCommand } from './timelines';

export const historyCommands = [
  compareCommand,
  historyCommand,
  driftCommand,
  periodsCommand,
  feedbackCommand,
  checkCommand,
];
