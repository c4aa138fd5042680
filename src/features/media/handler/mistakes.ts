import { InputError } from '../../../core/errors';
import { isJudged } from '../../../core/fairness/confusion';
import { rankByErrors } from '../../../core/fairness/mistakes';
import { sameClass } from '../../../core/fairness/outcomes';
import { cellAt, requireColumn, type Column } from '../../../core/table/table';
import { tidyLevels } from '../../../core/table/tidy';
import type { Decided, Predicted } from '../../../engine/open/outputs';
import { attributesOf } from '../../../engine/open/population';
import type { Handler } from '../../../engine/request';
import { setBy } from '../../../core/settings';

const GROUPS_LISTED = 12;
const MISTAKES_LISTED = 8;

type Judged = Decided | (Predicted & { kind: 'classes' });

/** 1 for a mistake, and NaN for a row without a label. */
function wrongRows(outputs: Judged): Float64Array {
  const rows = new Float64Array(outputs.population.rowCount);
  if (!outputs.kind && outputs.truth) {
    const { decided, truth } = outputs;
    return rows.map((_, at) => (isJudged(outputs, at) ? Number(decided[at] !== truth[at]) : NaN));
  }
  if (outputs.kind === 'classes' && outputs.actual) {
    const { predicted, actual } = outputs;
    return rows.map((_, at) => (actual[at] < 0 ? NaN : Number(predicted[at] !== actual[at])));
  }
  throw new InputError(`Only a label can say which answers are mistakes${setBy('label')}.`);
}

function answerAt(outputs: Judged, at: number, label: Column): string {
  if (outputs.kind) return outputs.classes[outputs.predicted[at]];
  const positive = outputs.positive!;
  if (outputs.decided[at] === 1) return positive;
  return tidyLevels(label, 2)?.labels.find((name) => !sameClass(name, positive)) ?? `not ${positive}`;
}

export const mistakes: Handler<'mistakes'> = async (params) => {
  const { audit, group = 0, offset = 0, limit = MISTAKES_LISTED } = params;
  if (!audit.settings.medium)
    throw new InputError('This is for image and text models. For a model of columns, search for subgroups.');
  const outputs = await audit.outputs();
  if (outputs.kind === 'quantity')
    throw new InputError('Only a classifier makes mistakes that can be counted.');
  const { data, population, opened, context } = outputs;
  const ranking = rankByErrors(wrongRows(outputs), attributesOf(data.table, population, audit), population);
  const groups = ranking.groups.slice(0, GROUPS_LISTED);
  if (group > 0 && !groups[group])
    throw new InputError(`Only ${groups.length} groups with mistakes are listed.`);

  const rows = groups[group]?.mistakes() ?? [];
  if (!outputs.kind) {
    const sureness = (at: number) => Math.abs(outputs.scores![at] - (outputs.threshold ?? 0.5));
    rows.sort((a, b) => sureness(b) - sureness(a));
  }
  const label = requireColumn(data.table, audit.settings.label!, 'the label');
  const listed = rows.slice(offset, offset + limit).map((at) => {
    const row = population.rows?.[at] ?? at;
    return {
      row,
      input: String(cellAt(opened!.rows.columns[0], row)),
      label: String(cellAt(label, row)).trim(),
      answer: answerAt(outputs, at, label),
    };
  });
  return {
    medium: audit.settings.medium,
    overall: ranking.overall,
    groups: groups.map(({ columns, values, people, rate }) => ({ columns, values, people, rate })),
    group,
    count: rows.length,
    mistakes: listed,
    context,
  };
};
