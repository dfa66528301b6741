// Sixteen lines of one register file at the end of the cursor's cycle: their high halves, and then their low ones.

const heatMaps = (() => {
    const LINES = 16;
    let file = 'dst', block = 0, picked = null;

    const now = () => endOf(cursor.cycle);
    const blockCount = () => Math.ceil(lineCount(file, now()) / LINES);
    const isPicked = (cell) =>
        picked?.row === cell.row && picked.column === cell.column && Boolean(picked.low) === cell.low;

    function linesOf(number) {
        const first = number * LINES;
        return range(Math.min(LINES, lineCount(file, now()) - first))
            .map((index) => lineOf(file, first + index, now()));
    }

    function readCell(line, column, isLow) {
        const cell = cellOf(line, column, isLow), bits = bitsAt(cell, now());
        if (bits === null)
            return {cell, text: '·', value: 0};
        const reading = readingOf(line.high, now());
        const high = bitsAt(cellOf(line, column, false), now()) ?? 0;
        const low = line.low === null ? null : bitsAt(cellOf(line, column, true), now()) ?? 0;
        const whole = numberOf(reading, file, high, low);
        const isRaw = isLow || reading === 'bits';
        const value = isRaw ? bits : reading === 'float' ? numberOf(reading, file, high, null) : whole;
        return {
            cell,
            value,
            text: isRaw ? hex(bits, 4) : shortText(value),
            isChanged: bits !== (bitsAt(cell, endOf(cursor.cycle - 1)) ?? 0),
            title: () => `${cellName(cell, now())}: ${exactText(whole)} (${hex(high, 4)}${
                low === null ? '' : ` ${hex(low, 4)}`})`,
        };
    }

    function drawCell({cell, text, value, isChanged, title}, largest) {
        const made = element('td', '', text);
        made.classList.toggle('zero', value === 0);
        made.classList.toggle('odd', !Number.isFinite(value));
        made.classList.toggle('changed', Boolean(isChanged));
        made.classList.toggle('picked', isPicked(cell));
        if (value !== 0 && Number.isFinite(value)) {
            const strength = Math.round(22 + 78 * Math.sqrt(Math.abs(value) / largest));
            made.style.background =
                `color-mix(in srgb, var(--${value < 0 ? 'negative' : 'positive'}) ${strength}%, var(--panel))`;
        }
        made.onpointerenter = () => (made.title = title?.() ?? 'Not written so far');
        made.onclick = () => valueHistory.open(cell, now());
        return made;
    }

    function drawHalf(lines, isLow, caption) {
        const cells = lines.map((line) => range(16).map((column) => readCell(line, column, isLow)));
        const largest = Math.max(...cells.flat().map(({value}) => Math.abs(value)).filter(Number.isFinite));
        const written = new Set(cursor.effects.filter(isRowWrite).map(rowWrittenAt));
        const rows = lines.map((line, index) => {
            const row = element(
                'tr', '', element('th', '', line.label), ...cells[index].map((cell) => drawCell(cell, largest)));
            row.classList.toggle('invalid', file === 'dst' && !isValid(line.flag, now()));
            row.classList.toggle('written', written.has(isLow ? line.low : line.high));
            return row;
        });
        const columns =
            element('tr', '', element('th'), ...range(16).map((column) => element('th', '', String(column))));
        const table = element('table', '', element('caption', '', caption), columns, ...rows);
        table.id = isLow ? 'low' : 'high';
        return table;
    }

    function nameOf(lines) {
        if (file === 'lreg')
            return 'LRegs';
        const rows = `rows ${lines[0].label}–${lines.at(-1).label}`;
        if (file === 'dst')
            return `Dst ${rows}`;
        const bank = bankOf(lines[0].high), {owner, format} = bankAt(bank, now());
        return `${FILES[file]} bank ${bank % 2} (${format}, with the ${owner}) ${rows}`;
    }

    function draw() {
        block = clamp(block, 0, blockCount() - 1);
        byId('width').hidden = file !== 'dst';
        for (const tab of byId('files').children)
            tab.setAttribute('aria-pressed', tab.value === file);
        byId('blocks').replaceChildren(...range(blockCount()).map((number) => {
            const lines = linesOf(number);
            const made = button(
                lines.some((line) => latestOf(trace.rows[line.high], now())) ? 'used' : '', '',
                () => show(file, number));
            made.title = nameOf(lines);
            made.setAttribute('aria-pressed', number === block);
            return made;
        }));
        const lines = linesOf(block), isWide = lines[0].low !== null;
        byId('maps').replaceChildren(
            drawHalf(lines, false, `${nameOf(lines)}: ${isWide ? 'high halves' : '16 bits'}`),
            isWide ? drawHalf(lines, true, 'Low halves, in hexadecimal') : '');
    }

    function show(newFile, newBlock = newFile === file ? block : 0) {
        [file, block] = [newFile, newBlock];
        draw();
    }

    // These two take effect at the next drawing.
    function turnTo(cell) {
        const place = locate(cell, now());
        [file, block] = [place.file, Math.floor(place.index / LINES)];
    }
    const pick = (cell) => (picked = cell);

    byId('files').append(...Object.entries(FILES).map(
        ([name, label]) => Object.assign(button('', label, () => show(name)), {value: name})));
    byId('reading').onchange = byId('width').onchange = draw;
    return {draw, show, turnTo, pick, turnBy: (blocks) => show(file, block + blocks)};
})();
