"""These tests run under scripts/with-ttnn, as scripts/test --ttnn does."""

import pytest
from host import Host

CHIPS = ["blackhole", "wormhole"]
PEER_VERDICTS = pytest.StashKey[dict]()


def pytest_addoption(parser):
    parser.addoption("--chip", choices=CHIPS, help="one chip alone")
    parser.addoption("--peer", help="a libttsim library, whose results must have the same bits")


def pytest_generate_tests(metafunc):
    if "chip" in metafunc.fixturenames:
        chosen = metafunc.config.getoption("chip")
        metafunc.parametrize("chip", [chosen] if chosen else CHIPS, scope="session")


def pytest_configure(config):
    if config.getoption("peer") and not config.getoption("chip"):
        raise pytest.UsageError("--peer needs the --chip that it simulates")
    config.stash[PEER_VERDICTS] = {}


def pytest_terminal_summary(terminalreporter, config):
    if config.getoption("peer"):
        refusals = {name: cause for name, cause in config.stash[PEER_VERDICTS].items() if cause}
        terminalreporter.line(f"The peer ran {len(config.stash[PEER_VERDICTS]) - len(refusals)} cases, and refused:")
        for name, cause in refusals.items():
            terminalreporter.line(f"  {name}: {cause}")


@pytest.fixture(scope="session")
def ours(chip, tmp_path_factory):
    with Host(chip, TILESIM_OUT=str(tmp_path_factory.mktemp("runs"))) as host:
        yield host


@pytest.fixture(scope="session")
def peer(chip, pytestconfig):
    library = pytestconfig.getoption("peer")
    with Host(chip, "--peer", library) as host:
        yield host if library else None


@pytest.fixture
def peer_verdicts(pytestconfig):
    """For each case, why the peer refused it, or None."""
    return pytestconfig.stash[PEER_VERDICTS]
