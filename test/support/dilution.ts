import { auditEveryCriterion, type FairnessAudit } from '../../src/core/fairness/audit';
import { DEFAULT_TOLERANCES } from '../../src/core/fairness/criteria';

/** An audit of people in these groups, selected with these chances, beside unrelated attributes of 4, 5 and 6 groups. */
export function auditAmongUnrelated(
  random: () => number,
  groups: readonly { people: number; chance: number }[],
): Promise<FairnessAudit> {
  const own = groups.flatMap(({ people }, group) => Array<number>(people).fill(group));
  const grouping = (count: number, codes: readonly number[], name: string) => ({
    columns: [name],
    codes: Int32Array.from(codes),
    values: Array.from({ length: count }, (_, group) => [String(group)]),
  });
  const unrelated = [4, 5, 6].map((count) =>
    grouping(
      count,
      own.map(() => Math.floor(count * random())),
      `of${count}`,
    ),
  );
  const decided = Int8Array.from(own, (group) => Number(random() < groups[group].chance));
  const decisions = {
    decided,
    scores: Float64Array.from(decided, (yes) => (yes + random()) / 2),
    truth: Int8Array.from(decided, (yes) => (random() < 0.8 ? yes : 1 - yes)),
  };
  return auditEveryCriterion(decisions, [grouping(groups.length, own, 'own'), ...unrelated], {
    adverse: false,
    tolerances: DEFAULT_TOLERANCES,
  });
}
