// One entry for each rule at each source line, errors first. The chosen one is spelt out.

const findings = (() => {
    const byPlace = new Map();
    for (const at of trace.findings) {
        const key = `${argumentAt(at)} ${siteAt(at).thread} ${placeText(siteAt(at))}`;
        if (!byPlace.has(key))
            byPlace.set(key, {rule: ruleAt(at), records: []});
        byPlace.get(key).records.push(at);
    }
    const isError = (group) => group.rule.severity === 'error';
    const groups = [...byPlace.values()].sort((one, other) => isError(other) - isError(one));
    let chosen;

    function drawGroup({rule, records}) {
        const index = records.indexOf(chosen), at = records[Math.max(0, index)];
        const entry = element(
            'div', index >= 0 ? 'finding chosen' : 'finding', element('b', rule.severity, `${rule.severity} `),
            link(rule.id, () => open(at)),
            element(
                'span', 'quiet',
                ` ${index >= 0 ? `${grouped(index + 1)} of ` : '× '}${grouped(records.length)}, ${
                    placeText(siteAt(at))}`));
        if (index >= 0) {
            entry.append(
                element('p', '', rule.message), element('p', '', textAt(at)),
                element(
                    'details', '', element('summary', '', `What to do (the rule is ${rule.confidence})`), rule.advice));
        }
        return entry;
    }

    function draw() {
        byId('findings')
            .replaceChildren(
                ...trace.ending.map((line, index) => element('p', index === 0 ? 'error' : '', line)),
                ...groups.map(drawGroup));
        if (!byId('findings').firstChild)
            byId('findings').append(element('p', 'quiet', 'None in this trace.'));
        byId('findings').querySelector('.chosen')?.scrollIntoView({block: 'nearest'});
    }

    // A cell that the instruction changes tells most if it loses its value.
    function tellingCell() {
        const changes = cursor.effects.filter((at) => isRowWrite(at) && cycleAt(at) === cursor.cycle)
                            .flatMap((at) => range(16).map((column) => {
                                const cell = {row: rowWrittenAt(at), column};
                                return {cell, old: bitsAt(cell, before(at)) ?? 0, now: bitsAt(cell, before(at + 1))};
                            }))
                            .filter(({old, now}) => old !== now);
        return (changes.find(({now}) => now === 0) ?? changes[0])?.cell;
    }

    function open(at) {
        chosen = at;
        draw();
        goToRecord(at);
        const cell = tellingCell();
        if (cell)
            valueHistory.open(cell, endOf(cursor.cycle));
    }

    function step(by) {
        const isAtChosen = chosen !== undefined && cycleAt(chosen) === cursor.cycle;
        const earlier = countBy(trace.findings, isAtChosen ? before(chosen) : endOf(cursor.cycle - 1));
        const at = trace.findings[by < 0 ? earlier - 1 : earlier + Number(isAtChosen)];
        if (at !== undefined)
            open(at);
    }

    return {draw, open, step, first: groups[0]?.records[0], hasError: groups.some(isError)};
})();
