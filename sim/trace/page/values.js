// Reads numbers from cells. Src and Dst keep the exponent below the upper mantissa bits.

const hex = (value, digits) => value.toString(16).padStart(digits, '0');

const scratch = new DataView(new ArrayBuffer(4));

function floatOf(word) {
    scratch.setUint32(0, word);
    return scratch.getFloat32(0);
}

function halfOf(sign, mantissa, exponent) {
    return (sign ? -1 : 1) * (exponent ? (1 + mantissa / 1024) * 2 ** (exponent - 15) : 0);
}

// The 32 bits in their usual order.
function wordOf(file, high, low) {
    return file === 'lreg' ? (high << 16) | low :
                             ((high & 0x8000) << 16) | ((high & 0xff) << 23) | ((high & 0x7f00) << 8) | low;
}

// `low` is null for a 16-bit row of Dst, or for a high half alone.
function numberOf(reading, file, high, low) {
    const sign = high >> 15;
    const isSrc = file.startsWith('src');
    const mantissa = isSrc ? ((high >> 5) & 0x3f8) | (low >> 13) : (high >> 5) & 0x3ff;
    if (reading === 'half' && file !== 'lreg')
        return halfOf(sign, mantissa, high & 31);
    const word = wordOf(file, high, low);
    if (reading !== 'integer')
        return floatOf(word);
    if (file === 'lreg')
        return word;
    return (sign ? -1 : 1) * (isSrc || low === null ? mantissa : word & 0x7fffffff);
}

// The fewest digits that give the same float again.
function exactText(value) {
    if (!Number.isFinite(value) || (Number.isInteger(value) && Math.abs(value) < 2 ** 32))
        return Object.is(value, -0) ? '-0' : String(value);
    return String(
        range(9).map((digits) => Number(value.toPrecision(digits + 1))).find((near) => Math.fround(near) === value));
}

// At most five characters, where that is possible.
function shortText(value) {
    if (!Number.isFinite(value))
        return String(value).replace('Infinity', 'inf');
    for (let digits = 5; digits > 1; --digits) {
        const text = String(Number(value.toPrecision(digits))).replace(/^(-?)0\./, '$1.');
        if (text.length <= 5)
            return text;
    }
    return value.toExponential(0).replace('+', '');
}
