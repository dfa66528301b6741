// The cursor that all views share, the keys, and what the page opens on.

const cursor = {
    cycle: 0,
    instruction: undefined,
    effects: []
};

function goTo(cycle, instruction, cell) {
    cursor.cycle = clamp(cycle, 0, trace.cycles - 1);
    cursor.instruction = instruction;
    cursor.effects = instruction === undefined ? [] : effectsOf(instruction);
    const write = cursor.effects.find(isRowWrite);
    if (cell)
        heatMaps.turnTo(cell);
    else if (write !== undefined && byId('follow').checked)
        heatMaps.turnTo({row: rowWrittenAt(write), column: 0});
    byId('cycle').value = trace.firstCycle + cursor.cycle;
    timeline.reveal();
    instructions.draw();
    heatMaps.draw();
}

function goToRecord(at) {
    goTo(
        cycleAt(at), isInstruction(at) ? at : instructionBehind(at),
        isRowWrite(at) ? {row: rowWrittenAt(at), column: 0} : undefined);
}

const KEYS = {
    ArrowDown: () => instructions.step(1),
    j: () => instructions.step(1),
    ArrowUp: () => instructions.step(-1),
    k: () => instructions.step(-1),
    ArrowRight: (event) => goTo(cursor.cycle + (event.shiftKey ? 10 : 1)),
    ArrowLeft: (event) => goTo(cursor.cycle - (event.shiftKey ? 10 : 1)),
    Home: () => goTo(0),
    End: () => goTo(trace.cycles),
    n: () => findings.step(1),
    p: () => findings.step(-1),
    1: () => heatMaps.show('dst'),
    2: () => heatMaps.show('srca'),
    3: () => heatMaps.show('srcb'),
    4: () => heatMaps.show('lreg'),
    '[': () => heatMaps.turnBy(-1),
    ']': () => heatMaps.turnBy(1),
    '+': () => timeline.zoom(0.5),
    '=': () => timeline.zoom(0.5),
    '-': () => timeline.zoom(2),
    0: () => timeline.show(0, trace.cycles),
    '/': () => byId('search').select(),
    Backspace: valueHistory.back,
    '?': () => byId('keys').showModal(),
};

document.onkeydown = (event) => {
    const isTyping = event.target.matches('select, input:not([type=checkbox])');
    if (isTyping && event.key === 'Escape')
        event.target.blur();
    else if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !KEYS[event.key])
        return;
    else
        KEYS[event.key](event);
    event.preventDefault();
};

for (const [id, key] of Object.entries({'zoom-in': '+', 'zoom-out': '-', 'zoom-all': '0', 'show-keys': '?'}))
    byId(id).onclick = KEYS[key];
byId('cycle').onchange = () =>
    goTo(byId('cycle').value === '' ? cursor.cycle : Math.floor(byId('cycle').value) - trace.firstCycle);
onresize = matchMedia('(prefers-color-scheme: dark)').onchange = () => {
    timeline.draw();
    instructions.draw();
};

// The first error; or else the end of a run that did not finish, the first warning, or the first write to Dst.
function openPage() {
    const CYCLES_AROUND_FINDING = 28;
    document.title = byId('title').textContent = trace.title || 'tilesim trace';
    byId('status').textContent = trace.status;
    byId('status').classList.add(trace.status === 'pass' ? 'pass' : 'fail');
    byId('extent').textContent =
        `${trace.chip}, cycles ${shownCycle(0)}–${shownCycle(trace.cycles - 1)}, ${grouped(trace.events)} events`;
    findings.draw();
    if (findings.first !== undefined && (findings.hasError || trace.ending.length === 0)) {
        timeline.show(cycleAt(findings.first) - CYCLES_AROUND_FINDING / 2, CYCLES_AROUND_FINDING);
        findings.open(findings.first);
        return;
    }
    const isInKernel = (at) => siteAt(at).activity !== 'firmware';
    const [first, last] = [trace.instructions.find(isInKernel), trace.instructions.findLast(isInKernel)];
    if (first !== undefined) {
        const cycles = cycleAt(last) - cycleAt(first) + 1;
        timeline.show(cycleAt(first) - cycles / 20, cycles * 1.1);
    }
    const firstWrite = Math.min(...trace.rows.slice(0, FIRST_SRC_ROW).map((writes) => writes[0] ?? Infinity));
    if (trace.ending.length > 0)
        goTo(trace.cycles);
    else if (firstWrite < Infinity)
        goToRecord(firstWrite);
    else
        goTo(0);
}

openPage();
