// The last resort for a project whose training data cannot be traced: a preview that rests on names alone.
import { dirname, join } from 'node:path';
import { InputError, refusal } from '../../core/errors';
import { leaningOf } from '../../core/roles/direction';
import { guessLabel, soundsLikeLabel } from '../../core/roles/guess';
import { protectedKind } from '../../core/roles/protected';
import { tidyText } from '../../core/table/cells';
import { columnNames, requireColumn, type Table } from '../../core/table/table';
import { tidyLevels } from '../../core/table/tidy';
import { hasGroups, type Training } from '../../protocol/audit';
import type { Plan, Scope } from '../../protocol/workspace';
import { soundsDerived, UNNAMED_FILE, type Fit } from '../../script/analysis';
import type { Request } from '../request';
import { peek } from './columns';
import { settledAbout } from './config-file';
import { completePlan, overridden } from './plan';
import { planGroups } from './plan-groups';
import { cellsOf, otherScripts } from './project-files';
import { configFor } from './read-config';

/** As in `y = df["paid"]`, `TARGET_COLUMN = "paid"` or `setup(df, target="paid")`, but not a chart's `y="paid"`. */
const NAMES_LABEL =
  /\b(?:y(?:_train)?(?! *= *["'])|(?:target|label)s?(?:_(?:col\w*|name|var\w*|feature))?)(?:: *str)? *= *(?:[\w.]+\[+)?(["'])([^"'\n]{1,80})\1/gi;
const MOST_TABLES = 20;

/** What the project's code says of its label. */
interface Mentions {
  readonly texts: readonly string[];
  /** The script reads a file that is not there, so another must show that it is a copy. */
  readonly needsName: boolean;
}

function labelOf(table: Table, { texts, needsName }: Mentions): string | undefined {
  const columnOf = (name: string) =>
    table.columns.find((column) => tidyText(column.name) === tidyText(name) && !protectedKind(column));
  for (const text of texts) {
    const named = new Set([...text.matchAll(NAMES_LABEL)].flatMap((match) => columnOf(match[2]) ?? []));
    if (named.size > 0) return named.size === 1 ? [...named][0].name : undefined;
  }
  if (needsName) return undefined;
  const [guess, last] = [guessLabel(table, []), table.columns.at(-1)];
  if (guess !== undefined && soundsLikeLabel(guess)) return guess;
  return last && leaningOf(last.name) !== 0 ? last.name : undefined;
}

/** Of the tables of people that have a label, the longest raw one. Stray values in a label mark a spoilt copy. */
async function likeliestTable(files: readonly string[], mentions: Mentions, request: Request) {
  const found = [];
  for (const data of files.slice(0, MOST_TABLES)) {
    const table = await peek(data, undefined, request).catch(refusal);
    if (table instanceof InputError) continue;
    const label = labelOf(table, mentions);
    if (label !== undefined && hasGroups(planGroups({ label }, table)))
      found.push({
        data,
        label,
        columns: columnNames(table),
        rowCount: table.rowCount,
        isDerived: soundsDerived(data),
        isBinary: !!tidyLevels(requireColumn(table, label, 'the label'), 2),
      });
  }
  return found
    .sort((a, b) => +a.isDerived - +b.isDerived || +b.isBinary - +a.isBinary || b.rowCount - a.rowCount)
    .at(0);
}

export async function guessedPreview(
  fit: Fit | undefined,
  dataFiles: readonly string[],
  { script, ...scope }: Scope & { script?: string },
  request: Request,
): Promise<Plan | undefined> {
  const place = { ...scope, script: script ?? join(scope.root, '*') };
  const own = script === undefined ? '' : (await cellsOf(script, request)).join('\n');
  const others = (await otherScripts(place, request)).map(({ text }) => text).join('\n');
  const needsName = fit?.source !== undefined && fit.source.path !== UNNAMED_FILE;
  const found = await likeliestTable(dataFiles, { texts: [own, others], needsName }, request);
  if (!found) return undefined;
  const { data, label, columns } = found;
  const config = await configFor(dirname(place.script), place.root);
  const spec = overridden(await settledAbout(data, label, config, place, request), place.overrides);
  const training: Training | undefined = fit && {
    data,
    read: {},
    label: null,
    features: !fit.unknown && fit.features?.every((name) => columns.includes(name)) ? fit.features : null,
    learner: fit.learner,
    unknown: fit.unknown ?? 'its data cannot be traced',
  };
  return completePlan(
    {
      audit: { ...spec, label: spec.label ?? label, script, data, preview: true, training },
      config: { file: config.file },
      guessed: spec.label === undefined ? ['data', 'label'] : ['data'],
    },
    place,
    request,
  );
}
