// The writes to one cell, latest first, each with links to the cells that it came from.

const valueHistory = (() => {
    const AT_ONCE = 12;
    const trail = [];

    function spotName(spot, at) {
        const cell = cellAtSpot(spot);
        if (cell)
            return cellName(cell, before(at));
        if (spot.space === Space.l1)
            return addressText(spot.index, siteAt(at));
        return spot.space === Space.gpr ? `GPR ${spot.index}` :
                                          `(${spot.bank >> 8},${spot.bank & 255}) 0x${hex(spot.index, 1)}`;
    }

    function* registerWrites(cell, moment) {
        const spot = spotOf(cell), writes = trace.rows[cell.row];
        for (let index = countBy(writes, moment) - 1; index >= -1; --index) {
            const write = writes[index];
            for (let flag; spot.space === Space.dst && (flag = flagWriteOf(cell.row, moment, write)) !== undefined;
                 moment = before(flag)) {
                yield {at: flag, change: `row marked ${flagsAt(flag).valid ? 'valid' : 'invalid'}`};
            }
            if (write === undefined)
                return;
            moment = before(write);
            const step = stepOfWrite(write, spot),
                  derivation = step === undefined ? undefined : derivationOf(step, spot);
            if (derivation === null)
                continue;
            const after = before(write + 1);
            yield {at: write, derivation, change: `${valueText(cell, moment, after)} → ${valueText(cell, after)}`};
        }
    }

    function* memoryWrites(spot, moment) {
        for (let derivation; (derivation = latestDerivation(spot, moment)); moment = before(derivation.step)) {
            yield {at: derivation.step, derivation, change: 'written'};
        }
    }

    function sourceLink({spot, readAt, isExact}) {
        const cell = cellAtSpot(spot), name = spotName(spot, readAt);
        return link(cell && isExact ? `${name} = ${valueText(cell, before(readAt))}` : name, () => {
            visit({cell, spot, name, moment: before(readAt), cycle: cycleAt(readAt), readAt});
        });
    }

    function drawWrite({at, change, derivation}) {
        const site = siteAt(at);
        const sources = derivation ? sourcesOf(derivation) : [];
        const entry = element(
            'div', 'write',
            element(
                'p', '', link(`Cycle ${shownCycle(cycleAt(at))}`, () => goToRecord(at)),
                element('b', 'change', change)),
            element('p', 'code', causeText(site)), element('p', 'quiet', placeText(site)));
        if (!derivation)
            return entry;
        const how = sources.length > 0 ? `${derivation.how} ` : derivation.how === DERIVATIONS[1] ? derivation.how : '';
        entry.append(
            element('p', 'code sources', how, ...sources.map(sourceLink)), element('p', 'warning', derivation.remark));
        if (derivation.settings)
            entry.append(element('p', 'quiet code', derivation.settings));
        if (!derivation.isExact)
            entry.append(element('p', 'quiet', 'For single cells, trace fewer cycles with --trace-cycles.'));
        return entry;
    }

    function drawMore(writes) {
        for (let count = 0; count < AT_ONCE; ++count) {
            const {value, done} = writes.next();
            if (done)
                return byId('history').append(element('div', 'quiet', 'No earlier write in this trace.'));
            byId('history').append(drawWrite(value));
        }
        const more = element('div', '', link('Earlier writes', () => {
                                 more.remove();
                                 drawMore(writes);
                             }));
        byId('history').append(more);
    }

    function draw() {
        const {cell, spot, name, moment, cycle, readAt} = trail.at(-1);
        const value = cell ? ` = ${valueText(cell, moment)}` : '';
        const when = `${readAt === undefined ? 'after' : 'as read in'} cycle ${shownCycle(cycle)}`;
        byId('back').hidden = trail.length < 2;
        byId('history').replaceChildren(
            element('p', '', element('b', '', name + value), element('span', 'quiet', ` ${when}`)));
        drawMore(cell ? registerWrites(cell, moment) : memoryWrites(spot, moment));
        byId('history').scrollTop = 0;
        heatMaps.pick(cell);
        goTo(
            cycle,
            readAt === undefined ? (cycle === cursor.cycle ? cursor.instruction : undefined) :
                                   instructionBehind(readAt),
            cell);
    }

    function visit(place) {
        trail.push(place);
        draw();
    }

    function open(cell, moment) {
        trail.length = 0;
        visit({cell, name: cellName(cell, moment), moment, cycle: cursor.cycle});
    }

    function back() {
        if (trail.length < 2)
            return;
        trail.pop();
        draw();
    }

    byId('back').onclick = back;
    return {open, back};
})();
