import { type RecordedRun, compareRuns, compareReliance } from '../../../core/history/runs';
import {
  aside,
  choice,
  folded,
  inText,
  lead,
  onPage,
  section,
  type Document,
} from '../../../present/document';
import { runChangesSentence, runChangesTable } from './changes';
import { relianceSection } from './comparison';
import { timelineOfRuns, timelineTable, timelineSentence, timelineChart, runName } from './timelines';
function since(before: RecordedRun, after: RecordedRun) {
  const changes = compareRuns(before, after);
  return [
    onPage(runChangesSentence(changes)),
    inText(`Since the run before: ${runChangesSentence(changes)}`),
    changes.length > 0 && runChangesTable(changes),
    relianceSection(compareReliance(before.reliance, after.reliance)),
  ];
}

export function runsDocument(recorded: readonly RecordedRun[]): Document {
  if (recorded.length === 0)
    return lead('A preview has no history. Save the model, and each training will be recorded here.');
  const timeline = timelineOfRuns(recorded);
  const [latest, ...earlier] = recorded.toReversed();
  if (earlier.length === 0)
    return [
      lead('This is the first run on record. Retrain, and the change will show here.'),
      timelineTable(timeline, 'Run'),
    ];
  return [
    lead(
      timelineSentence(
        { ...timeline, steps: timeline.steps.map((step, at) => ({ ...step, name: `run ${at + 1}` })) },
        'run',
      ),
    ),
    timelineChart(timeline, 'Run', (step) => String(step + 1)),
    folded(timelineTable(timeline, 'Run')),
    section(
      'The latest run against an earlier one',
      choice('Earlier run', earlier.map(runName), (at) => since(earlier[at], latest), { printed: [0] }),
    ),
    onPage(
      aside('Only totals are kept. To see which rows flipped, keep the earlier model file and use Compare.'),
    ),
  ];
}
