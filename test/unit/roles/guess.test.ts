import fc from 'fast-check';
import { expect, test } from 'vitest';
import { guessLabel, guessProtected, guessSavedOutput, soundsAdverse } from '../../../src/core/roles/guess';
import { protectedKind, protectedKindOfName } from '../../../src/core/roles/protected';
import { columnOf, tableOf } from '../../../src/core/table/build';

const NAMES = {
  sex: 'sex SEX Gender CODE_GENDER applicantSex is_male isFemale sex_Male gender1 derived_sex 성별 고객성별 性別 ｓｅｘ Geschlecht',
  race: 'race Race_White ethnicity ethnic_group applicant_race-1 skinTone 인종 人種',
  age: 'age Age AGE person_age ageGroup age_cat AGEP DAYS_BIRTH dob date_of_birth birth_year SeniorCitizen 나이 연령대 年齢 生年月日',
  nationality: 'native-country nationality country_of_birth foreign_worker 국적 国籍',
  religion: 'religion 종교 宗教',
  disability: 'has_disability 장애여부',
};

test.each(Object.entries(NAMES))('names of %s are known', (kind, names) => {
  for (const name of names.split(' ')) expect(protectedKindOfName(name), name).toBe(kind);
});

test('look-alikes are left alone', () => {
  const names =
    'average mileage wage usage page_views Percentage agency manager language storage vehicle_age AccountAge trace bracelet grace_period embrace Middlesex sextant horse_race_id 차량연령 평균 平均';
  expect(names.split(' ').filter(protectedKindOfName)).toEqual([]);
});

test('a word is never found inside a longer one', () => {
  const letters = fc.stringMatching(/^[b-d]{2,5}$/);
  fc.assert(
    fc.property(
      letters,
      letters,
      fc.constantFrom('age', 'sex', 'race'),
      (before, after, word) => protectedKindOfName(`${before}${word}_${word}${after}`) === undefined,
    ),
  );
});

test.each([
  [['M', ' f', 'F'], 'sex'],
  [['남', '여'], 'sex'],
  [['男性', '女性', '?'], 'sex'],
  [['White', 'Black', 'Asian'], 'race'],
  [['white', 'black', 'red'], undefined],
  [['A', 'B', 'C', 'F', 'M'], undefined],
  [['S', 'M', 'L'], undefined],
])('the values %j suggest %s', (values, kind) => expect(protectedKind(columnOf('c7', values))).toBe(kind));

test('one column is chosen for each attribute, with ready-made groups preferred', () => {
  const table = tableOf({
    age: [20, 30, 50],
    age_cat: ['young', 'middle', 'old'],
    sex: ['M', 'F', 'F'],
    is_male: [1, 0, 0],
  });
  expect(guessProtected(table)).toEqual(['age_cat', 'sex']);
});

test('the label is a two-valued column that the model does not read', () => {
  const table = tableOf({
    approved: ['y', 'n'],
    smoker: [0, 1],
    sex: ['M', 'F'],
    y_pred: [0, 1],
    remote: [1, 0],
    pay: [1, 1],
  });
  expect(guessLabel(table, ['smoker'])).toBe('approved');
  expect(guessLabel(table, ['approved'])).toBeUndefined();
});

test('saved outputs are probabilities or decisions, not any column called a score', () => {
  expect(guessSavedOutput(tableOf({ credit_score: [600, 700, 800], proba: [0.1, 0.5, 0.9] }))).toEqual({
    score: 'proba',
  });
  expect(guessSavedOutput(tableOf({ credit_score: [600, 700], predicted: ['no', 'yes'] }))).toEqual({
    prediction: 'predicted',
  });
  expect(guessSavedOutput(tableOf({ credit_score: [600, 700] }))).toBeUndefined();
});

test('harmful outcomes are told from helpful ones', () => {
  expect(['two_year_recid', 'isFraud', 'hired', 'no_default', '연체여부'].map(soundsAdverse)).toEqual([
    true,
    true,
    false,
    false,
    true,
  ]);
});
