import { auditCommand } from './audit';
import { chooseCommand } from './choose';
import { impactCommand } from './impact';
import { performanceCommand } from './performance';
import { tradeoffCommand } from './tradeoff';

export const fairnessCommands = [
  auditCommand,
  chooseCommand,
  tradeoffCommand,
  performanceCommand,
  impactCommand,
];
