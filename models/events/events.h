#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "models/spec/basics.h"
#include "models/spec/data_format.h"
#include "models/spec/rules.h"

namespace tilesim {

// The RISC-V instruction behind something. For an expanded Tensix instruction, it is the push of the MOP or REPLAY.
struct Origin {
    uint32_t pc = 0;
    Core core = Core::Host;
};

// A Tensix instruction as it leaves its thread's wait gate.
struct Issue {
    Cycle cycle = 0;
    uint64_t serial = 0;  // counts its thread's instructions from 0
    Origin origin;
    uint32_t word = 0;
    uint16_t thread = 0;
    Arch arch = Arch::Blackhole;  // whose encoding the word is in
};

// Who did something: a Tensix instruction or, without one, the RISC-V instruction at the origin.
struct Cause {
    Cause(const Issue& instruction) : origin(instruction.origin), issue(&instruction) {}
    Cause(Origin place) : origin(place) {}

    Origin origin;
    const Issue* issue = nullptr;
};

// Why a thread issues nothing.
enum class Stall : uint8_t {
    None,
    NoInstruction,
    Semaphore,
    Mutex,
    SrcAData,  // the matrix unit waits for an unpacker to hand over a bank
    SrcBData,
    SrcASpace,  // an unpacker waits for the matrix unit to release a bank
    SrcBSpace,
    DstHazard,
    MatrixBusy,
    VectorBusy,
    UnpackerBusy,
    PackerBusy,
    ScalarBusy,
    ConfigBusy,
    SyncBusy,
    MoverBusy,
    Stream,     // STREAMWAIT
    CoreStore,  // its core's store to a Tensix register is still on its way
    Expander,   // a MOP or REPLAY is starting or ending, or instructions are being recorded
    WaitGateLag,
};
std::string_view name_of(Stall stall);

enum class Src : uint8_t { A, B };
enum class BankOwner : uint8_t { Unpacker, Matrix };

// Observers get the events below in cycle order. References and pointers in them last for the call alone.

// Comes before the instruction's effects.
struct InstructionIssued {
    const Issue& issue;
};

// Holds until the thread's next InstructionIssued or ThreadStalled.
struct ThreadStalled {
    Cycle cycle;
    uint32_t thread;
    Stall reason;
    const Issue* waiting;  // null for Stall::NoInstruction
};

// What a profile gives the utilisation of.
enum class Engine : uint8_t { Unpacker0, Unpacker1, Matrix, Vector, Packer, Scalar, Config, Mover, Noc0, Noc1 };
constexpr unsigned kEngineCount = static_cast<unsigned>(Engine::Noc1) + 1;

// An engine can take no other work from `from` up to `until`, which may lie ahead. One engine's spans come in order
// and never overlap.
struct EngineOccupied {
    Cause cause;
    Engine engine;
    Cycle from;
    Cycle until;
};

// One physical row of 16-bit cells, after the write. A 32-bit write gives two events.
struct DstWritten {
    Cycle cycle;
    Cause cause;
    uint32_t row;
    const Row& cells;
    bool valid;
};

// Valid flags of physical rows changed while their data stayed.
struct DstFlagsWritten {
    Cycle cycle;
    Cause cause;
    uint32_t first_row;
    uint32_t rows;
    bool valid;
};

struct SrcWritten {
    Cycle cycle;
    Cause cause;
    Src src;
    uint32_t bank;
    uint32_t row;
    const WideRow& datums;
};

// One of the vector unit's registers, after the write.
struct LregWritten {
    Cycle cycle;
    Cause cause;
    uint32_t index;
    const std::array<uint32_t, 32>& lanes;
};

// A bank's owner or format tag changed.
struct BankChanged {
    Cycle cycle;
    Cause cause;
    Src src;
    uint32_t bank;
    BankOwner owner;
    DataFormat tag;
};

struct ConfigWritten {
    Cycle cycle;
    Cause cause;
    bool per_thread;
    uint32_t bank;  // the thread if per_thread, and otherwise the configuration state
    uint32_t word;
    uint32_t before;
    uint32_t after;
    Arch arch = Arch::Blackhole;  // whose layout the word has
};

struct GprWritten {
    Cycle cycle;
    Cause cause;
    uint32_t thread;
    uint32_t index;
    uint32_t value;
};

struct SemaphoreChanged {
    Cycle cycle;
    Cause cause;
    uint32_t index;
    uint32_t value;
    uint32_t maximum;
};

struct DebugFeaturesWritten {
    Cycle cycle;
    Cause cause;
    uint32_t before;
    uint32_t after;
};

// The packer's output landed in L1.
struct L1Packed {
    Cycle cycle;
    Cause cause;
    uint32_t address;
    uint32_t bytes;
};

// The data of a NoC read has landed, or that of a write or an atomic has left. Places are those of NoC 0.
struct NocTransferred {
    Cycle cycle;
    Cause cause;
    bool write;
    Coordinate remote;
    uint64_t remote_address;
    uint32_t local_address;
    uint32_t bytes;
    Cycle start = 0;  // of the request
    uint8_t noc = 0;
    Coordinate remote_end = remote;  // a broadcast's other corner
    bool is_atomic = false;
};

// Another tile's write or atomic has landed in this one.
struct NocArrived {
    Cycle cycle;
    Coordinate sender;
    Origin sent_by;
    Cycle sent_at;
    uint32_t address;
    uint32_t bytes;
    uint8_t noc;
    bool is_atomic;
};

// This tile has sent an atomic, or a write of at most 16 bytes, to a worker. A broadcast gives one for each receiver.
struct NocSignalled {
    Cycle cycle;
    Cause cause;
    Coordinate target;
    uint32_t address;
    uint32_t value;  // the first word, or the operand
    bool is_atomic;
};

// State that outlives a kernel changed: one of kModes, the debug features, or a vector constant. It is rare enough for
// every run to observe.
struct ModeChanged {
    enum class Kind : uint8_t { Config, DebugFeatures, VectorConstant };

    Cycle cycle;
    Cause cause;
    Kind kind;
    uint32_t index;  // of the configuration word or the LReg
    uint32_t before;
    uint32_t after;  // of an LReg: the first lane that is not as at reset, if any is
};

// A stream register was written. Software counts the pages of circular buffers in these.
struct StreamWritten {
    Cycle cycle;
    Cause cause;
    uint32_t address;
    uint32_t value;
};

// A rule's case came up, and the model did what the rule says.
struct Finding {
    Cycle cycle;
    Cause cause;
    Rule rule;
    std::string_view detail;  // particulars to show after the rule's message; may be empty
};

}  // namespace tilesim
