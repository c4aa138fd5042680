import { inspectCommand } from './inspect';
import { mistakesCommand } from './mistakes';

export const mediaCommands = [inspectCommand, mistakesCommand];
