import { mitigateCommand } from './mitigate';

export const mitigateCommands = [mitigateCommand];
