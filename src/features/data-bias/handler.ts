import { InputError } from '../../core/errors';
import type { FavourableLabel } from '../../core/data-bias/label-gaps';
import type { Cohort } from '../../core/fairness/sample';
import { requireColumn } from '../../core/table/table';
import { tidyLevels } from '../../core/table/tidy';
import type { OpenAudit } from '../../engine/open/audit';
import type { Data } from '../../engine/open/data';
import type { Label } from '../../engine/open/label';
import { truthOf } from '../../engine/open/outputs';
import { candidateFeatures } from '../../engine/open/preview-inputs';
import type { Handler } from '../../engine/request';
import { cohortOf } from '../../engine/open/cohort';
import type { DataBiasResult } from './contract';
import { setBy } from '../../core/settings';

/** A label of numbers with more values than this is a quantity. */
const MOST_NUMBERED_CLASSES = 10;

/** Undefined for several classes, of which none is named as positive. */
async function favourableLabel(
  audit: OpenAudit,
  label: Label,
): Promise<(FavourableLabel & { positive?: string }) | undefined> {
  const { column } = label;
  const [{ name: positive, isOfLabel }, { adverse }] = [await audit.positive(), await audit.direction()];
  if (!isOfLabel || positive === undefined) {
    const isQuantity = column.kind === 'numeric' && !tidyLevels(column, MOST_NUMBERED_CLASSES);
    return isQuantity
      ? { values: adverse ? column.values.map((value) => -value) : column.values, isBinary: false }
      : undefined;
  }
  const values = Float64Array.from((await truthOf(audit, label))!, (outcome) =>
    outcome < 0 ? NaN : adverse ? 1 - outcome : outcome,
  );
  return { values, isBinary: true, positive };
}

const populationSharesOf = (audit: OpenAudit, { table }: Data, { attributes }: Cohort) =>
  new Map(
    Object.entries(audit.settings.populationShares ?? {}).map(([given, shares]) => {
      const { name } = requireColumn(table, given, 'an attribute with population shares');
      if (attributes.some(({ columns }) => columns[0] === name)) return [name, shares];
      throw new InputError(
        `"${name}" has population shares, but is not a protected column${setBy('protected')}.`,
      );
    }),
  );

async function examine(audit: OpenAudit): Promise<DataBiasResult> {
  const data = await audit.data();
  const population = await audit.kept();
  const cohort = cohortOf(audit, data, population, candidateFeatures(audit, data));
  const label = await audit.label();
  const favourable = label && (await favourableLabel(audit, label));
  const { findDataBias } = await import('../../core/data-bias/data-bias');
  const attributes = await findDataBias(
    {
      ...cohort,
      label: favourable,
      alsoMeasured: label ? [label.column] : [],
      populationShares: populationSharesOf(audit, data, cohort),
    },
    audit.request.stage('Looking for bias in the data'),
  );
  const unused = label
    ? `"${label.name}" has several classes, so labels were not compared. Name the one to compare with the rest${setBy('positive')}.`
    : `Without a label${setBy('label')}, only representation and measurement were checked.`;
  return {
    attributes,
    label: favourable && {
      name: label.name,
      positive: favourable.positive,
      adverse: (await audit.direction()).adverse,
    },
    notes: [...data.notes, ...(favourable ? [] : [unused])],
  };
}

export const dataBias: Handler<'dataBias'> = ({ audit }) =>
  audit.remember('data bias', ['populationShares'], null, examine);
