import { explainCommand } from './explain';
import { predictCommand } from './predict';

export const explainCommands = [explainCommand, predictCommand];
