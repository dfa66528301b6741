#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>

#include "models/spec/rules.h"
#include "sim/fuzz/program.h"

namespace tilesim {
class Observer;
class PeerDevice;
}  // namespace tilesim

namespace tilesim::fuzz {

struct Outcome {
    enum class Ending : uint8_t { Done, Hung, Refused };  // our own refusal is Unmodelled

    Ending ending = Ending::Done;
    std::string message;          // of a refusal
    std::set<Rule> findings;      // ours alone
    std::vector<uint8_t> memory;  // if Done
    uint64_t cycles = 0;          // ours alone

    const RuleInfo* first_error() const;
};

// Runs on a chip fresh from reset.
Outcome run_here(const Program& program, const std::vector<Observer*>& observers = {});

// Throws InputError for a file that is no peer.
Arch chip_of_peer(const std::filesystem::path& library);

// Gives each program a tile that no other has used, and so starts the peer only once in many programs.
class Peer {
public:
    Peer(std::filesystem::path library, Arch arch);
    ~Peer();

    Outcome run(const Program& program);

private:
    std::filesystem::path library_;
    Arch arch_;
    std::unique_ptr<PeerDevice> device_;
    unsigned tiles_used_ = 0;
    uint64_t clocks_ = 0;
};

}  // namespace tilesim::fuzz
