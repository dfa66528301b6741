// The steps that one datum descends from.
#pragma once

#include "sim/analysis/history/numbers.h"
#include "sim/analysis/why/replays.h"

namespace tilesim::why {

struct Node;

// A datum as a step found it.
struct Use {
    Datum datum;
    Reading reading;
    std::vector<Node*> writers;           // latest first; several if its halves were written apart
    std::vector<const Step*> passed;      // later steps that left it alone, and say why
    bool is_invalid = false;              // its row's flag was clear, so the step took zero in place of `reading`
    const Step* cleared_by = nullptr;     // that flag
    bool is_unrecorded = false;           // its writer is not known
    Coordinate worker;                    // that names the cells so
    const Accumulation* skips = nullptr;  // unrecorded accumulations lie between it and its writer

    std::optional<double> number() const { return is_invalid ? 0.0 : reading.number; }
};

// What one step did to one datum.
struct Node {
    const Step* step = nullptr;
    Derivation made;
    Reading before;
    Reading after;
    std::vector<Use> operands;
    std::optional<Use> accumulator;
    bool is_blind = false;  // it copies bits without interpreting them
    // The way back to the output.
    Node* reader = nullptr;
    const Use* used_as = nullptr;
};

class Lineage {
public:
    // A span of cycles that would take the lineage further.
    struct Gap {
        Cycle last;
        std::optional<Cell> sum;
        Coordinate worker;
    };

    explicit Lineage(const Replays& replays) : replays_(replays) {}

    // Follows a datum back from just before `reader`, through at most so many more steps. Sums and single operands
    // go first.
    const Use& follow(const Datum& datum, Reading reading, const Step& reader, size_t most_nodes);

    // In the order in which they were reached.
    const std::deque<Node>& nodes() const { return nodes_; }
    const std::vector<Gap>& gaps() const { return gaps_; }

private:
    struct Pending {
        Use* use;
        const Step* step;
        Node* reader;
    };

    const Step* writer_of(Cell cell, const Step& reader, Use& use, bool is_sum);
    const Step& go_to_source(Use& use, const Step& reader);
    void resolve(const Pending& pending, std::deque<Pending>& queue);
    Use use_of(const Node& node, const Datum& datum) const;
    void fill(Node& node, const Use& use) const;

    const Replays& replays_;
    std::deque<Use> roots_;
    std::deque<Step> crossings_;  // stand for readers on other workers
    std::deque<Node> nodes_;
    std::map<std::tuple<const Step*, Cell, uint8_t>, Node*> known_;
    std::vector<Gap> gaps_;
};

// The same datum before any blind copies.
const Use& before_copies(const Use& use);

// The registers that no instruction can write.
bool is_fixed_register(Cell cell);

}  // namespace tilesim::why
