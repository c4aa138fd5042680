import { flipTest, type FlipTest } from '../../../core/individuals/flip';
import { sampleOf, type Cohort } from '../../../core/fairness/sample';
import { countTo } from '../../../core/stats/indices';
import type { Column } from '../../../core/table/table';
import { editableOf } from '../../explain/handler/raw-columns';
import type { OpenAudit } from '../../../engine/open/audit';
import { judgeOf } from '../../../engine/open/judge';
import type { Decided } from '../../../engine/open/outputs';
import type { Request } from '../../../engine/request';

const MOST_ROWS = 50_000;

/** A flip test for each attribute that the model reads; null without a model. */
export async function flipTests(audit: OpenAudit, decided: Decided, cohort: Cohort, request: Request) {
  const { opened, population, context } = decided;
  if (!opened) return { tests: null, notes: [] };
  const { table, inputsOf } = editableOf(audit, decided.data, opened);
  const features = population.takeAll(table).columns;
  const read = cohort.attributes.filter(({ columns }) => features.some(({ name }) => name === columns[0]));
  const tests: FlipTest[] = [];
  for (const attribute of read) {
    const sample = sampleOf(
      { ...cohort, features, attributes: [attribute] },
      countTo(population.rowCount),
      MOST_ROWS,
    );
    const favoured = async (columns: readonly Column[]) => {
      const { decided: outcomes } = await judgeOf(audit)(
        inputsOf({ rowCount: sample.rows.length, columns }),
        (at) => population.rows?.[sample.rows[at]] ?? sample.rows[at],
        request.stage(`Flipping ${attribute.columns[0]}`),
      );
      return context.adverse ? outcomes.map((outcome) => 1 - outcome) : outcomes;
    };
    tests.push(await flipTest(sample, favoured));
  }
  const isSampled = tests.length > 0 && population.rowCount > MOST_ROWS;
  return { tests, notes: isSampled ? [`The flip test used a sample of about ${MOST_ROWS} rows.`] : [] };
}
