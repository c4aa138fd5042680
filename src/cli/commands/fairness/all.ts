import { chooseCommand } from './choose';
import { impactCommand } from './impact';
import { performanceCommand } from './performance';
import { tradeoffCommand } from './tradeoff';

export const fairnessCommands = [chooseCommand, tradeoffCommand, performanceCommand, impactCommand];
