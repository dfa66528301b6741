#include "sim/device/socket/server.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <vector>

#include "models/spec/grid.h"
#include "sim/device/card.h"
#include "sim/device/socket/channel.h"
#include "sim/device/socket/target.h"
#include "sim/job/input_error.h"
#include "sim/job/soc_descriptor.h"
#include "sim/toolchain/subprocess.h"

namespace tilesim {

namespace {

constexpr Coordinate kEveryWorker{0, 0};

void serve_requests(Channel& channel, Target& target, const ChipSpec& chip) {
    const Target::Abandoned abandoned = [&] { return channel.host_has_left(); };
    std::vector<uint32_t> words;
    std::map<std::pair<uint8_t, uint8_t>, Coordinate> by_translated_place;
    for (const Coordinate worker : chip.workers) {
        const Coordinate place = translated_coordinates(chip, worker);
        by_translated_place[{place.x, place.y}] = worker;
    }
    while (const std::optional<HostRequest> request = channel.receive()) {
        const auto found = by_translated_place.find({request->tile.x, request->tile.y});
        const Coordinate tile = found == by_translated_place.end() ? request->tile : found->second;
        if (request->kind == HostRequest::Kind::Write) {
            target.write(tile, request->address, request->bytes);
        } else if (request->kind == HostRequest::Kind::Read) {
            // The host copies whole words, so it must be given no more than it has room for.
            words.resize(request->size / sizeof(uint32_t));
            const std::span bytes(reinterpret_cast<uint8_t*>(words.data()), words.size() * sizeof(uint32_t));
            target.read(tile, request->address, bytes, abandoned);
            channel.answer(*request, words);
        } else {
            const auto reset = request->kind == HostRequest::Kind::Release ? &Target::release : &Target::hold;
            for (const Coordinate worker : tile == kEveryWorker ? chip.workers : std::vector{tile}) {
                (target.*reset)(worker);
            }
        }
    }
}

int complain(int code, std::string_view heading, const char* message) {
    std::fputs(fmt::format("{}{}\n", heading, message).c_str(), stderr);
    return code;
}

}  // namespace

int report_failure() {
    try {
        throw;
    } catch (const CardError& error) {
        return complain(error.exit_code(), "", error.what());
    } catch (const InputError& error) {
        return complain(static_cast<int>(CardError::Fault::Input), "tilesim: error: ", error.what());
    } catch (const std::exception& error) {
        return complain(static_cast<int>(CardError::Fault::Simulator), "error in tilesim: ", error.what());
    }
}

int serve(const std::filesystem::path& descriptor, const std::filesystem::path& peer, pid_t starter) {
    // The host waits for a second if it finds nobody listening, so this comes first.
    Channel channel(environment("NNG_SOCKET_ADDR"), starter);
    std::unique_ptr<Target> target;
    try {
        ChipSpec chip = read_soc_descriptor(descriptor);
        chip.translates_coordinates = true;  // tt-metal's kernels name a core in one way on both NoCs
        target = peer.empty() ? card_target(chip) : peer_target(peer, chip);
        serve_requests(channel, *target, chip);
        return EXIT_SUCCESS;
    } catch (const std::exception&) {
        const int code = report_failure();
        target.reset();  // the run's files are whole before anyone looks for them
        channel.end_host();
        return code;
    }
}

}  // namespace tilesim
