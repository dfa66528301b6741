// The instruction list, of which only the rows in view exist, and the chosen instruction's particulars.

function transferText(at) {
    const argument = argumentAt(at), local = addressText(words[at + 4], siteAt(at));
    const remote = `(${(argument >> 8) & 255},${argument >> 16}) 0x${hex(words[at + 6], 1)}`;
    return `${words[at + 5]} bytes ${
            [`to ${local}`, `from ${remote} to ${local}`, `from ${local} to ${remote}`][argument & 3]}`;
}

const instructions = (() => {
    const ROW = 18;
    const TALLEST = 8e6;  // browsers cap an element's height, so a longer list scrolls by more than a row a row
    const DEBUG_FEATURES = 1 << 12;
    const list = byId('list');
    let shown = trace.instructions, top = 0, placedAt = 0;

    const rowsInView = () => Math.max(1, Math.floor(list.clientHeight / ROW));
    const lastTop = () => Math.max(0, shown.length - rowsInView());
    const scrollRange = () => Math.max(1, list.scrollHeight - list.clientHeight);
    const severities = new Map();
    for (const at of trace.findings) {
        if (severities.get(words[at + 2]) !== 'error')
            severities.set(words[at + 2], ruleAt(at).severity);
    }

    function drawRows() {
        const current = cursor.instruction ?? latestOf(shown, endOf(cursor.cycle));
        byId('list-rows').replaceChildren(...shown.slice(top, top + rowsInView()).map((at) => {
            const site = siteAt(at);
            const row = element(
                'div', at === current ? 'instruction chosen' : 'instruction',
                element('span', 'quiet', String(trace.firstCycle + cycleAt(at))), element('span', 'quiet', site.thread),
                element('span', severities.get(words[at + 2]), site.text), element('span', 'quiet', site.source ?? ''));
            row.title = `${site.text}\n${placeText(site)}\n${site.line?.trim() ?? ''}`;
            row.onclick = () => goToRecord(at);
            return row;
        }));
    }

    function settingText(at) {
        const [old, now] = [words[at + 4], words[at + 5]];
        if (argumentAt(at) === DEBUG_FEATURES)
            return `debug features=0x${hex(now, 1)}`;
        const part = (word, shift, width) => (word >>> shift) % 2 ** width;
        return trace.fields
            .filter(([, word, shift,
                      width]) => word === argumentAt(at) && part(old, shift, width) !== part(now, shift, width))
            .map(([name, , shift, width]) => `${name}=${part(now, shift, width)}`)
            .join(' ');
    }

    function effectText(at) {
        const argument = argumentAt(at), then = endOf(cycleAt(at));
        switch (kindAt(at)) {
            case Kind.flags:
                return `${flagsAt(at).count} physical Dst rows from ${flagsAt(at).first} ${
                    flagsAt(at).valid ? 'valid' : 'invalid'}`;
            case Kind.bank: {
                const {owner, format} = bankAt(argument & 3, before(at + 1));
                return `Src${'AB'[(argument >> 1) & 1]}${argument & 1}: ${owner}, ${format}`;
            }
            case Kind.semaphore: return `semaphore${argument & 255}=${argument >> 8}`;
            case Kind.setting: return settingText(at);
            case Kind.transfer: return transferText(at);
            default: return isRowWrite(at) ? rowName(rowWrittenAt(at), then) : '';
        }
    }

    function drawChosen() {
        const counts = trace.semaphores.map((changes) => latestOf(changes, endOf(cursor.cycle)))
                           .map((at) => (at === undefined ? 0 : argumentAt(at) >> 8));
        const semaphores = element('p', 'quiet code', `semaphores ${counts.join(' ')}`);
        if (cursor.instruction === undefined)
            return byId('selected').replaceChildren(semaphores);
        const site = siteAt(cursor.instruction);
        const effects = new Map(cursor.effects.map((at) => [effectText(at), at]).filter(([text]) => text));
        byId('selected')
            .replaceChildren(
                element('p', 'code', element('b', '', site.text)), element('p', 'quiet', placeText(site)),
                element('p', 'code', site.line),
                element('p', 'code', ...[...effects].map(([text, at]) => link(text, () => goToRecord(at)))),
                semaphores);
    }

    // The index of the chosen instruction, or else of the last that is not after the cursor.
    const currentIndex = () =>
        countBy(shown, cursor.instruction === undefined ? endOf(cursor.cycle) : before(cursor.instruction + 1)) - 1;

    function draw() {
        byId('list-height').style.height = `${Math.min(TALLEST, shown.length * ROW)}px`;
        drawChosen();
        const index = currentIndex();
        top = clamp(index < top || index >= top + rowsInView() ? index - (rowsInView() >> 1) : top, 0, lastTop());
        drawRows();
        list.scrollTop = (top / Math.max(1, lastTop())) * scrollRange();
        placedAt = list.scrollTop;
    }

    function step(by) {
        const index = currentIndex();
        const at = shown[by < 0 && shown[index] !== cursor.instruction ? index : index + by];
        if (at !== undefined)
            goToRecord(at);
    }

    // Every word must occur. There are few sites, so they are matched first.
    function filter() {
        const terms = byId('search').value.toLowerCase().split(/\s+/), thread = byId('thread').value;
        const matches = trace.sites.map((site) => {
            const text = `${site.text} ${placeText(site)} ${site.line ?? ''}`.toLowerCase();
            return (!thread || site.thread === thread) && terms.every((term) => text.includes(term));
        });
        shown = trace.instructions.filter((at) => matches[words[at + 2]]);
        byId('matches').textContent = grouped(shown.length);
        draw();
    }

    list.style.setProperty('--cycle-width', `${String(trace.firstCycle + trace.cycles).length}ch`);
    list.onscroll = () => {
        if (list.scrollTop === placedAt)
            return;
        placedAt = -1;
        top = Math.round((list.scrollTop / scrollRange()) * lastTop());
        drawRows();
    };
    byId('matches').textContent = grouped(shown.length);
    byId('search').oninput = byId('thread').onchange = filter;
    byId('search').onkeydown = (event) => {
        if (event.key === 'Enter')
            step(event.shiftKey ? -1 : 1);
    };
    return {draw, step};
})();
