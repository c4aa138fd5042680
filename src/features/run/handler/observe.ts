import { mkdir } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { OBSERVATION_VERSION, type CodePlace, type ModelSummary } from '../../../config/observation';
import { InputError } from '../../../core/errors';
import { Observer, type Sighting } from '../../../core/observe/observe';
import type { Population } from '../../../core/observe/populations';
import { type RunEvent } from '../../../core/observe/recording';
import type { Handler } from '../../../engine/request';
import { abridged, listed, whole } from '../../../present/format';
import { capturedModel } from '../../../protocol/audit-files';
import {
  fingerprint,
  fingerprintOfCells,
  observedFile,
  portablePath,
  saveObservation,
  writeObserved,
} from '../../../runtime/observations';
import { readRecordings } from '../../../runtime/probe';
import { isInside } from '../../../runtime/workspace-files';
import type { Watched } from '../contract';
import { describeObserved } from './describe';
import { placeFinder, placeText, withoutEarlierRuns } from './places';

const MOST_ORIGINS_NAMED = 3;

interface Placed extends Sighting {
  readonly places: CodePlace[];
  readonly pickled?: string;
}

const pathsOf = (population?: Population) =>
  population?.parts.flatMap(({ event }) => (event.kind === 'table' && event.path) || []) ?? [];

/** Of every process: its models, the code and other files that it read, and the probe's faults. */
async function gather(watched: Watched) {
  const [sightings, code, data, faults] = [
    [] as Placed[],
    new Set<string>(),
    new Set<string>(),
    new Set<string>(),
  ];
  let [processes, lastCell] = [0, 0];
  let python: string | undefined;
  for await (const { recording, modelFile } of readRecordings(watched.recordings)) {
    processes++;
    const placesOf = await placeFinder(recording, watched);
    const place = ({ sites }: RunEvent) =>
      placesOf(sites).map(placeText).at(0) ?? 'a line that is in no file';
    const origin = ({ parts }: Population) => {
      const names = parts.map(({ event }) =>
        event.kind === 'table' && event.path ? basename(event.path) : `the table from ${place(event)}`,
      );
      return listed(abridged([...new Set(names)], MOST_ORIGINS_NAMED));
    };
    const events = watched.notebook?.cells
      ? withoutEarlierRuns(recording.events, placesOf)
      : recording.events;
    lastCell = Math.max(lastCell, ...events.map(({ sites }) => placesOf(sites).at(-1)?.cell ?? 0));
    if (events.length > 0) ({ python } = recording);
    for (const sighting of new Observer(events, { place, origin, count: whole }).sightings()) {
      const places = placesOf(sighting.fit.sites);
      if (places.length > 0) sightings.push({ ...sighting, places, pickled: modelFile(sighting.fit.at) });
    }
    const isOwn = (path: string) =>
      isInside(watched.root, path) && !/(^|\/)(\.[^/]+|__pycache__)\//.test(portablePath(watched.root, path));
    for (const path of recording.code.filter(isOwn)) code.add(path);
    for (const path of [...recording.files.filter(isOwn), ...recording.tables]) data.add(path);
    for (const fault of recording.faults) faults.add(fault);
  }
  if (watched.notebook && !watched.notebook.cells) code.add(watched.notebook.path);
  return { processes, python, sightings, code, data, lastCell, faults: [...faults] };
}

/** Models of one class in one script are told apart by their order, which outlasts edits as line numbers do not. */
function titlesOf(sightings: readonly Placed[]): string[] {
  const names = sightings.map(({ fit, places }) => [fit.name, basename(places.at(-1)!.file)]);
  return names.map(([name, script], at) => {
    const earlier = names.slice(0, at).filter((other) => other[0] === name && other[1] === script).length;
    return `${name}${earlier > 0 ? ` ${earlier + 1}` : ''} in ${script}`;
  });
}

export const observe: Handler<'observe'> = async (watched, request) => {
  const { root, startedAt, notebook } = watched;
  const endedAt = Date.now();
  request.stage('Tying rows to people');
  const { processes, python, sightings, code, data, lastCell, faults } = await gather(watched);
  if (sightings.length === 0) return { processes, models: [], faults };
  const titles = titlesOf(sightings);
  const { folder, models } = await saveObservation(root, async (draft) => {
    const models: ModelSummary[] = [];
    for (const [at, { fit, places, population, observed, pickled }] of sightings.entries()) {
      const file = observedFile(draft, at);
      await mkdir(dirname(file));
      await writeObserved(file, observed);
      const found =
        observed instanceof InputError ? undefined : await describeObserved(file, observed, pickled, request);
      const sources = pathsOf(population).map((path) => portablePath(root, path));
      models.push({ estimator: fit.name, title: titles[at], places, sources, found });
    }
    const paths = [...new Set([...code, ...data])];
    const files = [];
    for (const path of paths)
      files.push((await fingerprint(root, path, code.has(path) ? startedAt : undefined)) ?? []);
    if (notebook?.cells) {
      files.push(await fingerprintOfCells(root, notebook.path, notebook.cells.slice(0, lastCell + 1)));
    }
    return { version: OBSERVATION_VERSION, endedAt, files: files.flat(), models };
  });
  return {
    processes,
    python,
    folder,
    faults,
    models: sightings.map(({ observed }, at) => {
      const { title, found } = models[at];
      if (observed instanceof InputError) return { title, problem: observed.message };
      const pythonFile = found!.reading === 'python' ? capturedModel(observedFile(folder, at)) : undefined;
      return { title, people: observed.audited.length, problem: found!.whyUnread, pythonFile };
    }),
  };
};
