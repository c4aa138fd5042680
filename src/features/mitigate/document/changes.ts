import type { Change } from '../../../core/mitigate/methods';
import { positiveOutcome } from '../../../present/context';
import { figure, listed } from '../../../present/format';
import type { AuditContext } from '../../../protocol/audit';

export function changeText(change: Change): string {
  switch (change.kind) {
    case 'drop':
      return `drop ${listed(change.columns)}`;
    case 'coarsen':
      return `round ${change.column} down to steps of ${figure(change.step)}`;
    case 'settings':
      return `set ${listed(Object.entries(change.values).map(([name, value]) => `${name}=${value}`))}`;
    case 'costs': {
      const { gains } = change.models[0];
      const relabels = gains.some((gain, cell) => gain > 0 !== (cell % 2 === 1));
      const sizes = gains.map(Math.abs);
      const [least, most] = [Math.min(...sizes), Math.max(...sizes)].map((size) => size.toFixed(2));
      return `${relabels ? 'relabel and ' : ''}weight training rows by group and label (${least}–${most})`;
    }
    case 'decorrelate':
      return "move each group's means to the overall ones";
    default:
      return change.kind;
  }
}

export const changesText = (changes: readonly Change[]): string =>
  changes.map(changeText).join('; ') || 'no change';

export const cutoffSentence = (context: AuditContext, cutoff: number): string =>
  `To select as many people as today, give ${positiveOutcome(context)} from a score of ${figure(cutoff)}.`;
