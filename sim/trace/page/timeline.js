// The timeline. Drawing costs a search for each pixel of each track, however many spans there are.

const timeline = (() => {
    const LABELS = 118, AXIS = 18, ROW = 12, WIDEST_CYCLE = 120;
    const HUES = {unpacker: 200, matrix: 28, vector: 285, packer: 140, config: 55, sync: 315, scalar: 175};
    const canvas = byId('timeline');
    const context = canvas.getContext('2d');
    let from = 0, cycles = trace.cycles, colours;

    const isWaiting = (at) =>
        kindAt(at) === Kind.span && (spanKindAt(at) === SpanKind.stall || spanKindAt(at) === SpanKind.wait);
    const untilAt = (at) => (kindAt(at) === Kind.span && !isInstruction(at) ? words[at + 3] : cycleAt(at) + 1);
    const tint = (hue) => `hsl(${hue} 52% ${colours.lightness})`;
    // Red is left to errors.
    const tintOf = (name) => tint(35 + [...name].reduce((hue, letter) => (hue * 47 + letter.codePointAt(0)) % 263, 7));

    function describe(at) {
        const site = siteAt(at), place = placeText(site);
        if (kindAt(at) === Kind.finding) {
            return {
                label: ruleAt(at).id,
                colour: colours[ruleAt(at).severity],
                ink: colours.page,
                detail: `${ruleAt(at).message}\n${place}`
            };
        }
        if (kindAt(at) === Kind.transfer)
            return {label: '', colour: colours.accent, detail: transferText(at)};
        if (isWaiting(at)) {
            const label = (spanKindAt(at) === SpanKind.stall ? trace.stalls : trace.waits)[argumentAt(at) >> 12];
            return {label, colour: colours.stall, ink: colours.quiet, detail: `${site.text ?? ''}\n${place}`};
        }
        if (!site.text) {
            const label = spanKindAt(at) === SpanKind.busy ? 'busy' : site.activity;
            return {label, colour: label === 'firmware' ? colours.firmware : tintOf(label), detail: place};
        }
        return {
            label: site.text.split(' ')[0],
            colour: tint(HUES[site.unit] ?? 240),
            detail: `${isInstruction(at) ? site.text : ''}\n${place}`
        };
    }

    // `busy` sums the cycles of the spans before each, waits apart.
    function recordTrack(name, records) {
        const busy = new Uint32Array(records.length + 1);
        records.forEach(
            (at, index) => (busy[index + 1] = busy[index] + (isWaiting(at) ? 0 : untilAt(at) - cycleAt(at))));
        return {
            name,
            busy,
            records,
            count: records.length,
            isMarks: records.length > 0 && kindAt(records[0]) !== Kind.span,
            from: (index) => cycleAt(records[index]),
            until: (index) => untilAt(records[index]),
            describe: (index) => describe(records[index]),
        };
    }

    // A track for each depth of nesting.
    function zoneTracks(name, zones) {
        const levels = [];
        for (const zone of zones) {
            const free = levels.find((level) => level.at(-1).until <= zone.from);
            free ? free.push(zone) : levels.push([zone]);
        }
        return levels.map((level) => ({
                              name,
                              count: level.length,
                              isMarks: true,
                              from: (index) => level[index].from,
                              until: (index) => level[index].until,
                              describe: (index) => ({
                                  label: level[index].name,
                                  colour: level[index].source ? tintOf(level[index].name) : colours.firmware,
                                  detail: level[index].source
                              }),
                          }));
    }

    const tracks =
        trace.tracks
            .flatMap(
                (name, number) =>
                    [recordTrack(
                         name,
                         {findings: trace.findings, 'noc transfers': trace.transfers}[name] ?? trace.spans[number]),
                     ...zoneTracks(name, trace.zones.filter((zone) => zone.track === number)),
    ]).filter((track) => track.count > 0);

    const scale = () => Math.max(1, canvas.clientWidth - LABELS) / cycles;
    const cycleUnder = (x) => from + (x - LABELS) / scale();
    const firstEndingAfter = (track, cycle) => countWhile(track.count, (index) => track.until(index) <= cycle);

    // Spans narrower than a pixel become one bar, as high as the share of the pixel that is busy.
    function drawTrack(track, y, pixels) {
        const xOf = (cycle) => LABELS + (clamp(cycle, from, from + cycles) - from) * pixels;
        for (let index = firstEndingAfter(track, from); index < track.count && track.from(index) < from + cycles;) {
            const x = xOf(track.from(index)), width = xOf(track.until(index)) - x;
            if (width >= 1) {
                const {label, colour, ink} = track.describe(index++);
                context.fillStyle = colour;
                context.fillRect(x, y, width > 3 ? width - 1 : Math.max(width, track.isMarks ? 2 : 0), ROW - 1);
                const letters = Math.floor((width - 4) / colours.letterWidth);
                context.fillStyle = ink ?? colours.text;
                if (letters >= 3)
                    context.fillText(
                        label.length > letters ? `${label.slice(0, letters - 1)}…` : label, x + 2, y + ROW - 3);
                continue;
            }
            const end = Math.max(index + 1, firstEndingAfter(track, from + (Math.floor(x) + 1 - LABELS) / pixels));
            const share =
                track.isMarks ? 1 : (track.busy[end] - track.busy[index]) / (track.until(end - 1) - track.from(index));
            context.fillStyle = track.isMarks ? track.describe(index).colour : colours.stall;
            context.fillRect(Math.floor(x), y, track.isMarks ? 2 : 1, ROW - 1);
            if (!track.isMarks) {
                const height = share === 0 ?
                    0 :
                    Math.max(1, Math.min(1, (track.busy[end] - track.busy[index]) * pixels) * (ROW - 1));
                context.fillStyle = colours.accent;
                context.fillRect(Math.floor(x), y + ROW - 1 - height, 1, height);
            }
            index = end;
        }
    }

    function drawAxis(pixels, height) {
        const decade = 10 ** Math.floor(Math.log10(Math.max(1, 100 / pixels)));
        const step = [1, 2, 5, 10].map((factor) => factor * decade).find((each) => each * pixels >= 100);
        for (let shown = Math.ceil((trace.firstCycle + from) / step) * step; shown < trace.firstCycle + from + cycles;
             shown += step) {
            const x = Math.round(LABELS + (shown - trace.firstCycle - from) * pixels);
            context.fillStyle = colours.rule;
            context.fillRect(x, 4, 1, height);
            context.fillStyle = colours.quiet;
            context.fillText(grouped(shown), x + 4, AXIS - 5);
        }
    }

    function draw() {
        const height = AXIS + tracks.length * ROW + 2, style = getComputedStyle(canvas);
        canvas.style.height = `${height}px`;
        canvas.width = canvas.clientWidth * devicePixelRatio;
        canvas.height = height * devicePixelRatio;
        context.scale(devicePixelRatio, devicePixelRatio);
        colours = Object.fromEntries([
            'page', 'text', 'quiet', 'rule', 'stall', 'firmware', 'accent', 'error', 'warning', 'lightness', 'mono'
        ].map((name) => [name, style.getPropertyValue(`--${name}`)]));
        context.font = `10px ${colours.mono}`;
        colours.letterWidth = context.measureText('m').width;
        const pixels = scale();
        drawAxis(pixels, height);
        tracks.forEach((track, row) => {
            context.fillStyle = track.name.endsWith('thread') ? colours.text : colours.quiet;
            context.fillText(track.name, 10, AXIS + (row + 1) * ROW - 3.5);
            drawTrack(track, AXIS + row * ROW, pixels);
        });
        if (cursor.cycle + 1 > from) {
            context.strokeStyle = colours.text;
            context.strokeRect(
                Math.round(LABELS + (cursor.cycle - from) * pixels) - 0.5, AXIS - 2.5, Math.round(pixels),
                height - AXIS + 2);
        }
    }

    function show(newFrom, newCycles) {
        cycles = clamp(newCycles, Math.min(trace.cycles, canvas.clientWidth / WIDEST_CYCLE), trace.cycles);
        from = clamp(newFrom, 0, trace.cycles - cycles);
        draw();
    }

    function zoom(factor, around = cursor.cycle + 0.5) {
        const limited = clamp(factor, Math.min(1, canvas.clientWidth / WIDEST_CYCLE / cycles), trace.cycles / cycles);
        show(around - (around - from) * limited, cycles * limited);
    }

    function spanUnder(event) {
        const track = tracks[Math.floor((event.offsetY - AXIS) / ROW)];
        if (!track || event.offsetX < LABELS)
            return {};
        const index = firstEndingAfter(track, cycleUnder(event.offsetX - (track.isMarks ? 2 : 0)));
        return index < track.count && track.from(index) <= cycleUnder(event.offsetX + (track.isMarks ? 2 : 0)) ?
            {track, index} :
            {};
    }

    function showTip(event) {
        const tip = byId('tip'), {track, index} = spanUnder(event);
        tip.hidden = !track;
        if (!track)
            return;
        const {label, detail} = track.describe(index);
        tip.textContent = `${label} · ${grouped(track.until(index) - track.from(index))} from cycle ${
            shownCycle(track.from(index))}\n${detail.trim()}`;
        tip.style.left = `${Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 8)}px`;
        tip.style.top = `${event.clientY + 16}px`;
    }

    let drag = null;
    canvas.onpointerdown = (event) => {
        drag = {x: event.clientX, from, moved: false};
        canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
        if (drag && (drag.moved ||= Math.abs(event.clientX - drag.x) > 3))
            show(drag.from - (event.clientX - drag.x) / scale(), cycles);
        showTip(event);
    };
    canvas.onpointerup = (event) => {
        if (drag && !drag.moved && event.offsetX >= LABELS) {
            const {track, index} = spanUnder(event), at = track?.records?.[index];
            if (at !== undefined && kindAt(at) === Kind.finding)
                findings.open(at);
            else if (at !== undefined && isInstruction(at))
                goToRecord(at);
            else
                goTo(Math.floor(cycleUnder(event.offsetX)));
        }
        drag = null;
    };
    canvas.onpointercancel = () => (drag = null);
    canvas.onpointerleave = () => (byId('tip').hidden = true);
    canvas.addEventListener('wheel', (event) => {
        if (event.offsetX < LABELS)
            return;  // scrolls the tracks
        event.preventDefault();
        if (Math.abs(event.deltaX) > Math.abs(event.deltaY))
            show(from + event.deltaX / scale(), cycles);
        else
            zoom(1.003 ** event.deltaY, cycleUnder(event.offsetX));
    }, {passive: false});

    const reveal = () =>
        show(cursor.cycle < from || cursor.cycle + 1 > from + cycles ? cursor.cycle - cycles / 2 : from, cycles);
    return {draw, show, zoom, reveal};
})();
