#include "models/frontend/wait_gate.h"

#include <fmt/core.h>

#include "models/control/streams.h"
#include "models/spec/timing.h"
#include "models/spec/traits/frontend.h"

namespace tilesim {
namespace {

enum Block : uint32_t {
    kBlockDataMovement = 1 << 0,
    kBlockSync = 1 << 1,
    kBlockPacker = 1 << 2,
    kBlockUnpacker = 1 << 3,
    kBlockMover = 1 << 4,
    kBlockScalar = 1 << 5,
    kBlockMatrix = 1 << 6,
    kBlockConfig = 1 << 7,
    kBlockVector = 1 << 8,
    kBlockAll = (1 << 9) - 1,
    kBlockNop = 1 << 9,  // not in the instruction: it follows from all the others
};

constexpr uint32_t kDefaultConditions = 0xf;

// Packers finish together here, so their conditions become one and the later bits move down.
uint32_t with_one_packer(uint32_t conditions, Arch arch) {
    constexpr unsigned kFirst = WaitGate::kPackerIdle;
    const unsigned packers = kFrontendTraits[arch].packer_conditions;
    if (packers == 1) {
        return conditions;
    }
    const uint32_t any_packer = (conditions >> kFirst) % (1U << packers) != 0 ? 1 : 0;
    return conditions % (1U << kFirst) | (conditions >> (kFirst + packers) << 1 | any_packer) << kFirst;
}

}  // namespace

bool WaitGate::is_wait(uint32_t word, Arch arch) {
    const Opcode opcode = opcode_of(word);
    return opcode == Opcode::Stallwait || opcode == Opcode::Semwait ||
           (opcode == Opcode::Streamwait && has_instruction(arch, word));
}

uint32_t WaitGate::blockers_of(uint32_t word, Arch arch) {
    if (is_wait(word, arch) && (opcode_of(word) != Opcode::Semwait || kFrontendTraits[arch].semwait_follows_any_wait)) {
        return kBlockAll;  // a wait never replaces a latched one
    }
    switch (instruction_info(word).unit) {
        case Unit::Misc: return kBlockDataMovement;
        case Unit::Sync: return kBlockSync;
        case Unit::Packer: return kBlockDataMovement | kBlockPacker;
        case Unit::Unpacker: return kBlockDataMovement | kBlockUnpacker;
        case Unit::Mover: return kBlockDataMovement | kBlockMover;
        case Unit::Scalar: return kBlockDataMovement | kBlockScalar;
        case Unit::Matrix: return kBlockMatrix;
        case Unit::Config: return kBlockConfig;
        case Unit::Vector: return kBlockVector;
        default: return kBlockNop;
    }
}

uint32_t WaitGate::block_mask_of(uint32_t wait) {
    const uint32_t block = op::Semwait::decode(wait).block;
    return block == 0 ? kBlockMatrix : block | (block == kBlockAll ? kBlockNop : 0U);
}

uint32_t WaitGate::unit_conditions_of(uint32_t wait, Arch arch) {
    if (opcode_of(wait) == Opcode::Stallwait) {
        const uint32_t conditions = with_one_packer(op::Stallwait::decode(wait, arch).conditions, arch);
        return conditions != 0 ? conditions : kDefaultConditions;
    }
    return opcode_of(wait) == Opcode::Semwait && op::Semwait::decode(wait).conditions == 0 ? kDefaultConditions : 0;
}

[[gnu::flatten]] void WaitGate::latch(const Issue& issue) {
    if (block_mask_ != 0 && !met_) [[unlikely]] {
        state_.events.report(issue.cycle, issue, Rule::WaitForgotten);
    }
    const auto wait = op::Semwait::decode(issue.word);
    const bool is_semwait = opcode_of(issue.word) == Opcode::Semwait;
    const bool on_semaphores = is_semwait && wait.conditions != 0;
    semaphores_ = on_semaphores ? wait.semaphores : 0;
    semaphore_conditions_ = wait.conditions;
    unit_conditions_ = unit_conditions_of(issue.word, issue.arch);
    stream_.reset();
    if (opcode_of(issue.word) == Opcode::Streamwait) [[unlikely]] {
        stream_ = stream_condition(issue.word);
    }
    block_mask_ = block_mask_of(issue.word);
    latched_from_ = issue.cycle + 1;
    latched_by_ = issue.origin;
    met_ = false;
    unmet_until_ = 0;
}

WaitGate::StreamCondition WaitGate::stream_condition(uint32_t word) const {
    constexpr unsigned kLowBits = 10;
    const auto op = op::Streamwait::decode(word);
    const bool on_phase = op.target_kind == 0;
    const uint32_t high =
        state_.config.get(thread_, on_phase ? cfg::STREAMWAIT_PHASE_HI_Val : cfg::STREAMWAIT_NUM_MSGS_HI_Val);
    return {op.stream, on_phase ? streams::kPhase : streams::kMessagesReceived,
            high << kLowBits | op.target % (1U << kLowBits)};
}

void WaitGate::check(Cycle now) {
    if (!met_) {
        Condition last{latched_from_, Stall::WaitGateLag};
        const auto include = [&last](Condition condition) { last = condition.met_at > last.met_at ? condition : last; };
        for (uint32_t bits = unit_conditions_; bits != 0; bits &= bits - 1) {
            include(check_unit(std::countr_zero(bits)));
        }
        for (uint32_t bits = semaphores_; bits != 0; bits &= bits - 1) {
            const unsigned index = std::countr_zero(bits);
            const bool waits = holds_back(sync_.semaphore(index));
            if (waits) {
                sync_.semaphore_changed(index).wait(ActorId::Thread0 + thread_);
            }
            include({waits ? kNever : sync_.semaphore(index).since, Stall::Semaphore});
        }
        if (stream_) [[unlikely]] {
            include(check_stream(*stream_, now));
        }
        met_ = last.met_at <= now;
        unmet_until_ = last.met_at != kNever ? last.met_at : 0;
        opens_at_ = std::min(kNever, last.met_at + state_.timing.wait_gate_lag);
        reason_ = met_ ? Stall::WaitGateLag : last.reason;
    }
    if (opens_at_ <= now) {
        block_mask_ = 0;
    }
}

WaitGate::Condition WaitGate::check_stream(const StreamCondition& condition, Cycle now) {
    const unsigned stream = streams::selected(state_, thread_, condition.selector);
    if (streams::read(state_, stream, condition.index, now) >= condition.target) {
        return {now, Stall::Stream};
    }
    sync_.stream_written().wait(ActorId::Thread0 + thread_);
    return {kNever, Stall::Stream};
}

WaitGate::Condition WaitGate::check_unit(unsigned bit) {
    const ActorId self = ActorId::Thread0 + thread_;
    const auto bank = [self](SrcFile& file, BankOwner client) {
        const Cycle from = file.usable_from(client);
        if (from == kNever) {
            file.gained_by(client).wait(self);
        }
        return Condition{from, file.stall_of(client)};
    };
    auto& busy = state_.busy;
    switch (bit) {
        case kScalarIdle: return {busy.scalar.idle_at(thread_, self), Stall::ScalarBusy};
        case kUnpacker0Idle:
        case kUnpacker1Idle: return {busy.unpacker[bit - kUnpacker0Idle].idle_at(thread_, self), Stall::UnpackerBusy};
        case kPackerIdle: return {busy.packer.idle_at(thread_, self), Stall::PackerBusy};
        case kMatrixIdle: return {busy.matrix.idle_at(thread_, self), Stall::MatrixBusy};
        case kSrcAWithUnpacker: return bank(state_.src_a(), BankOwner::Unpacker);
        case kSrcBWithUnpacker: return bank(state_.src_b(), BankOwner::Unpacker);
        case kSrcAWithMatrix: return bank(state_.src_a(), BankOwner::Matrix);
        case kSrcBWithMatrix: return bank(state_.src_b(), BankOwner::Matrix);
        case kMoverIdle: return {busy.mover_until, Stall::MoverBusy};
        case kVectorIdle: return {busy.vector.idle_at(thread_, self), Stall::VectorBusy};
        case kConfigIdle:
            return {
                std::max({busy.config.idle_at(0, self), busy.config.idle_at(1, self), busy.config.idle_at(2, self)}),
                Stall::ConfigBusy};
        default: return {busy.core_stores.idle_at(thread_, self), Stall::CoreStore};
    }
}

bool WaitGate::holds_back(const SyncUnit::Semaphore& semaphore) const {
    return ((semaphore_conditions_ & kWhileZero) != 0 && semaphore.value == 0) ||
           ((semaphore_conditions_ & kWhileAtMaximum) != 0 && semaphore.value >= semaphore.maximum);
}

unsigned WaitGate::awaited_semaphore() const {
    for (unsigned index = 0; index < SyncUnit::kSemaphores; ++index) {
        if ((semaphores_ >> index & 1) != 0 && holds_back(sync_.semaphore(index))) {
            return index;
        }
    }
    return 0;
}

std::string WaitGate::describe_awaited() const {
    if (stream_) {
        return fmt::format("stream {} register {} to reach {}", streams::selected(state_, thread_, stream_->selector),
                           stream_->index, stream_->target);
    }
    std::string text;
    for (unsigned index = 0; index < SyncUnit::kSemaphores; ++index) {
        const SyncUnit::Semaphore& semaphore = sync_.semaphore(index);
        if ((semaphores_ >> index & 1) != 0 && holds_back(semaphore)) {
            text += fmt::format("{}semaphore {}, which holds {} of at most {}", text.empty() ? "" : " and ", index,
                                semaphore.value, semaphore.maximum);
        }
    }
    return text;
}

}  // namespace tilesim
