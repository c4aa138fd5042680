import { auditCommand } from './audit';

export const fairnessCommands = [auditCommand];
