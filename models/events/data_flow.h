// What each instruction or transfer reads and writes, and the settings that steer it.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "models/events/events.h"
#include "models/isa/config_field.h"

namespace tilesim {

// Where data lies. Each space is a run of numbered cells.
enum class Space : uint8_t {
    L1,        // bytes
    Remote,    // bytes of DRAM or of another tile; the bank is remote_bank(its place)
    SrcA,      // datums, at row * kColumns + column of a bank; a value is the high cell above the low one
    SrcB,      // the same
    Dst,       // half-words, at physical row * kColumns + column
    DstFlags,  // a valid flag for each physical row
    Lreg,      // words, at register * kLregLanes + lane
    Gpr,       // words; the bank is the thread
    Packer,    // bytes that the packer has converted and has yet to write, numbered through the run
};
constexpr unsigned kLregLanes = 32;
constexpr uint16_t remote_bank(Coordinate tile) { return tile.x << 8 | tile.y; }

struct Cell {
    Space space = Space::L1;
    uint16_t bank = 0;
    uint64_t index = 0;

    auto operator<=>(const Cell&) const = default;  // NOLINT(modernize-use-nullptr): it misreads the comparison
};

// Adjacent cells. In Src, Dst and the vector registers they are whole rows or registers, even if some stay as they
// were.
struct Region {
    bool holds(Cell cell) const { return cell.space == space && cell.bank == bank && cell.index - first < count; }
    // The size of `data`.
    size_t bytes() const;
    uint32_t value(uint64_t index) const;

    Space space = Space::L1;
    uint16_t bank = 0;
    uint64_t first = 0;
    uint64_t count = 0;
    const void* data = nullptr;        // the cells in the model's own storage; null where they are not at hand
    std::optional<DataFormat> format;  // of the datums in L1, as the unpacker or packer takes them
};

// A piece of state that steered an effect.
struct Setting {
    enum class Kind : uint8_t {
        Config,        // the bank is the configuration state
        ThreadConfig,  // the bank is the thread
        BankTag,       // the bank is 2 * Src + its number
        DebugFeature,  // `place` gives the bit
        Counter,       // the bank is the thread
    };
    // What it decided.
    enum class Role : uint8_t { Format, Width, Address, Mask, Flush, Accumulation, Fidelity, Function };

    // A configuration field's name in the ISA table, or else the label.
    std::string_view name() const;

    Kind kind = Kind::Config;
    Role role = Role::Format;
    uint8_t bank = 0;
    FieldPlace place{};
    uint32_t value = 0;
    std::string_view label;       // lasts for ever
    Arch arch = Arch::Blackhole;  // whose layout `place` is in
};

// How to read a number from cells.
enum class Coding : uint8_t {
    Bits,      // the step does not interpret them
    Register,  // sign, mantissa and 8-bit exponent, as Src and Dst order them; a second half-word extends the mantissa
    RegisterFp16,
    RegisterInteger,
    Word,    // a vector register's float
    Stored,  // bytes in `format`, lowest first, and then a block format's exponent
};

// The cells of one number: in Dst the high half and then any low half.
struct Datum {
    std::vector<Cell> cells;
    Coding coding = Coding::Bits;
    DataFormat format = DataFormat::Float32;
    uint8_t shift = 0;  // of a datum smaller than a byte
};

// Where one written cell's value came from.
struct Derivation {
    enum class Kind : uint8_t {
        Kept,      // the step left this cell alone
        Constant,  // it depends on no data
        Masked,    // a mask replaced operands[0]
        Move,      // of operands[0], converted if the codings differ; a byte of smaller datums has one for each
        Add,
        Subtract,
        Products,  // the sum of the products of each pair of operands
        Maximum,   // in the matrix unit, of each pair's first operand times the power of two in its second
        Function,  // any other function of the operands
    };

    // The note of a datum that an edge mask lets through, while it stops others.
    static constexpr std::string_view kPassesMask = "the edge mask lets it through";

    Kind kind = Kind::Kept;
    Datum result;  // the whole number that the cell is part of
    std::vector<Datum> operands;
    std::optional<Datum> accumulator;  // what the result was added to or compared with
    std::vector<Cell> flags;           // the valid flags of Dst operands; a clear one made its operand read as zero
    std::string_view note;             // lasts for ever
};

// Maps a written cell to its derivation. It refers to nothing in the model, so it may be kept and called later.
using Derive = std::function<Derivation(Cell)>;

// One step of an instruction or transfer, at the cycle in which it happens. An instruction that samples, reads and
// writes at different cycles takes a step for each: those of a Tensix instruction share its thread and serial, and
// data passes between them through Space::Packer.
//
// Observer::on gets it before the step, when the regions hold their old values, and Observer::after once it is done.
class DataFlow {
public:
    DataFlow(Cycle at, Cause by, Engine in) : cycle(at), cause(by), engine(in) {}

    // Those that were sampled in this cycle. They are worked out on demand, so ask in Observer::on.
    virtual std::vector<Setting> settings() const { return {}; }
    // Likewise. It is empty if the step writes nothing.
    virtual Derive derive() const { return {}; }

    Cycle cycle;
    Cause cause;
    Engine engine;  // a core's access to Dst counts as Engine::Scalar, and has no cause.issue
    std::span<const Region> reads;
    std::span<const Region> writes;

protected:
    ~DataFlow() = default;
};

}  // namespace tilesim
