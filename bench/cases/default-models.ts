// Commands from a cold start on Adult, with models as people train them, and on the widest tables.
import { join } from 'node:path';
import { createExplainer } from '../../src/core/explain/shap/explainer';
import { bindModel } from '../../src/core/model/bind/bind';
import { sliceRows } from '../../src/core/table/table';
import { loadModel } from '../../src/runtime/load-model';
import { loadTable } from '../../src/runtime/load-table';
import { measureCli } from '../cli';
import { DEFAULT_MODELS, defaultProject } from '../default-models';
import { bestTime, runPeer, type Measurement } from '../harness';
import { generatedProject } from '../projects';

const REPORT = 'report --no-alternatives --force --out report.html';
const FULL_REPORT = 'report --force --out report.html';
const COMMANDS = ['audit', 'explain --rows 7', 'explain --summary', 'proxies'];
/** What each may cost on the random forest, in audits. */
const FOREST_TARGETS = { proxies: 4, 'explain --summary': 6, [REPORT]: 20 };
const MOST_MEGABYTES = 500;
const SHAP_BACKGROUND = 100;

const onAdult = (command: string, folder: string) =>
  measureCli([...command.split(' '), '--protected', 'sex,race'], folder);

const titled = (subject: string, command: string, megabytes: number) =>
  `${subject}: \`${command.replace(/ --force.*/, '')}\` (${Math.round(megabytes)} MB)`;

async function loadedRowMs(folder: string): Promise<number> {
  const { table } = await loadTable(join(folder, 'adult.csv'));
  const { model, rows } = bindModel(await loadModel(join(folder, 'model.joblib'), { threads: 1 }), table, {});
  const background = sliceRows(rows, 0, SHAP_BACKGROUND);
  const explainer = createExplainer(model, { background, seed: 1, exact: true });
  return bestTime(() => explainer.values(sliceRows(rows, 7, 8)));
}

async function* randomForest(folder: string): AsyncIterable<Measurement> {
  const subject = 'Random forest';
  const shap = runPeer<{ cold: number; loaded: number }>('forest_row.py', { folder, rows: SHAP_BACKGROUND });
  const name = `shap, against ${SHAP_BACKGROUND} rows`;
  const audit = onAdult('audit', folder);
  let peak = 0;
  for (const command of [...COMMANDS, REPORT, FULL_REPORT]) {
    const { ms, megabytes } = command === 'audit' ? audit : onAdult(command, folder);
    const audits = FOREST_TARGETS[command as keyof typeof FOREST_TARGETS];
    peak = Math.max(peak, megabytes);
    yield {
      work: `${titled(subject, command, megabytes)}${audits ? `, within ${audits} audits` : ''}`,
      unit: 'ms',
      ours: ms,
      target: audits ? { atMost: audits * audit.ms } : undefined,
      ...(command === 'explain --rows 7' && { peer: { name, value: shap.cold }, target: { ratio: 3 } }),
    };
  }
  yield { work: `${subject}: peak memory`, unit: 'MB', ours: peak, target: { atMost: MOST_MEGABYTES } };
  yield {
    work: `${subject}, loaded: one row against ${SHAP_BACKGROUND}`,
    unit: 'ms',
    ours: await loadedRowMs(folder),
    peer: { name: 'shap', value: shap.loaded },
    target: { ratio: 2 },
  };
}

export default async function* (): AsyncIterable<Measurement> {
  for (const name of DEFAULT_MODELS) {
    const folder = defaultProject(name);
    if (!folder) break;
    if (name === 'random forest') yield* randomForest(folder);
    else
      for (const command of COMMANDS) {
        const { ms, megabytes } = onAdult(command, folder);
        yield { work: titled(name, command, megabytes), unit: 'ms', ours: ms };
      }
  }
  const flags = '--data data.csv --model model.json --label label --protected group';
  const extremes = [
    ['200 columns', { columns: 200 }, REPORT],
    ['1,000 groups', { groups: 1000 }, 'audit'],
  ] as const;
  for (const [subject, size, command] of extremes) {
    const { ms, megabytes } = measureCli(`${command} ${flags}`.split(' '), generatedProject(size));
    yield { work: titled(subject, command, megabytes), unit: 'ms', ours: ms };
  }
}
