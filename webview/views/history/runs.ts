import { compareReliance, compareRuns, type RecordedRun } from '../../../src/core/history/runs';
import { runChangesSentence, runChangesTable } from '../../../src/features/history/document/changes';
import {
  runName,
  timelineOfRuns,
  timelineSentence,
  timelineTable,
} from '../../../src/features/history/document/timelines';
import { chooser } from '../../ui/chooser';
import { aside, h, lead, section } from '../../ui/dom';
import { loading } from '../../ui/loading';
import { foldedTable, table } from '../../ui/table';
import type { View } from '../view';
import { relianceSection } from './reliance';
import { timelineChart } from './timeline';

function since(before: RecordedRun, after: RecordedRun) {
  const changes = compareRuns(before, after);
  return [
    h('p', {}, runChangesSentence(changes)),
    changes.length > 0 && table(runChangesTable(changes)),
    relianceSection(compareReliance(before.reliance, after.reliance)),
  ];
}

export const runs: View = ({ call, life }) =>
  loading(life, async (task) => {
    const recorded = await call('history', {}, task);
    if (recorded.length === 0)
      return lead('A preview has no history. Save the model, and each training will be recorded here.');
    const timeline = timelineOfRuns(recorded);
    const [latest, ...earlier] = recorded.toReversed();
    if (earlier.length === 0)
      return [
        lead('This is the first run on record. Retrain, and the change will show here.'),
        table(timelineTable(timeline, 'Run')),
      ];
    return [
      lead(
        timelineSentence(
          { ...timeline, steps: timeline.steps.map((step, at) => ({ ...step, name: `run ${at + 1}` })) },
          'run',
        ),
      ),
      timelineChart(timeline, 'Run', (step) => String(step + 1)),
      foldedTable(timelineTable(timeline, 'Run')),
      section(
        'The latest run against an earlier one',
        chooser('Earlier run', earlier.map(runName), 0, (at) => since(earlier[at], latest)),
      ),
      aside('Only totals are kept. To see which rows flipped, keep the earlier model file and use Compare.'),
    ];
  });
