// The one device under both front ends: a chip, and all that follows from the host's accesses to it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>

#include "models/spec/chip_spec.h"

namespace tilesim {

class Chip;

// The card cannot go on. The text is the whole report for the user; a front end prints it and ends the host program.
class CardError : public std::runtime_error {
public:
    // The values are the command's exit codes.
    enum class Fault : uint8_t { Kernel = 1, Input = 2, Simulator = 3 };

    CardError(Fault fault, const std::string& report) : std::runtime_error(report), fault_(fault) {}

    int exit_code() const { return static_cast<int>(fault_); }

private:
    Fault fault_;
};

// Places are on NoC 0, untranslated. Anything may throw CardError, after which only close() is of use.
// One thread at a time may call it.
class Card {
public:
    // Reads the TILESIM_* variables, which docs/launches.md lists. It keeps a copy of `spec`.
    explicit Card(const ChipSpec& spec);
    ~Card();  // closes

    // These take no simulated time.
    void write(Coordinate tile, uint64_t address, std::span<const uint8_t> bytes);
    void read(Coordinate tile, uint64_t address, std::span<uint8_t> bytes);
    void release(Coordinate worker);  // BRISC alone
    void hold(Coordinate worker);     // all five cores

    // Lets the chip run until it is idle, or for a slice of well under a second. Returns true if the host would gain by
    // waiting for another slice. Call it only around the host's reads: cores that the host starts between two calls
    // start in the same cycle, as one launch. It is cheap when there is nothing to do.
    bool settle();

    // Finishes the run's files and prints its summary. It never throws, and a second call does nothing.
    // Returns 0, or the exit code if a launch that was still under way has to stop the run.
    int close() noexcept;

    // To plug in endpoints and translate places. Accesses must go through the card.
    Chip& chip();
    const ChipSpec& spec() const;

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace tilesim
