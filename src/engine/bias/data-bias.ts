import { InputError } from '../../core/errors';
import type { FavourableLabel } from '../../core/fairness/data/label-gaps';
import { classesOf } from '../../core/fairness/outcomes';
import type { Cohort } from '../../core/proxy/sample';
import { requireColumn } from '../../core/table/table';
import { tidyLevels } from '../../core/table/tidy';
import type { Audit } from '../../protocol/audit';
import type { DataBiasResult } from '../../protocol/bias';
import { openData, type Data } from '../open/data';
import { openLabel, truthOf, type Label } from '../open/label';
import { populationOf } from '../open/population';
import { keptRows } from '../open/sample';
import { candidateFeatures } from '../open/stand-in';
import type { Handler, Request } from '../request';
import { remembered } from '../open/keys';
import { cohortOf } from './cohort';

/** A label of numbers with more values than this is a quantity. */
const MOST_NUMBERED_CLASSES = 10;

/** Undefined for several classes, of which none is named as positive. */
function favourableLabel(audit: Audit, label: Label): (FavourableLabel & { positive?: string }) | undefined {
  const { column } = label;
  if (audit.positive === undefined) {
    if (column.kind === 'numeric' && !tidyLevels(column, MOST_NUMBERED_CLASSES))
      return {
        values: audit.adverse ? column.values.map((value) => -value) : column.values,
        isBinary: false,
      };
    if (classesOf(column, 'The label').labels.length > 2) return undefined;
  }
  const { positive, outcomes } = truthOf(audit, label);
  const values = Float64Array.from(outcomes, (outcome) =>
    outcome < 0 ? NaN : audit.adverse ? 1 - outcome : outcome,
  );
  return { values, isBinary: true, positive };
}

const populationSharesOf = (audit: Audit, { table }: Data, { attributes }: Cohort) =>
  new Map(
    Object.entries(audit.populationShares ?? {}).map(([given, shares]) => {
      const { name } = requireColumn(table, given, 'an attribute with population shares');
      if (attributes.some(({ columns }) => columns[0] === name)) return [name, shares];
      throw new InputError(`"${name}" has population shares, but is not a protected column (--protected).`);
    }),
  );

async function examine(audit: Audit, request: Request): Promise<DataBiasResult> {
  const data = await openData(audit, request);
  const population = populationOf(data.table, keptRows(data), audit);
  const cohort = cohortOf(audit, data, population, candidateFeatures(audit, data));
  const label = openLabel(audit, data, population);
  const favourable = label && favourableLabel(audit, label);
  const { findDataBias } = await import('../../core/fairness/data/data-bias');
  const attributes = await findDataBias(
    {
      ...cohort,
      label: favourable,
      alsoMeasured: label ? [label.column] : [],
      populationShares: populationSharesOf(audit, data, cohort),
    },
    request.stage('Looking for bias in the data'),
  );
  const unused = label
    ? `"${label.name}" has several classes, so labels were not compared. Name the one to compare with the rest (--positive).`
    : 'Without a label (--label), only representation and measurement were checked.';
  return {
    attributes,
    label: favourable && { name: label.name, positive: favourable.positive, adverse: audit.adverse ?? false },
    notes: [...data.notes, ...(favourable ? [] : [unused])],
  };
}

export const dataBias: Handler<'dataBias'> = ({ audit }, request) =>
  remembered('data bias', audit, null, request, () => examine(audit, request));
