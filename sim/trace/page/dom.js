// All text reaches the page through these, as text nodes.

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
    const made = document.createElement(tag);
    if (className)
        made.className = className;
    made.append(...children.filter(Boolean));
    return made;
}

function button(className, label, action) {
    const made = element('button', className, label);
    made.onclick = action;
    return made;
}

const link = (label, action) => button('link', label, action);
const clamp = (value, lowest, highest) => Math.max(lowest, Math.min(highest, value));
const grouped = (number) => number.toLocaleString('en-US');
const range = (count) => Array.from({length: count}, (_, index) => index);

// How many of the first `count` indexes pass a test that holds up to some point and never after.
function countWhile(count, passes) {
    let low = 0;
    while (low < count) {
        const middle = (low + count) >>> 1;
        if (passes(middle))
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}
