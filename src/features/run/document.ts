import { counted } from '../../present/format';
import type { Seen, SeenModel } from './contract';

function modelSentence({ title, people, problem, pythonFile }: SeenModel): string {
  const observed = people === undefined ? '' : `observed on ${counted(people, 'person', 'people')}.`;
  return `${title}: ${[observed, problem, pythonFile && 'Explaining it takes your Python.'].filter(Boolean).join(' ')}`;
}

/** What a run showed, a line for each thing. */
export function seenSentences({ processes, models, faults }: Seen): string[] {
  const nothing =
    processes === 0
      ? 'No Python was seen to end, so nothing was observed. The probe needs Python 3.8 or later, without -I, -E or -S, on this machine.'
      : 'No model was seen to learn from a table or to score one, so nothing was observed.';
  return [
    ...(models.length === 0 ? [nothing] : models.map(modelSentence)),
    ...faults.map((fault) => `The probe missed something, through a fault of its own: ${fault}.`),
  ];
}
