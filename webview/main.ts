import { Channel, type Message } from '../src/protocol/channel';
import type { HostMethods, PageMethods, Place, Subject } from '../src/protocol/panel';
import { header, nothingToAudit } from './header';
import { pills, tabs } from './ui/controls';
import { h, nodesOf } from './ui/dom';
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
const views = tabs([...new Set(Object.values(VIEWS).map(({ tab }) => tab))], (tab) =>
  go({ ...place, view: viewsUnder(tab)[0] }),
);

const viewsUnder = (tab: string) => Object.keys(VIEWS).filter((name) => VIEWS[name].tab === tab);

function remember(changes: Partial<Place>): void {
  place = { ...place, ...changes };
  editor.setState({ planId: subject?.planId, place });
}

function go(next: Place): void {
  place = next;
  remember({});
  life.abort();
  life = new AbortController();
  const context = subject && { call: channel.call, subject, place, life: life.signal, go, remember };
  const { tab, render } = VIEWS[place.view] ?? VIEWS.overview;
  const siblings = viewsUnder(tab);
  const wasInNavigation = document.activeElement?.closest('nav');
  const navigation = pills(
    siblings.map((name) => VIEWS[name].title),
    siblings.indexOf(place.view),
    (at) => go({ ...place, view: siblings[at] }),
  );
  views.show(tab, h('main', {}, siblings.length > 1 && navigation, context && render(context)));
  if (wasInNavigation) navigation.querySelector<HTMLElement>('[aria-current]')?.focus();
}

function show(next: PageMethods['show']['params']): null {
  const isSame = next.subject?.revision === subject?.revision;
  const isOtherAudit = subject !== null && next.subject?.planId !== subject.planId;
  subject = next.subject;
  top.replaceChildren(...nodesOf([subject ? header(subject, channel.call) : nothingToAudit()]));
  views.element.hidden = !subject;
  if (next.place || !isSame) go(next.place ?? (isOtherAudit ? { view: place.view } : place));
  return null;
}

document.body.append(top, views.element);
window.addEventListener('message', ({ data }: MessageEvent<Message>) => channel.receive(data));
void channel.call('ready', null);
