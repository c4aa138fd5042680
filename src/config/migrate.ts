import type { AuditSpec } from './spec';

/**
 * What an audit of format 1 meant by leaving a key out, where format 2 would work it out or guess: that a positive
 * decision helps, and that there is no label unless a script gives one.
 */
export const impliedByVersion1 = ({ adverse, label, script, data }: AuditSpec): AuditSpec =>
  (data ?? script) === undefined
    ? {}
    : {
        ...(adverse === undefined && { adverse: false }),
        ...((label ?? script) === undefined && { label: false }),
      };
