// A DictVectorizer keeps only the names of its outputs: "column" for a number, and "column=value" for a text.
import { oneHotMap } from '../../../core/model/cell-maps';
import { STORED_ZERO } from '../../../core/model/features';
import { groupedBy } from '../../../core/maps';
import { isMissing } from '../../../core/table/cells';
import { asText, type PyObject } from '../../pickle/values';
import { checkWidth, computed, laneAt, type Lane, type TransformerReader } from '../frame';
import { coded } from './encoders';

function outputsOf(vectorizer: PyObject) {
  const [names, separator] = [vectorizer.list('feature_names_'), asText(vectorizer.require('separator'))];
  checkWidth(names.length);
  return names.map(asText).map((name) => {
    const at = name.indexOf(separator);
    return at < 0
      ? { name, column: name }
      : { name, column: name.slice(0, at), level: name.slice(at + separator.length) };
  });
}

export const vectorizedColumns = (vectorizer: PyObject): string[] => [
  ...new Set(outputsOf(vectorizer).map(({ column }) => column)),
];

export const readDictVectorizer: TransformerReader = (vectorizer, frame) => {
  const outputs = outputsOf(vectorizer);
  const isSparse = vectorizer.get('sparse') === true;
  const lanes = new Map<string, Lane>();
  [...groupedBy(outputs, ({ column }) => column).values()].forEach((own, at) => {
    const [lane, levels] = [laneAt(frame, at), own.flatMap(({ level }) => level ?? [])];
    const codes = coded(vectorizer, lane, levels, false);
    let hot = 0;
    for (const { name, level } of own)
      lanes.set(
        name,
        level !== undefined
          ? { ...codes, map: oneHotMap({ code: codes.map!, hot: hot++ }) }
          : levels.length === 0
            ? computed(lane, (value) => (isSparse && value === 0 ? STORED_ZERO : value))
            : // The numbers of a column of texts, which are its gaps.
              { ...codes, map: (cell) => (isMissing(lane.map ? lane.map(cell) : cell) ? NaN : 0) },
      );
  });
  return { ...frame, lanes: outputs.map(({ name }) => ({ ...lanes.get(name)!, name })), sparse: isSparse };
};
