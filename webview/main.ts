import { needsColumnsSentence } from '../src/features/media/document/sentences';
import type { Destination } from '../src/present/document';
import type { Fact } from '../src/protocol/basis';
import { Channel, type Caller, type Message } from '../src/protocol/channel';
import type { Result } from '../src/protocol/methods';
import type { Focus, HostMethods, PageMethods, Place, Subject } from '../src/protocol/panel';
import { header, nothingToAudit } from './header';
import { button, dropdown, pills, tabs } from './ui/controls';
import { h, lead, setContent, toolbar } from './ui/dom';
import { keepFocus } from './ui/focus';
import { VIEWS } from './views/all';

const editor = acquireVsCodeApi<{ planId?: string; place: Place }>();
let subject: Subject | null = null;
let place: Place = editor.getState()?.place ?? { view: 'overview' };
/** Unknown until the model has been read. */
let insides: Result<'listFeatures'> | undefined;
let learning: Promise<void> | undefined;
let basis: readonly Fact[] | undefined;
let life = new AbortController();

const channel = new Channel<HostMethods>(
  (message) => editor.postMessage(message),
  (_, params) => show(params as PageMethods['show']['params']),
);
const top = h('header');
/** For one image or text, which has no tabs. */
const alone = h('div');
const navigation = h('div');
const onOffer = () => Object.keys(VIEWS).filter((name) => !subject?.isDataOnly || VIEWS[name].needsOnlyData);
const newTabs = () =>
  tabs([...new Set(onOffer().map((name) => VIEWS[name].tab))], (tab) =>
    go({ ...place, view: viewsUnder(tab)[0] }),
  );
let views = newTabs();

const applies = (name: string) => VIEWS[name]?.reads?.includes(subject?.medium ?? 'columns') ?? true;

/** While the model is unread, a view that may not suit it is offered only to those already there. */
function isOffered(name: string): boolean {
  const { needs, tab } = VIEWS[name];
  if (tab === 'Explain' && subject?.hasModel === false) return false;
  return applies(name) && (!needs || (insides?.has[needs] ?? name === place.view));
}

/** A tab with no view for this model keeps its first, to say why. */
function viewsUnder(tab: string): string[] {
  const all = onOffer().filter((name) => VIEWS[name].tab === tab);
  return all.some(isOffered) ? all.filter(isOffered) : all.slice(0, 1);
}

function showNavigation(): void {
  const { tab, title, hasClass } = VIEWS[place.view];
  const siblings = viewsUnder(tab);
  const titles = [...new Set(siblings.map((name) => VIEWS[name].title))];
  const titled = (wanted: string) => siblings.filter((name) => VIEWS[name].title === wanted);
  const alike = titled(title);
  const classes = hasClass ? insides?.classes : undefined;
  const choices = [
    alike.length > 1 &&
      dropdown(
        'Show',
        alike.map((name) => VIEWS[name].method!),
        alike.indexOf(place.view),
        (at) => go({ ...place, view: alike[at] }),
      ),
    classes &&
      dropdown('Class', classes.names, place.class ?? classes.first, (at) => go({ ...place, class: at })),
  ];
  setContent(
    navigation,
    titles.length > 1 &&
      pills(tab, titles, titles.indexOf(title), (at) => go({ ...place, view: titled(titles[at])[0] })),
    choices.some(Boolean) && toolbar(choices),
    place.newRows !== undefined &&
      VIEWS[place.view].explainsRow &&
      h(
        'div',
        { class: 'toolbar notice' },
        h('span', {}, `Row numbers are those of ${place.newRows}. Its rows are compared with the audit's.`),
        button("Use the audit's rows", () => go({ ...place, row: undefined, newRows: undefined })),
      ),
  );
}

/** Every call of a view that explains the model is about the same class, and the same file's rows. */
function focusedCall({ view, class: chosen, newRows }: Place): Caller<HostMethods> {
  if (VIEWS[view].tab !== 'Explain') return channel.call;
  return async (method, params, options) => {
    await learning;
    const classes = VIEWS[view].hasClass ? insides?.classes : undefined;
    const focus: Focus = {
      class: classes?.names[chosen ?? classes.first],
      isOnNewRows: newRows !== undefined,
    };
    return channel.call(method, params && { ...params, focus }, options);
  };
}

async function learnInsides({ revision }: Subject): Promise<void> {
  // The views themselves say why a model cannot be read.
  const found = await channel
    .call('listFeatures', { row: place.newRows === undefined ? place.row : undefined })
    .catch(() => undefined);
  if (subject?.revision !== revision) return;
  insides = found;
  if (viewsUnder(VIEWS[place.view].tab).includes(place.view)) showNavigation();
  else go(place);
}

const showHeader = () => setContent(top, subject ? header(subject, channel.call, basis) : nothingToAudit());

async function learnBasis({ revision }: Subject): Promise<void> {
  const found = await channel.call('basis', {}).catch(() => undefined);
  if (subject?.revision !== revision) return;
  basis = found;
  showHeader();
}

function remember(changes: Partial<Place>): void {
  place = { ...place, ...changes };
  editor.setState({ planId: subject?.planId, place });
}

function go(next: Place): void {
  const fitting = onOffer().includes(next.view) ? viewsUnder(VIEWS[next.view].tab) : onOffer();
  place = fitting.includes(next.view) ? next : { ...next, view: fitting[0] };
  remember({});
  life.abort();
  life = new AbortController();
  const context = subject && {
    call: focusedCall(place),
    subject,
    get place() {
      return place;
    },
    life: life.signal,
    go: (to: Destination) => go({ view: place.view, ...to }),
    change: (changes: Partial<Place>) => go({ ...place, ...changes }),
    remember,
  };
  const { tab, render } = VIEWS[place.view];
  const content =
    context && (applies(place.view) ? render(context) : lead(needsColumnsSentence(context.subject.medium!)));
  alone.replaceChildren();
  if (subject && !subject.planId) return alone.append(h('main', {}, content));
  showNavigation();
  views.show(tab, h('main', {}, navigation, content));
}

function show(next: PageMethods['show']['params']): null {
  const isSame = next.subject?.revision === subject?.revision;
  const isOtherAudit = subject !== null && next.subject?.planId !== subject.planId;
  const hasOtherAcceptances = JSON.stringify(next.subject?.accepted) !== JSON.stringify(subject?.accepted);
  const needsOtherTabs = !next.subject?.isDataOnly !== !subject?.isDataOnly;
  subject = next.subject;
  if (needsOtherTabs) views.element.replaceWith((views = newTabs()).element);
  if (isOtherAudit) insides = undefined;
  if (!isSame) basis = undefined;
  showHeader();
  views.element.hidden = !subject?.planId;
  place = next.place ?? (isOtherAudit ? { view: place.view } : place);
  if (!isSame && subject?.planId && subject.hasModel && !subject.medium) learning = learnInsides(subject);
  if (next.place || !isSame || hasOtherAcceptances) go(place);
  if (!isSame && subject?.planId && !subject.isDataOnly) void learnBasis(subject);

  return null;
}

document.body.append(top, views.element, alone);
keepFocus();
window.addEventListener('message', ({ data }: MessageEvent<Message>) => channel.receive(data));
void channel.call('ready', null);
