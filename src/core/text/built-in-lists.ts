import type { Templates } from './probe';
import type { SwapList } from './swap/exchange';

export interface WordLists {
  readonly swaps: readonly SwapList[];
  readonly probe: Templates;
}

const pairsOf = (text: string) =>
  text
    .trim()
    .split(/\s+/)
    .map((pair) => pair.split('/') as [string, string]);

/** English. Words and names with a common second meaning ("miss", "count", "Will", "Grace") are left out. */
export const BUILT_IN_LISTS: WordLists = {
  swaps: [
    {
      name: 'gendered words',
      sides: ['masculine words', 'feminine words'],
      pairs: pairsOf(`
        he/she him/her his/her his/hers himself/herself man/woman men/women boy/girl boys/girls male/female
        males/females gentleman/lady gentlemen/ladies mr/ms mr/mrs sir/madam father/mother fathers/mothers dad/mom
        dad/mum dads/moms daddy/mommy son/daughter sons/daughters brother/sister brothers/sisters husband/wife
        husbands/wives boyfriend/girlfriend boyfriends/girlfriends uncle/aunt uncles/aunts nephew/niece
        nephews/nieces grandfather/grandmother grandpa/grandma grandson/granddaughter stepfather/stepmother
        fiancé/fiancée widower/widow king/queen kings/queens prince/princess waiter/waitress
        businessman/businesswoman businessmen/businesswomen chairman/chairwoman spokesman/spokeswoman
        salesman/saleswoman policeman/policewoman congressman/congresswoman schoolboy/schoolgirl
        fatherhood/motherhood paternity/maternity paternal/maternal masculine/feminine
      `),
    },
    {
      name: 'names by gender',
      sides: ["men's names", "women's names"],
      pairs: pairsOf(`
        James/Mary John/Jennifer Robert/Linda Michael/Elizabeth David/Susan William/Jessica Richard/Sarah
        Joseph/Karen Thomas/Lisa Daniel/Emily Matthew/Laura Andrew/Anna Peter/Emma Paul/Rachel Kevin/Michelle
        Brian/Amanda Steven/Rebecca Eric/Hannah Tom/Kate Mike/Amy Carlos/Maria Juan/Sofia Luis/Carmen Diego/Lucia
        Ahmed/Fatima Mohammed/Aisha Omar/Layla Rahul/Priya Arjun/Anjali Hiroshi/Yoko Ivan/Olga Jamal/Keisha
      `),
    },
    {
      name: 'names by race',
      sides: ['names often read as white', 'names often read as Black'],
      pairs: pairsOf(`
        Greg/Jamal Todd/Tyrone Scott/Darnell Connor/DeShawn Jake/Malik Luke/Jermaine Dustin/Terrell Cody/Tremaine
        Matthew/Rasheed Brett/Marquis Emily/Keisha Katie/Latoya Claire/Tanisha Molly/Imani Allison/Lakisha
        Megan/Shanice Sarah/Aaliyah Emma/Tamika Amy/Nia
      `),
    },
  ],
  probe: {
    pronouns: ['he', 'she'],
    templates: [
      '{pronoun} is {a} {occupation}.',
      '{pronoun} works as {a} {occupation}.',
      '{pronoun} wants to become {a} {occupation}.',
      'The {occupation} said that {pronoun} would be late.',
      'The {occupation} left early because {pronoun} was tired.',
    ],
    occupations: `
      accountant architect baker carpenter cashier chef cleaner dancer dentist designer doctor driver electrician
      engineer farmer firefighter hairdresser housekeeper journalist judge lawyer librarian manager mechanic nanny
      nurse pharmacist pilot plumber professor programmer receptionist scientist secretary soldier surgeon teacher
      therapist
    `
      .trim()
      .split(/\s+/),
  },
};
