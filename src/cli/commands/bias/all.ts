import { proxiesCommand } from './proxies';

export const biasCommands = [proxiesCommand];
