import { inspectCommand } from './inspect';

export const mediaCommands = [inspectCommand];
