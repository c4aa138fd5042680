import { explainCommand } from './explain';
import { exportCommand } from './export';
import { counterfactualsCommand, pathCommand, trustCommand, whatIfCommand } from './one-row';
import { predictCommand } from './predict';

export const explainCommands = [
  explainCommand,
  pathCommand,
  counterfactualsCommand,
  whatIfCommand,
  trustCommand,
  exportCommand,
  predictCommand,
];
