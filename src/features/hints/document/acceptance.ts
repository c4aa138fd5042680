import type { AuditSpec } from '../../../config/spec';
import { criterionName } from '../../fairness/document/sentences';

export type Acceptance = NonNullable<AuditSpec['accepted']>[number];
export type Acceptable = Omit<Acceptance, 'reason'>;

/** The written reason, where a finding is accepted. An acceptance that names no criterion holds for all. */
export const reasonAccepted = (
  accepted: readonly Acceptance[] | undefined,
  { rule, subject, criterion }: Acceptable,
): string | undefined =>
  accepted?.find(
    (each) => each.rule === rule && each.subject === subject && (each.criterion ?? criterion) === criterion,
  )?.reason;

/** "fairness-gap for gender (four-fifths)" */
export const acceptedName = ({ rule, subject, criterion }: Acceptable): string =>
  `${rule} for ${subject}${criterion ? ` (${criterionName(criterion)})` : ''}`;
