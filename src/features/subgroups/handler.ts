import { InputError } from '../../core/errors';
import { findSlices } from '../../core/subgroups/slices';
import { requireColumn } from '../../core/table/table';
import type { Handler } from '../../engine/request';
import { featuresOf } from '../../engine/open/cohort';
import { setBy } from '../../core/settings';

export const subgroups: Handler<'subgroups'> = ({ audit, measures: asked }, request) =>
  audit.remember('subgroups', [], asked, async (audit) => {
    const decided = await audit.decisions();
    const { data, population, truth, context } = decided;
    const measures = [
      ...new Set(asked ?? (truth ? (['error', 'selection'] as const) : (['selection'] as const))),
    ];
    if (!truth && measures.some((measure) => measure !== 'selection'))
      throw new InputError(`Only a label can say which decisions are errors${setBy('label')}.`);
    const attributes = (audit.settings.protected ?? []).map((name) =>
      requireColumn(data.table, name, 'a protected attribute'),
    );
    const byName = new Map(
      [...attributes, ...featuresOf(audit, decided).columns].map((column) => [column.name, column]),
    );
    if (byName.size === 0) throw new InputError('No column is left to describe a subgroup by.');
    const columns = [...byName.values()].map((column) => population.take(column));
    const input = { ...decided, columns, measures, adverse: context.adverse, seed: audit.seed };
    return { searches: await findSlices(input, request.stage('Searching subgroups')), context };
  });
