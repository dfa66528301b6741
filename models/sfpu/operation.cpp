#include "models/sfpu/operation.h"

#include "models/isa/tensix.h"
#include "models/sfpu/vector_state.h"

namespace tilesim::sfpu {
namespace {

using enum Opcode;

constexpr RegisterSet kGeneral = (1U << kGeneralRegisters) - 1;
constexpr RegisterSet kFirstFour = 0xf;
constexpr unsigned kFirstBackdoor = 12;

constexpr RegisterSet only(unsigned index, bool condition = true) { return condition ? 1U << index : 0; }

SubUnit sub_unit_of(Opcode opcode) {
    switch (opcode) {
        case Sfpload:
        case Sfploadi:
        case Sfploadmacro:
        case Sfpnop: return SubUnit::Load;
        case Sfpstore: return SubUnit::Store;
        case Sfpshft2:
        case SfpStochRnd: return SubUnit::Round;
        case Sfpmad:
        case Sfpadd:
        case Sfpmul:
        case Sfpaddi:
        case Sfpmuli:
        case Sfpmul24:
        case Sfplut:
        case Sfplutfp32: return SubUnit::MultiplyAdd;
        default: return SubUnit::Simple;
    }
}

// The mode bits that only later chips give a meaning.
uint32_t later_mode_bits(Opcode opcode) {
    switch (opcode) {
        case Sfpmad:
        case Sfpadd:
        case Sfpmul:
        case Sfpaddi:
        case Sfpmuli: return mad::kNegateProduct | mad::kNegateAddend;
        case Sfpshft: return shift::kArithmetic | shift::kShiftVc;
        case Sfpand:
        case Sfpor: return logic::kUseVb;
        case Sfpcast: return cast::kAbsolute;
        case Sfppushc: return 15;
        default: return 0;
    }
}

Operation operands_of(uint32_t word, Arch arch) {
    const Opcode opcode = opcode_of(word);
    const auto make = [&](const auto& fields, uint32_t immediate, uint32_t vb, uint32_t vc) {
        return Operation{.execute = semantics_of(opcode),
                         .immediate = immediate,
                         .arch = arch,
                         .opcode = opcode,
                         .unit = sub_unit_of(opcode),
                         .mode = static_cast<uint8_t>(fields.mode),
                         .rounding = static_cast<uint8_t>(op::SfpStochRnd::decode(word, arch).rounding),
                         .va = static_cast<uint8_t>(op::Sfpmad::decode(word).va),
                         .vb = static_cast<uint8_t>(vb),
                         .vc = static_cast<uint8_t>(vc),
                         .vd = static_cast<uint8_t>(fields.vd)};
    };
    const auto load = op::Sfploadi::decode(word);
    const auto unary = op::Sfpiadd::decode(word);
    const auto signed_immediate = static_cast<uint32_t>(static_cast<int32_t>(unary.immediate << 20) >> 20);
    const uint32_t vb = op::Sfpmad::decode(word).vb;
    switch (opcode) {
        case Sfpload:
        case Sfploadi:
        case Sfploadmacro:
        case Sfpstore:
        case Sfplut: return make(load, load.immediate, load.vd, load.vd);
        case Sfpaddi:
        case Sfpmuli:
        case Sfpconfig: return make(unary, op::Sfpaddi::decode(word).immediate, unary.vd, unary.vd);
        case SfpStochRnd: return make(unary, op::SfpStochRnd::decode(word, arch).immediate, vb, unary.vc);
        case Sfplutfp32: return make(unary, load.mode, unary.vd, unary.vd);  // a copy of the mode, for the stall alone
        case Sfpand:
        case Sfpor: return make(unary, 0, (unary.mode & logic::kUseVb) != 0 ? vb : unary.vd, unary.vc);
        case Sfpmad:
        case Sfpadd:
        case Sfpmul:
        case Sfpmul24:
        case Sfparecip:
        case Sfpshft2: return make(unary, signed_immediate, vb, unary.vc);
        default: return make(unary, signed_immediate, unary.vd, unary.vc);
    }
}

void substitute(Operation& op, Substitution how) {
    op.scheduled = true;
    if (op.unit != SubUnit::Store) {
        (how.keep_vc ? op.vb : op.vc) = how.vd;
        op.vd = how.vd;
    } else if (how.to_macro_register || !how.keep_vc) {
        op.vd = how.to_macro_register ? kMacroRegister : how.vd;
    }
}

bool shuffles_lanes(const Operation& op) {
    return op.opcode == Sfpshft2 && op.mode >= shuffle::kRotateAndCopy4 && op.mode <= shuffle::kShiftLanes;
}

bool has_indirect_result(const Operation& op) {
    return op.unit == SubUnit::MultiplyAdd && op.has(mad::kIndirectResult) && op.result != kMacroRegister;
}

RegisterSet reads_of(const Operation& op) {
    const RegisterSet b = only(op.vb);
    const RegisterSet c = only(op.vc);
    const RegisterSet index = only(kIndexRegister, has_indirect_result(op));
    const bool immediate = op.has(kUseImmediate);
    switch (op.opcode) {
        case Sfpnop:
        case Sfploadmacro:
        case Sfpencc:
        case Sfpcompc:
        case Sfppushc:
        case Sfppopc: return 0;
        case Sfpload: return only(op.vd, static_cast<DstFormat>(op.mode) >= DstFormat::Low16Only);
        case Sfploadi: return only(op.vd, op.mode >= load_immediate::kHighHalf);
        case Sfpstore: return only(op.vd);
        case Sfpmad:
        case Sfpadd:
        case Sfpmul:
        case Sfpmul24: return (op.has(mad::kIndirectOperand) ? kGeneral : only(op.va)) | b | c | index;
        case Sfplut: return kFirstFour | index;
        case Sfplutfp32: return (kGeneral & ~only(kIndexRegister)) | index;
        case Sfpiadd:
        case Sfpsetexp:
        case Sfpsetman:
        case Sfpsetsgn: return immediate ? c : b | c;
        case Sfpshft: return !immediate ? b | c : op.has(shift::kShiftVc) ? c : b;
        case Sfpand:
        case Sfpor:
        case Sfpxor:
        case Sfpgt:
        case Sfple:
        case Sfpswap: return b | c;
        case Sfparecip: return c | only(op.vb, op.mode == approximate::kReciprocalIfNegative);
        case SfpStochRnd: return c | only(op.vb, rounding::from_integer(op.mode) && !op.has(rounding::kImmediateShift));
        case Sfpsetcc: return op.has(kUseImmediate | set_flags::kClear) ? 0 : c;
        case Sfpmov: return op.has(move::kFromSpecial) ? 0 : c;
        case Sfpconfig: return only(0, !immediate || op.vd < kFirstSequence);
        case Sfptransp: return kGeneral;
        case Sfpshft2:
            switch (op.mode) {
                case shuffle::kCopy4: return kFirstFour & ~only(0);
                case shuffle::kChainedCopy4: return kFirstFour;
                case shuffle::kRotateAndCopy4: return (kFirstFour & ~only(0)) | c;
                case shuffle::kRotateLanes:
                case shuffle::kShiftLanes: return c;
                case shuffle::kShiftBitsImmediate: return b;
                default: return b | c;
            }
        default: return c | index;
    }
}

// It leaves out the index registers that a lane option has SFPLOAD and SFPSWAP write too.
RegisterSet writes_of(const Operation& op) {
    const RegisterSet result = only(op.result, op.result != kNoRegister);
    switch (op.opcode) {
        case Sfpnop:
        case Sfploadmacro:
        case Sfpstore:
        case Sfpsetcc:
        case Sfpencc:
        case Sfpcompc:
        case Sfppushc:
        case Sfppopc: return 0;
        case Sfpgt:
        case Sfple: return op.has(compare::kSetResult) ? result : 0;
        case Sfpconfig: return only(op.vd, op.vd >= kFirstProgrammable && op.vd != kLaneConfig);
        case Sfptransp: return kGeneral;
        case Sfpswap: return result | (only(op.vc) & kGeneral);
        case Sfpshft2: return op.mode <= shuffle::kRotateAndCopy4 ? kFirstFour : result;
        default: return has_indirect_result(op) ? kGeneral : result;
    }
}

// The automatic stall gets these instructions wrong. SFPSETSGN and SFPLOADI are from blackhole-py's SFPU.md.
RegisterSet presumed_reads_of(const Operation& op) {
    switch (op.opcode) {
        case Sfpand:
        case Sfpor: return only(op.vc) | only(op.vd);
        case Sfpiadd:
        case Sfpsetsgn:
        case Sfpshft: return only(op.vc);
        case Sfpconfig:
        case Sfploadi:
        case Sfpswap: return 0;
        case SfpStochRnd: return only(op.vb) | only(op.vc);
        case Sfplutfp32: return kGeneral & ~only(kIndexRegister, (op.immediate & mad::kIndirectResult) == 0);
        case Sfpshft2:
            if (op.mode > shuffle::kShiftLanes) {
                return only(op.vd) | only(op.vc, op.mode != shuffle::kShiftBitsImmediate);
            }
            return shuffles_lanes(op) ? 0 : op.reads;
        default: return op.reads;
    }
}

RegisterSet presumed_writes_of(const Operation& op) {
    if (op.scheduled || op.unit != SubUnit::MultiplyAdd || !op.traits().stalls_for_results) {
        return 0;
    }
    if (op.opcode == Sfplutfp32) {
        return (op.immediate & mad::kIndirectResult) != 0 ? kGeneral : only(op.vd) & kGeneral;
    }
    return op.writes;
}

bool is_reserved(const Operation& op) {
    switch (op.opcode) {
        case Sfpmov: return op.has(move::kReserved);
        case Sfpabs: return op.mode > absolute::kFloat;
        case Sfpcast: return op.mode > cast::kFlipRepresentation;
        case Sfpshft: return op.mode > 7 || (op.has(shift::kShiftVc) && !op.has(kUseImmediate));
        case Sfpshft2: return op.mode > shuffle::kShiftBitsImmediate;
        case Sfpswap: return op.mode > swap::kLastDefined;
        case Sfpconfig: return op.vd > kMacroOptions && op.vd < kFirstProgrammable;
        case Sfpmul24: return op.vc != kZeroRegister;
        default: return false;
    }
}

bool is_undefined(const Operation& op) {
    using namespace load_immediate;
    return op.opcode == Sfploadi && op.mode > kUnsigned && op.mode != kSigned && op.mode != kHighHalf &&
           op.mode != kLowHalf;
}

}  // namespace

const Operation& OperationCache::find_second(uint64_t key, unsigned place) {
    Entry& second = entries_[place ^ 1];
    if (second.key != key) {
        second = entries_[place];
        decode(key, entries_[place]);
        return entries_[place].operation;
    }
    return second.operation;
}

void OperationCache::decode(uint64_t key, Entry& entry) const {
    const auto word = static_cast<uint32_t>(key);
    const uint32_t ignored = kVectorTraits[arch_].has_later_modes ? 0 : word & later_mode_bits(opcode_of(word));
    entry = {key, operands_of(word & ~ignored, arch_)};
    Operation& op = entry.operation;
    const auto tag = static_cast<uint32_t>(key >> 32);
    const Substitution how{static_cast<uint8_t>(tag % kGeneralRegisters), (tag & kToMacroRegister) != 0,
                           (tag & kKeepVc) != 0};
    if (tag != 0) {
        substitute(op, how);
    }
    op.result = how.to_macro_register ? kMacroRegister : op.vd < kGeneralRegisters ? op.vd : kNoRegister;

    op.moves_dst = op.opcode == Sfpload || op.opcode == Sfpstore || op.opcode == Sfploadmacro;
    op.lingers = shuffles_lanes(op) && !op.traits().stalls_for_results;
    op.exclusive = op.opcode == Sfpswap || (shuffles_lanes(op) && !op.lingers);
    op.two_cycles = op.exclusive || op.lingers || op.unit == SubUnit::MultiplyAdd;
    op.reserved = is_reserved(op) || ignored != 0;
    op.undefined = is_undefined(op);
    const bool configures = op.opcode == Sfpconfig || op.opcode == Sfploadmacro;
    op.backdoor = !op.scheduled && !configures && op.vd >= kFirstBackdoor;
    op.plain = !configures && !op.backdoor && !op.reserved && !op.undefined && !op.lingers;

    op.reads = reads_of(op);
    op.writes = writes_of(op);
    op.presumed_reads = presumed_reads_of(op);
    op.presumed_writes = presumed_writes_of(op);
}

}  // namespace tilesim::sfpu
