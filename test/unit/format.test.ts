import { afterEach, expect, test } from 'vitest';
import { auditSchema } from '../../src/config/spec';
import { COMMAND_LINE_TERMS, setBy, setting, useSettingTerms } from '../../src/core/settings';
import { EDITOR_TERMS } from '../../src/present/editor-terms';
import { withArticle } from '../../src/present/format';

afterEach(() => useSettingTerms(COMMAND_LINE_TERMS));

test.each(['an 85.2%', 'an 8.0%', 'an 11.5%', 'an 18%', 'a 1.8%', 'a 12.0%', 'a 100.0%', 'a 0.8%'])(
  '%s',
  (phrase) => expect(withArticle(phrase.split(' ')[1])).toBe(phrase),
);

test.each([
  [['label'], ' (--label)', ' (Evenhand: Change Set-up)'],
  [['dateOrder'], ' (--date-order)', ' ("dateOrder" in evenhand.json)'],
  [['treatment'], ' (--treatment)', ''],
  [['score', 'prediction'], ' (--score, --prediction)', ' (Evenhand: Change Set-up)'],
] as const)('each front points to %s in its own terms', (keys, onCommandLine, inEditor) => {
  useSettingTerms(EDITOR_TERMS);
  expect(setBy(...keys)).toBe(inEditor);
  useSettingTerms(COMMAND_LINE_TERMS);
  expect(setBy(...keys)).toBe(onCommandLine);
});

test('the editor names keys that evenhand.json takes', () => {
  useSettingTerms(EDITOR_TERMS);
  expect([setting('anyScale'), setting('skipRows')]).toEqual([
    '"anyScale" in evenhand.json',
    '"skipRows" under "read" in evenhand.json',
  ]);
  const read = { decimal: ',', encoding: 'latin1', names: ['a'], separator: ';', sheet: 'b', skipRows: 1 };
  expect(auditSchema.parse({ data: 'a.csv', anyScale: true, read })).toMatchObject({ anyScale: true, read });
});
