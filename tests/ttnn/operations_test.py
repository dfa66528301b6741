"""Each case matches torch, and has the peer's bits if a peer is given and can run it."""

import json
import re

import pytest
from case import error_of
from catalogue import CASES
from host import Host, HostEndedError, same_bits

WORKERS = {"blackhole": 140, "wormhole": 80}


@pytest.mark.parametrize("name", CASES)
def test_operation(name, ours, peer, peer_verdicts):
    case = CASES[name]
    expected = case.expected().double()
    # The tolerance must be able to fail: on values in the wrong places, and on values that are a quarter too large.
    assert error_of(expected.roll(1), expected) > case.tolerance
    assert error_of(expected * 1.25, expected) > case.tolerance

    actual = ours.run(name)
    assert actual.shape == expected.shape
    assert error_of(actual, expected) <= case.tolerance
    if peer is None:
        return
    try:
        assert same_bits(actual, peer.run(name))
        peer_verdicts[name] = None
    except HostEndedError as error:
        refusal = re.search(r"ERROR: .*", str(error))
        assert refusal, error
        peer_verdicts[name] = refusal[0]


def test_the_timeline_of_the_transformer_block_shows_every_core(chip, tmp_path):
    with Host(chip, TILESIM_TRACE="timeline", TILESIM_OUT=str(tmp_path)) as host:
        host.run("large.transformer")
    (timeline,) = tmp_path.glob("*/timeline.json")
    events = json.loads(timeline.read_text())["traceEvents"]
    names = {event["pid"]: event["args"]["name"] for event in events if event.get("name") == "process_name"}
    busy = {names[event["pid"]] for event in events if event["ph"] == "X" and event["dur"] > 0}
    assert len({name for name in busy if re.search(r"\d+[-,] ?\d+", name)}) == WORKERS[chip]
