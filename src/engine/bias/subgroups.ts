import { InputError } from '../../core/errors';
import { findSlices } from '../../core/fairness/slices/slices';
import { requireColumn } from '../../core/table/table';
import { openDecisions } from '../open/decisions';
import type { Handler } from '../request';
import { remembered } from '../open/keys';
import { featuresOf } from './cohort';

export const subgroups: Handler<'subgroups'> = ({ audit, measures: asked }, request) =>
  remembered('subgroups', audit, asked, request, async () => {
    const decided = await openDecisions(audit, request);
    const { data, population, truth, context } = decided;
    const measures = [
      ...new Set(asked ?? (truth ? (['error', 'selection'] as const) : (['selection'] as const))),
    ];
    if (!truth && measures.some((measure) => measure !== 'selection'))
      throw new InputError('Only a label can say which decisions are errors (--label).');
    const attributes = (audit.protected ?? []).map((name) =>
      requireColumn(data.table, name, 'a protected attribute'),
    );
    const byName = new Map(
      [...attributes, ...featuresOf(audit, decided).columns].map((column) => [column.name, column]),
    );
    if (byName.size === 0) throw new InputError('No column is left to describe a subgroup by.');
    const columns = [...byName.values()].map((column) => population.take(column));
    const input = { ...decided, columns, measures, adverse: context.adverse, seed: audit.seed ?? 0 };
    return { searches: await findSlices(input, request.stage('Searching subgroups')), context };
  });
