import fc from 'fast-check';
import { expect, test } from 'vitest';
import { guessLabel, guessProtected, guessSavedOutput } from '../../../src/core/roles/guess';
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
  for (const name of ['score', 'ModelScore', 'risk_score', 'churn_score', 'hiring_score', 'score_v2'])
    expect(guessSavedOutput(tableOf({ [name]: [0.1, 0.9] }))).toEqual({ score: name });
  for (const name of ['career_growth_score', 'engagement_score'])
    expect(guessSavedOutput(tableOf({ [name]: [0.1, 0.9] }))).toBeUndefined();
  expect(guessSavedOutput(tableOf({ fit_score: [0.1, 0.9], decision: [0, 1] }))).toEqual({
    score: 'fit_score',
  });
  expect(guessSavedOutput(tableOf({ credit_score: [600, 700], predicted: ['no', 'yes'] }))).toEqual({
    prediction: 'predicted',
  });
  expect(guessSavedOutput(tableOf({ credit_score: [600, 700] }))).toBeUndefined();
});

test('every protected column is guessed, less those that repeat another', () => {
  const table = tableOf({
    Sex_code: [0, 1, 0, 1],
    Sex: ['F', 'M', 'F', 'M'],
    interviewer_gender: ['F', 'F', 'M', 'M'],
    race: ['White', 'Black', 'Asian', 'White'],
    race_Black: [0, 1, 0, 0],
    ethnicity: ['Hispanic', 'Other', 'Other', 'Other'],
    age_scaled: [-1.2, -0.3, 0.4, 1.1],
    age: [21, 34, 44, 54],
    initial: ['F', 'M', 'M', 'M'],
  });
  expect(guessProtected(table)).toEqual(['Sex', 'interviewer_gender', 'race', 'ethnicity', 'age']);
});

test('M and F are no sexes under the name of a thing', () => {
  expect(protectedKind(columnOf('c_charge_degree', ['M', 'F']))).toBeUndefined();
  expect(protectedKind(columnOf('customer_type', ['Male', 'Female']))).toBe('sex');
});

test('decisions that no cut-off on the scores gives are audited in their place', () => {
  const score = [0.1, 0.3, 0.6, 0.9];
  expect(guessSavedOutput(tableOf({ score, decision: [0, 0, 0, 1] }))).toEqual({ score: 'score' });
  expect(guessSavedOutput(tableOf({ score, decision: [0, 1, 0, 1] }))).toEqual({ prediction: 'decision' });
});

test('a product of an age and another column is no group', () => {
  const columns = { Age: [20, 20, 70, 70], Glucose: [1, 2, 1, 2] };
  expect(guessProtected(tableOf({ ...columns, Age_Glucose: [20, 40, 40, 90] }))).toEqual(['Age']);
  expect(guessProtected(tableOf({ ...columns, spouse_age: [20, 40, 40, 90] }))).toEqual([
    'Age',
    'spouse_age',
  ]);
});
