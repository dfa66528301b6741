#include "tests/models/wild/wild_program.h"

#include <utility>

#include "isa/fields.h"
#include "models/spec/chip_spec.h"

namespace tilesim::test {
namespace {

constexpr uint32_t kAddressRegister = 5;
constexpr uint32_t kValueRegister = 6;
constexpr uint32_t kJumpToSelf = 0x6F;

constexpr uint32_t kMover = 0xFFB11000;
constexpr uint32_t kNoc = 0xFFB20000;
constexpr uint32_t kMop = 0xFFB80000;
constexpr uint32_t kGprs = 0xFFE00000;
constexpr uint32_t kPush = 0xFFE40000;
constexpr uint32_t kConfig = 0xFFEF0000;
constexpr uint32_t kDebugFeatures = 0xFFB12068;

// Each with its size: L1's end, local RAM and its windows, tile control, timestamps, streams, Dst, sync and mailboxes.
constexpr std::pair<uint32_t, uint32_t> kRanges[] = {
    {0x17FFF0, 0x20},     {0xFFB00FF0, 0x20}, {0xFFB01FF0, 0x20},    {0xFFB14000, 0xA000}, {0xFFB12000, 0x130},
    {0xFFB12058, 0x24},   {0xFFB121F0, 0x2C}, {0xFFB121F0, 0x2C},    {0xFFB7F020, 0xC},    {0xFFBD8000, 0x8010},
    {0xFFBDFFF0, 0x20},   {0xFFE80000, 0x50}, {0xFFE80000, 0x30010}, {0xFFEC0000, 0x4010}, {kMover, 0x30},
    {kNoc + 0x200, 0xD0}, {kMop, 0x30},       {kGprs, 0x400},        {kConfig, 0x1000}};

}  // namespace

uint32_t WildProgram::sparse(unsigned sparseness) {
    uint32_t word = random_();
    for (; sparseness != 0; --sparseness) {
        word &= random_();
    }
    return word;
}

uint32_t WildProgram::hostile_word() {
    const uint32_t end = blackhole().l1_bytes;
    switch (below(8)) {
        case 0: return below(64);
        case 1: return ~below(64);
        case 2: return end + 8 - below(64);
        case 3: return end / 16 + 2 - below(1U << below(9));  // as units count it
        case 4: return random_() >> below(32);
        case 5: return ~sparse(2);
        default: return sparse(below(4));
    }
}

void WildProgram::set(uint32_t reg, uint32_t value) {
    code_.push_back(((value + 0x800) & 0xFFFFF000) | reg << 7 | 0x37);  // lui
    code_.push_back(value << 20 | reg << 15 | reg << 7 | 0x13);         // addi
}

void WildProgram::store(uint32_t address, uint32_t value, uint32_t log2_bytes) {
    set(kAddressRegister, address);
    set(kValueRegister, value);
    code_.push_back(kValueRegister << 20 | kAddressRegister << 15 | log2_bytes << 12 | 0x23);
}

void WildProgram::push(uint32_t word) { store(kPush, word); }

// Sparse words get past the checks for modes that are not modelled, and dense ones reach the far ends of memories.
void WildProgram::configure() {
    const ChipSpec& chip = blackhole();
    const unsigned sparseness = below(6);
    const uint32_t share = 1 + below(8);
    std::vector<uint32_t> words(chip.config_words);
    for (uint32_t& word : words) {
        word = below(8) >= share ? 0 : below(8) == 0 ? hostile_word() : sparse(sparseness);
    }
    for (unsigned unpacker = 0; unpacker < 2 && below(4) != 0; ++unpacker) {
        constexpr uint32_t kUncompressed = 0x10;
        words[cfg::THCON_SEC_REG0_TileDescriptor[unpacker].on(Arch::Blackhole).word] |= kUncompressed | below(16);
        words[cfg::THCON_SEC_REG3_Base_address[unpacker].on(Arch::Blackhole).word] = hostile_word();
    }
    words[cfg::THCON_SEC_REG1_L1_Dest_addr[0].on(Arch::Blackhole).word] = hostile_word();
    for (uint32_t index = 0; index < words.size(); ++index) {
        if (words[index] != 0 && index != cfg::STATE_RESET_EN.on(Arch::Blackhole).word) {
            store(kConfig + 4 * index, words[index]);
        }
    }
    for (uint32_t index = 1; index < chip.thread_config_words; index += 1 + below(9 - share)) {
        push(op::Setc16{.index = index, .value = sparse(sparseness) & 0xFFFF}.encode());
    }
    for (uint32_t index = 0; index < 64; index += 1 + below(3)) {
        store(kGprs + 4 * index, hostile_word());
    }
    for (uint32_t index = 0; index < 9; ++index) {
        store(kMop + 4 * index, index < 2 ? below(8) : random_());
    }
    store(kDebugFeatures, sparse(1));
    push(op::Setadcxx{.units = 7, .x_end = (16U << below(7)) - 1}.encode());
    for (uint32_t left = below(6); left != 0; --left) {
        push(op::Setadc{}.encode() | (random_() & 0xFC0000) | sparse(below(4)) >> 16);
    }
}

void WildProgram::issue(Unit unit) {
    uint32_t word = 0;
    while (word == 0 || instruction_info(word).unit != unit) {
        word = (1 + below(255)) << 24;
    }
    // Or most programs would soon wait for a bank for ever.
    if (unit == Unit::Matrix || unit == Unit::Unpacker) {
        push(op::Cleardvalid{.mode = 1}.encode());
    }
    if (unit == Unit::Matrix) {
        push(op::Setdvalid{.sources = 3}.encode());
    }
    word = unit == Unit::Packer && below(8) != 0 ? op::Pacr{}.encode() : word;
    word = unit == Unit::Unpacker && below(4) != 0 ? op::Unpacr{}.encode() | below(2) << 23 : word;
    push(word | (below(8) == 0 ? ~sparse(2) : sparse(below(4))) >> 8);
}

void WildProgram::access_register() {
    const auto [first, bytes] = kRanges[below(std::size(kRanges))];
    const uint32_t log2_bytes = below(4) == 0 ? below(2) : 2;
    const uint32_t address = (first + below(bytes)) & (below(8) == 0 ? ~0U : ~3U);
    if (below(2) == 0) {
        return store(address, hostile_word(), log2_bytes);
    }
    set(kAddressRegister, address);
    code_.push_back(kAddressRegister << 15 | log2_bytes << 12 | kValueRegister << 7 | 0x03);
}

void WildProgram::start_noc_transfer() {
    const Coordinate self = blackhole().worker;
    const uint32_t here = self.x | self.y << 6;
    const auto dram_end = static_cast<uint32_t>(blackhole().dram_channel_bytes);
    const uint32_t places[] = {here, 0, 9 | 4 << 6, 2 | 2 << 6, sparse(1) & 0xFFF};
    const uint32_t addresses[] = {hostile_word(), dram_end - below(20000), kNoc + 4 * below(17),
                                  (32U << 20) - below(20000), kRanges[below(std::size(kRanges))].first};
    const std::array<uint32_t, 3> remote{addresses[below(5)], below(8) == 0 ? hostile_word() : 0, places[below(5)]};
    const std::array<uint32_t, 3> local{hostile_word(), 0, here};
    const bool writes = below(2) == 0;
    const uint32_t initiator = kNoc + 0x800 * below(4);
    for (uint32_t word = 0; word < 3; ++word) {
        store(initiator + 4 * word, (writes ? local : remote)[word]);
        store(initiator + 12 + 4 * word, (writes ? remote : local)[word]);
    }
    store(initiator + 24, random_() & ~0x240U);  // not to the overlay, nor to a second address
    store(initiator + 28, (writes ? 2 : 0) | (random_() & 0x90));
    store(initiator + 32, below(2U << below(14)) & (below(2) == 0 ? ~0U : ~3U));
    store(initiator + 64, 1);
}

void WildProgram::command_mover() {
    for (const uint32_t word : {0, 1, 2, 3, 11}) {
        store(kMover + 4 * word, hostile_word());
    }
    store(kMover + 16, (random_() & ~0xFFU) | (below(2) == 0 ? 0x40 : 0x66));
}

// Random words with a valid major opcode, among them jumps, atomics and floating point.
void WildProgram::run_noise() {
    constexpr uint32_t kOpcodes[] = {0x03, 0x07, 0x0F, 0x13, 0x17, 0x23, 0x27,
                                     0x2F, 0x33, 0x43, 0x53, 0x63, 0x67, 0x6F};
    set(kAddressRegister, hostile_word());
    const uint32_t word = sparse(below(3)) & ~0xF807FU;
    code_.push_back(word | kAddressRegister << 15 | kOpcodes[below(std::size(kOpcodes))]);
}

std::vector<uint32_t> WildProgram::for_core(Core core) {
    constexpr Unit kUnits[] = {Unit::Unpacker, Unit::Packer, Unit::Matrix, Unit::Vector,   Unit::Scalar,
                               Unit::Config,   Unit::Misc,   Unit::Mover,  Unit::Expander, Unit::Sync};
    constexpr std::array kOthers = {&WildProgram::access_register, &WildProgram::start_noc_transfer,
                                    &WildProgram::command_mover, &WildProgram::run_noise};
    constexpr uint32_t kKinds = std::size(kUnits) + kOthers.size();
    const bool is_trisc = core != Core::Brisc && core != Core::Ncrisc;
    if (is_trisc) {
        configure();
    }
    const uint32_t favourite =
        !is_trisc ? std::size(kUnits) + below(kOthers.size()) : below(below(2) == 0 ? 5 : kKinds);
    for (unsigned step = 0; step < 40; ++step) {
        const uint32_t kind = below(8) == 0 ? below(kKinds) : favourite;
        kind < std::size(kUnits) ? issue(kUnits[kind]) : (this->*kOthers[kind - std::size(kUnits)])();
    }
    code_.push_back(kJumpToSelf);
    return std::exchange(code_, {});
}

}  // namespace tilesim::test
