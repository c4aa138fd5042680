import { causalCommand } from './causal';

export const causalCommands = [causalCommand];
