// Which step wrote a cell, and from which cells: see html_flow.h. A spot is a cell as the models number them:
// {space, bank, index}.

const Space = {
    l1: 0,
    remote: 1,
    srcA: 2,
    srcB: 3,
    dst: 4,
    dstFlags: 5,
    lreg: 6,
    gpr: 7,
    packer: 8
};
const DERIVATIONS = [
    'kept', 'a constant', 'a mask in place of', 'from', 'the sum of', 'the difference of', 'products of',
    'the maximum of', 'a function of'
];

function spotOf({row, column}) {
    const file = fileOf(row);
    if (file === 'dst')
        return {space: Space.dst, bank: 0, index: 16 * row + column};
    if (file === 'lreg')
        return {space: Space.lreg, bank: 0, index: 32 * (row - FIRST_LREG_ROW) + column};
    return {space: Space.srcA + (bankOf(row) >> 1), bank: bankOf(row) & 1, index: 16 * (row % BANK_ROWS) + column};
}

// Undefined outside the register files.
function cellAtSpot({space, bank, index}) {
    if (space === Space.dst)
        return {row: index >> 4, column: index & 15};
    if (space === Space.lreg)
        return {row: FIRST_LREG_ROW + (index >> 5), column: index & 31};
    if (space === Space.srcA || space === Space.srcB) {
        return {row: FIRST_SRC_ROW + (2 * (space - Space.srcA) + bank) * BANK_ROWS + (index >> 4), column: index & 15};
    }
}

function spotInRegion(step, region, offset) {
    const at = step + 9 + 3 * region;
    return {space: words[at] & 255, bank: words[at] >>> 8, index: words[at + 1] + offset};
}

// A spot's place among all that a step writes, or -1.
function placeAmongWrites(step, {space, bank, index}) {
    for (let at = step + 9, earlier = 0; at < step + 9 + 3 * words[step + 7]; earlier += words[at + 2], at += 3) {
        if (words[at] === (space | (bank << 8)) && index >= words[at + 1] && index < words[at + 1] + words[at + 2])
            return earlier + index - words[at + 1];
    }
    return -1;
}

// Null if the step left the spot alone. Without a pattern, a copy's cells keep their order, and of other steps only the
// regions are known.
function derivationOf(step, spot) {
    const place = placeAmongWrites(step, spot);
    if (place < 0)
        return null;
    const settings = trace.settings[words[step + 6] - 1];
    if (words[step + 5] === 0) {
        const reads = range(words[step + 8]).map((index) => words[step + 7] + index);
        const isExact = argumentAt(step) === 1 && reads.length <= 1;
        const sources = reads.map((region) => spotInRegion(step, region, isExact ? place : 0));
        return {step, how: isExact ? 'from' : 'from the regions that start at', sources, isExact};
    }
    let at = trace.patterns[words[step + 5] - 1] + 5;
    for (let skipped = 0; skipped < place; ++skipped)
        at += 1 + (words[at] >>> 16);
    if ((words[at] & 15) === 0)
        return null;
    const sources = [...words.subarray(at + 1, at + 1 + (words[at] >>> 16))].map(
        (word) => spotInRegion(step, word >>> 20, word & 0xfffff));
    return {
        step,
        how: DERIVATIONS[words[at] & 15],
        remark: trace.remarks[(words[at] >> 4) & 0xfff],
        settings,
        sources,
        isExact: true
    };
}

function latestDerivation(spot, moment) {
    for (let index = countBy(trace.steps, moment) - 1; index >= 0; --index) {
        const derivation = derivationOf(trace.steps[index], spot);
        if (derivation)
            return derivation;
    }
}

// The step of a row's write lies beside it, in the same cycle.
function stepOfWrite(write, spot) {
    const first = countBy(trace.steps, endOf(cycleAt(write) - 1)), end = countBy(trace.steps, endOf(cycleAt(write)));
    return trace.steps.slice(first, end).find((step) => hasSameCause(step, write) && placeAmongWrites(step, spot) >= 0);
}

// The sources of a derivation, each with the record before which it was read. Bytes on their way through the packer
// give way to what they came from, and a run of bytes to its first.
function sourcesOf({step, sources, isExact}) {
    const isBytes = ({space}) => space === Space.l1 || space === Space.remote || space === Space.packer;
    const follows = (spot, last) => isBytes(spot) && last?.space === spot.space && last.index + 1 === spot.index;
    return sources.filter((spot, index) => !follows(spot, sources[index - 1])).flatMap((spot) => {
        if (spot.space !== Space.packer)
            return [{spot, readAt: step, isExact}];
        const earlier = latestDerivation(spot, before(step));
        return earlier ? sourcesOf({...earlier, isExact: isExact && earlier.isExact}) : [];
    });
}
