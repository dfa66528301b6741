// Decodes the records that html_records.h describes. A record is known by its place among the words, which also
// orders it in time. Cycles count from the trace's first.

const Kind = {
    span: 0,
    row: 1,
    wideRow: 2,
    lreg: 3,
    flags: 4,
    bank: 5,
    semaphore: 6,
    dstView: 7,
    setting: 8,
    transfer: 9,
    note: 10,
    finding: 11,
    step: 12,
    pattern: 13,
};
const SpanKind = {
    instruction: 0,
    stall: 1,
    call: 2,
    busy: 3,
    code: 4,
    wait: 5
};
const FIXED_WORDS = [4, 12, 20, 36, 4, 4, 4, 4, 6, 7];
const FIRST_SRC_ROW = 1024, FIRST_LREG_ROW = 1280, LREGS = 17, FLAG_BLOCK = 64;
const THREAD_OF_CORE = {
    trisc0: 'unpack',
    trisc1: 'math',
    trisc2: 'pack'
};

function decodeWords() {
    const chunks = [...document.querySelectorAll('script[type="text/plain"]')];
    const bytes = new Uint8Array(chunks.reduce((sum, chunk) => sum + (chunk.textContent.length / 4) * 3, 0));
    let size = 0;
    for (const chunk of chunks) {
        const text = atob(chunk.textContent);
        for (let index = 0; index < text.length; ++index)
            bytes[size + index] = text.charCodeAt(index);
        size += text.length;
        chunk.remove();
    }
    return new Uint32Array(bytes.buffer, 0, size / 4);
}

const words = decodeWords();
const halfWords = new Uint16Array(words.buffer, 0, 2 * words.length);
const utf8 = new TextDecoder();

const kindAt = (at) => words[at] & 15;
const argumentAt = (at) => words[at] >>> 4;
const cycleAt = (at) => words[at + 1];
const siteAt = (at) => trace.sites[words[at + 2]];
const ruleAt = (at) => trace.rules.find((rule) => rule.number === argumentAt(at));
const textAt = (at) => utf8.decode(new Uint8Array(words.buffer, 4 * (at + 5), words[at + 4]));
const nextRecord = (at) => at + (kindAt(at) < Kind.note ? FIXED_WORDS[kindAt(at)] : 5 + ((words[at + 4] + 3) >>> 2));
const spanKindAt = (at) => (argumentAt(at) >> 8) & 15;
const isInstruction = (at) => kindAt(at) === Kind.span && spanKindAt(at) === SpanKind.instruction;

function indexRecords() {
    const lists = (count) => range(count).map(() => []);
    const found = {
        header: [],
        summary: [],
        sites: [],
        rules: [],
        zones: [],
        remarks: [],
        settings: [],
        spans: lists(256),
        instructions: [],
        rows: lists(FIRST_LREG_ROW + LREGS),
        flags: lists(FIRST_SRC_ROW / FLAG_BLOCK),
        banks: lists(4),
        semaphores: lists(8),
        dstViews: [],
        transfers: [],
        findings: [],
        steps: [],
        patterns: [],
        events: 0,
    };
    for (let at = 0; at < words.length; at = nextRecord(at), ++found.events) {
        const argument = argumentAt(at);
        switch (kindAt(at)) {
            case Kind.span:
                found.spans[argument & 255].push(at);
                if (isInstruction(at))
                    found.instructions.push(at);
                break;
            case Kind.row:
            case Kind.wideRow:
            case Kind.lreg: found.rows[argument & 0xfff].push(at); break;
            case Kind.flags: {
                const {first, count} = flagsAt(at);
                for (let block = Math.floor(first / FLAG_BLOCK); block * FLAG_BLOCK < first + count; ++block)
                    found.flags[block].push(at);
                break;
            }
            case Kind.bank: found.banks[argument & 3].push(at); break;
            case Kind.semaphore: found.semaphores[argument & 255].push(at); break;
            case Kind.dstView: found.dstViews.push(at); break;
            case Kind.transfer:
                if (argument & 3)
                    found.transfers.push(at);
                break;
            case Kind.finding: found.findings.push(at); break;
            case Kind.step: found.steps.push(at); break;
            case Kind.pattern: found.patterns.push(at); break;
            case Kind.note: {
                const [type, value] = JSON.parse(textAt(at));
                found[type].push(value);
                --found.events;
            }
        }
    }
    for (const site of found.sites)
        site.thread = THREAD_OF_CORE[site.core] ?? site.core;
    return {...found, ...found.header[0], ...found.summary[0]};
}

function flagsAt(at) {
    const argument = argumentAt(at);
    return {first: argument & 1023, count: (argument >> 10) & 2047, valid: argument >> 21 === 1};
}

const trace = indexRecords();

// A moment is a test that the records before it pass.
const endOf = (cycle) => (at) => cycleAt(at) <= cycle;
const before = (record) => (at) => at < record;
const countBy = (records, moment) => countWhile(records.length, (index) => moment(records[index]));
const latestOf = (records, moment) => records[countBy(records, moment) - 1];

const shownCycle = (cycle) => grouped(trace.firstCycle + cycle);
const hasSameCause = (one, other) => words[one + 3] === words[other + 3] && siteAt(one).core === siteAt(other).core &&
    siteAt(one).pc === siteAt(other).pc && siteAt(one).text === siteAt(other).text;

function causeText(site) {
    return site.text ??
        (site.core === 'host' ? 'the host, or before the trace' : `${site.core} at 0x${hex(site.pc, 1)}`);
}

function placeText(site) {
    const kernel = trace.kernels[site.kernel]?.name;
    return site.core === 'host' ?
        '' :
        [site.activity, site.source && `at ${site.source}`, kernel && `in ${kernel}`].filter(Boolean).join(' ');
}

function addressText(address, site) {
    const buffer = trace.kernels[site.kernel]?.buffers.find(
        (each) => address >= each.address && address < each.address + each.bytes);
    return buffer ? `${buffer.name}+${address - buffer.address}` : `L1 0x${hex(address, 1)}`;
}

// The instruction behind a record, if the trace has it. No effect lands this many instructions after its cause.
function instructionBehind(at) {
    const LONGEST_DELAY = 20000;
    if (!siteAt(at).text)
        return undefined;
    const end = countBy(trace.instructions, endOf(cycleAt(at)));
    return trace.instructions.slice(Math.max(0, end - LONGEST_DELAY), end).findLast((each) => hasSameCause(each, at));
}

function effectsOf(instruction) {
    const LONGEST_DELAY = 20000;
    const effects = [];
    for (let at = instruction, seen = 0; at < words.length && seen < LONGEST_DELAY; at = nextRecord(at), ++seen) {
        if (kindAt(at) !== Kind.span && kindAt(at) !== Kind.note && hasSameCause(at, instruction))
            effects.push(at);
    }
    return effects;
}
