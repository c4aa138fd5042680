import { needsColumnsSentence } from '../src/present/media/sentences';
import { Channel, type Message } from '../src/protocol/channel';
import type { HostMethods, PageMethods, Place, Subject } from '../src/protocol/panel';
import { header, nothingToAudit } from './header';
import { pills, tabs } from './ui/controls';
import { h, lead, nodesOf } from './ui/dom';
import { VIEWS } from './views/all';

const editor = acquireVsCodeApi<{ planId?: string; place: Place }>();
let subject: Subject | null = null;
let place: Place = editor.getState()?.place ?? { view: 'overview' };
let life = new AbortController();

const channel = new Channel<HostMethods>(
  (message) => editor.postMessage(message),
  (_, params) => show(params as PageMethods['show']['params']),
);
const top = h('header');
/** For one image or text, which has no tabs. */
const alone = h('div');
const views = tabs([...new Set(Object.values(VIEWS).map(({ tab }) => tab))], (tab) =>
  go({ ...place, view: viewsUnder(tab)[0] }),
);

const applies = (name: string) => VIEWS[name]?.reads?.includes(subject?.medium ?? 'columns') ?? true;

/** A tab with no view for this model keeps its first, to say why. */
function viewsUnder(tab: string): string[] {
  const all = Object.keys(VIEWS).filter((name) => VIEWS[name].tab === tab);
  return all.some(applies) ? all.filter(applies) : all.slice(0, 1);
}

function remember(changes: Partial<Place>): void {
  place = { ...place, ...changes };
  editor.setState({ planId: subject?.planId, place });
}

function go(next: Place): void {
  const fitting = VIEWS[next.view] ? viewsUnder(VIEWS[next.view].tab) : ['overview'];
  place = fitting.includes(next.view) ? next : { ...next, view: fitting[0] };
  remember({});
  life.abort();
  life = new AbortController();
  const context = subject && { call: channel.call, subject, place, life: life.signal, go, remember };
  const { tab, render } = VIEWS[place.view];
  const content =
    context && (applies(place.view) ? render(context) : lead(needsColumnsSentence(context.subject.medium!)));
  alone.replaceChildren();
  if (subject && !subject.planId) return alone.append(h('main', {}, content));
  const siblings = viewsUnder(tab);
  const wasInNavigation = document.activeElement?.closest('nav');
  const navigation = pills(
    siblings.map((name) => VIEWS[name].title),
    siblings.indexOf(place.view),
    (at) => go({ ...place, view: siblings[at] }),
  );
  views.show(tab, h('main', {}, siblings.length > 1 && navigation, content));
  if (wasInNavigation) navigation.querySelector<HTMLElement>('[aria-current]')?.focus();
}

function show(next: PageMethods['show']['params']): null {
  const isSame = next.subject?.revision === subject?.revision;
  const isOtherAudit = subject !== null && next.subject?.planId !== subject.planId;
  subject = next.subject;
  top.replaceChildren(...nodesOf([subject ? header(subject, channel.call) : nothingToAudit()]));
  views.element.hidden = !subject?.planId;
  if (next.place || !isSame) go(next.place ?? (isOtherAudit ? { view: place.view } : place));
  return null;
}

document.body.append(top, views.element, alone);
window.addEventListener('message', ({ data }: MessageEvent<Message>) => channel.receive(data));
void channel.call('ready', null);
