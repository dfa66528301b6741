// The register files at any moment. A cell is {row, column, low}: `row` numbers all physical rows through, and `low`
// picks the low half in Src and the vector registers. In Dst a low half has a physical row of its own.

const FILES = {
    dst: 'Dst',
    srca: 'SrcA',
    srcb: 'SrcB',
    lreg: 'LRegs'
};
const BANK_ROWS = 64, LOW_HALF_OFFSET = 8;

const fileOf = (row) =>
    (row < FIRST_SRC_ROW       ? 'dst' :
         row >= FIRST_LREG_ROW ? 'lreg' :
         bankOf(row) < 2       ? 'srca' :
                                 'srcb');
const bankOf = (row) => Math.floor((row - FIRST_SRC_ROW) / BANK_ROWS);
const isRowWrite = (at) => kindAt(at) >= Kind.row && kindAt(at) <= Kind.lreg;
const rowWrittenAt = (at) => argumentAt(at) & 0xfff;

// Null if nothing has written the row.
function bitsAt({row, column, low}, moment) {
    const at = latestOf(trace.rows[row], moment);
    if (at === undefined)
        return null;
    const first = 2 * (at + 4);
    if (kindAt(at) === Kind.lreg)
        return halfWords[first + 2 * column + (low ? 0 : 1)];
    return !low ? halfWords[first + column] : kindAt(at) === Kind.wideRow ? halfWords[first + 16 + column] : 0;
}

// The latest change of a Dst row's valid flag alone, if it comes after the record `since`.
function flagWriteOf(row, moment, since = -1) {
    const changes = trace.flags[Math.floor(row / FLAG_BLOCK)];
    for (let index = countBy(changes, moment) - 1; index >= 0 && changes[index] > since; --index) {
        const {first, count} = flagsAt(changes[index]);
        if (row >= first && row < first + count)
            return changes[index];
    }
}

function isValid(row, moment) {
    const write = latestOf(trace.rows[row], moment);
    const change = flagWriteOf(row, moment, write);
    return change !== undefined ? flagsAt(change).valid : write === undefined || argumentAt(write) >> 12 === 1;
}

function dstViewAt(moment) {
    const at = latestOf(trace.dstViews, moment);
    const view = at === undefined ? 0 : argumentAt(at);
    const width = byId('width').value;
    return {isWide: width ? width === '32' : (view & 1) === 1, layout: trace.layouts[view >> 1]};
}

function bankAt(bank, moment) {
    const at = latestOf(trace.banks[bank], moment);
    const state = at === undefined ? 0 : argumentAt(at);
    return {owner: state & 4 ? 'matrix unit' : 'unpacker', format: trace.formats[state >> 3]};
}

function readingOf(row, moment) {
    if (byId('reading').value || !fileOf(row).startsWith('src'))
        return byId('reading').value || 'float';
    const {format} = bankAt(bankOf(row), moment);
    return /^(Float16|Bfp\d|Lf8)$/.test(format) ? 'half' : format === 'Int8' ? 'integer' : 'float';
}

// A line is sixteen numbers as a program addresses them: {label, high, low, column, flag}, the rows physical.
function lineCount(file, moment) {
    return file === 'dst' ? (dstViewAt(moment).isWide ? 512 : 1024) : file === 'lreg' ? 2 * LREGS : 2 * BANK_ROWS;
}

function lineOf(file, index, moment) {
    if (file === 'lreg') {
        const row = FIRST_LREG_ROW + (index >> 1);
        return {label: index & 1 ? '+16' : `L${index >> 1}`, high: row, low: row, column: (index & 1) * 16};
    }
    if (file !== 'dst') {
        const row = FIRST_SRC_ROW + (file === 'srcb' ? 2 * BANK_ROWS : 0) + index;
        return {label: String(index % BANK_ROWS), high: row, low: row, column: 0};
    }
    const {isWide, layout} = dstViewAt(moment);
    const high = (isWide ? layout.wide : layout.narrow)[index];
    return {
        label: String(index),
        high,
        low: isWide ? high + LOW_HALF_OFFSET : null,
        column: 0,
        flag: isWide ? layout.flag[index] : high
    };
}

function cellOf(line, column, low) {
    return {row: low ? line.low : line.high, column: line.column + column, low: low && line.low === line.high};
}

// Where the maps show a cell.
function locate({row, column, low}, moment) {
    const file = fileOf(row);
    if (file === 'lreg')
        return {file, index: 2 * (row - FIRST_LREG_ROW) + (column >> 4), low};
    if (file !== 'dst')
        return {file, index: (row - FIRST_SRC_ROW) % (2 * BANK_ROWS), low};
    const {isWide, layout} = dstViewAt(moment);
    const isLow = isWide && (row & LOW_HALF_OFFSET) !== 0;
    return {
        file,
        index: (isWide ? layout.wide : layout.narrow).indexOf(isLow ? row - LOW_HALF_OFFSET : row),
        low: isLow
    };
}

function rowName(row, moment) {
    const {file, index} = locate({row, column: 0}, moment);
    if (file === 'lreg')
        return `L${index >> 1}`;
    return file === 'dst' ? `Dst[${index}]` : `${FILES[file]}${Math.floor(index / BANK_ROWS)}[${index % BANK_ROWS}]`;
}

function cellName(cell, moment) {
    const {file, low} = locate(cell, moment);
    if (file === 'lreg')
        return `${rowName(cell.row, moment)}[${cell.column}]`;
    const half = file === 'dst' && dstViewAt(moment).isWide ? (low ? ' low' : ' high') : '';
    return `${rowName(cell.row, moment).slice(0, -1)},${cell.column}]${half}`;
}

// A half of a Dst number stands alone. Elsewhere both halves are written together, and this gives the whole number.
function valueText(cell, moment, view = moment) {
    const {file, low} = locate(cell, view);
    const bits = bitsAt({...cell, low: false}, moment);
    if (bits === null)
        return 'unwritten';
    const rest = file === 'dst' ? null : bitsAt({...cell, low: true}, moment);
    const raw = `0x${hex(bits, 4)}${rest === null ? '' : hex(rest, 4)}`;
    const reading = readingOf(cell.row, moment);
    const isPart = file === 'dst' && (low || (reading === 'integer' && dstViewAt(view).isWide));
    return isPart || reading === 'bits' ? raw : exactText(numberOf(reading, file, bits, rest));
}
