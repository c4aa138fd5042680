import { isMissingMark, tidyText } from '../table/cells';
import type { Column } from '../table/table';
import { nameHas, wordSet, wordsOf } from './words';

export type ProtectedKind =
  | 'sex'
  | 'race'
  | 'age'
  | 'religion'
  | 'disability'
  | 'nationality'
  | 'orientation'
  | 'pregnancy'
  | 'veteran';

// Marital status and postcode are left to the proxy hunt; users add them where their law protects them.
const NAMES: readonly (readonly [ProtectedKind, ReadonlySet<string>])[] = [
  ['orientation', wordSet('sexualorientation sexuality lgbt lgbtq 성적지향 性的指向')],
  [
    'sex',
    wordSet(`sex gender gndr sexe sexo sesso genero género geschlecht geslacht female male ismale isfemale
      woman 성별 남녀 性別 性别 男女 ジェンダー`),
  ],
  [
    'race',
    wordSet(`race racial ethnicity ethnic ethnicgroup raceeth hispanic latino hisp caste raza etnia
      skintone skincolor skincolour africanamerican caucasian isblack iswhite 인종 민족 人種 民族 种族`),
  ],
  [
    'age',
    wordSet(`age aged agegroup agecat ageband agerange agep edad idade âge dob birthdate birthday birthyear
      ofbirth yob daysbirth seniorcitizen 나이 연령 생년 출생연도 출생년도 年齢 年龄 年代 生年`),
  ],
  ['religion', wordSet('religion religious religión 종교 宗教')],
  [
    'disability',
    wordSet('disability disabilities handicap handicapped 장애인 장애여부 장애등급 障害者 障がい'),
  ],
  [
    'nationality',
    wordSet(`nationality citizenship nativecountry nationalorigin birthplace birthcountry foreignworker
      foreignborn immigrant nacionality nacionalidad 국적 출신국 国籍 出身国`),
  ],
  ['pregnancy', wordSet('pregnant pregnancy 임신 妊娠')],
  ['veteran', wordSet('veteran')],
];

/** With one of these words, an age or a race is not a person's. */
const THINGS = wordSet(`account acct vehicle veh car auto building house housing home property loan credit
  policy company business firm device machine file page item product ticket tree domain listing debt lap
  horse track 차량 건물 주택 계좌 車両 築`);
/** A column such as `tenure_age_ratio` is made from a protected one, and holds no groups. */
const BLENDS = wordSet('ratio per interaction squared times x');
const PLACES = wordSet('country place city state');

const WOMEN = wordSet('female f woman women femme weiblich mujer femenino 여 여성 여자 女 女性');
const MEN = wordSet('male m man men homme männlich hombre masculino 남 남성 남자 男 男性');
const RACES = new Set(
  'white,black,asian,hispanic,latino,caucasian,african-american,african american,native american'.split(','),
);
const RELIGIONS = wordSet('christian muslim jewish hindu buddhist catholic protestant sikh atheist');
const MOST_LEVELS = 30;

/** Which sex a value such as `F` or `男性` names. */
export function sexNamed(value: string): 'women' | 'men' | undefined {
  const text = tidyText(value);
  return WOMEN.has(text) ? 'women' : MEN.has(text) ? 'men' : undefined;
}

export function protectedKindOfName(name: string): ProtectedKind | undefined {
  const kind = NAMES.find(([, terms]) => nameHas(name, terms))?.[0];
  // `age_x` is what a merge makes of `age`.
  if (nameHas(name.replace(/^x_|_x$/i, ''), BLENDS)) return undefined;
  if (kind !== 'age' && kind !== 'race') return kind;
  if (nameHas(name, PLACES) && wordsOf(name).includes('birth')) return 'nationality';
  return nameHas(name, THINGS) ? undefined : kind;
}

function protectedKindOfValues(levels: readonly string[]): ProtectedKind | undefined {
  if (levels.length > MOST_LEVELS) return undefined;
  const values = [...new Set(levels.filter((level) => !isMissingMark(level)).map(tidyText))];
  const sexes = values.map(sexNamed).filter(Boolean);
  // Grades A to M hold an F and an M too, so the two must be most of the values.
  if (new Set(sexes).size === 2 && sexes.length * 2 >= values.length) return 'sex';
  const races = values.filter((value) => RACES.has(value));
  // Black and white alone are also colours.
  if (races.length >= 2 && races.some((race) => race !== 'white' && race !== 'black')) return 'race';
  return values.filter((value) => RELIGIONS.has(value)).length >= 2 ? 'religion' : undefined;
}

/** Under these, M and F are a misdemeanour and a felony, or a grade. */
const KINDS_OF_THING =
  wordSet(`charge degree offense offence crime felony level grade class type category size
  rating status plan tier unit shift day`);

/** Whether nothing but the letters M and F suggests sex. */
export const isSexByInitials = (column: Column): boolean =>
  column.kind === 'category' &&
  !protectedKindOfName(column.name) &&
  protectedKindOfValues(column.levels) === 'sex' &&
  column.levels.every((level) => !sexNamed(level) || /^[mf]$/.test(tidyText(level)));

/** A guess, from the column's name or else its values. */
export function protectedKind(column: Column): ProtectedKind | undefined {
  const named = protectedKindOfName(column.name);
  if (named || column.kind !== 'category') return named;
  const namesThing = nameHas(column.name, KINDS_OF_THING) || nameHas(column.name, THINGS);
  return namesThing && isSexByInitials(column) ? undefined : protectedKindOfValues(column.levels);
}
