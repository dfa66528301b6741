#include "sim/analysis/profile/call_tracker.h"

#include <utility>

#include "models/isa/riscv.h"

namespace tilesim {

Cost& CallTracker::execute(uint32_t pc) {
    constexpr size_t kDeepestCall = 1024;  // code may link and never return
    Site& site = site_at(pc);
    Place& cost = enter(site);
    count_calls(site);
    switch (site.kind) {
        case Kind::Plain: break;
        case Kind::Effect: note_effect(pc, cost); break;
        case Kind::Call:
            if (callers_.size() < kDeepestCall) {
                callers_.push_back(caller_);
            }
            [[fallthrough]];
        case Kind::Jump: departure_ = &cost == site.cost ? &cost : nullptr; break;
        case Kind::Return:
            if (!callers_.empty()) {
                caller_ = callers_.back();
                callers_.pop_back();
            }
    }
    site.last_cost = last_cost_ = &cost;
    last_ = &site;
    return cost;
}

void CallTracker::count_calls(Site& site) {
    const bool jumped_back = last_ != nullptr && last_->pc >= site.pc;
    if (jumped_back) {
        ++back_jumps_;
        ++last_cost_->own_back_jumps;
    }
    for (Place* place : site.marks) {
        place->is_marked |= !jumped_back || last_cost_ != place;  // a call can begin with a loop of its own
    }
    if (site.is_inlined_call) {
        Place& place = *site.cost;
        place.marked += std::exchange(place.is_marked, false) ? 1 : 0;
        const uint64_t outer_jumps = back_jumps_ - place.own_back_jumps;
        place.rounds += site.round == place.rounds && (place.rounds == 0 || site.outer_jumps != outer_jumps) ? 1 : 0;
        site.round = place.rounds;
        site.outer_jumps = outer_jumps;
    }
}

CallTracker::Place& CallTracker::enter(Site& site) {
    if (departure_ != nullptr && !site.cost->in_kernel && !site.starts.empty()) {
        if (!departure_->in_kernel) {
            ++site.cost->calls;
        } else if (!departure_->call.empty()) {
            caller_ = departure_;
        } else {
            Place*& callee = callees_[{departure_, site.pc}];
            callee = callee != nullptr ? callee : &cost_of(departure_->file, departure_->line, site.starts, true);
            ++callee->calls;
            caller_ = callee;
        }
    }
    departure_ = nullptr;
    return site.cost->in_kernel || caller_ == nullptr ? *site.cost : *caller_;
}

void CallTracker::note_effect(uint32_t pc, Cost& cost) {
    ++effects_;
    if (!pushes_.empty() && pushes_.back().pc == pc && pushes_.back().cost == &cost) {
        return;
    }
    if (pushes_.full()) {
        pushes_.pop();
    }
    pushes_.push({pc, &cost});
}

// The push stays at the front, as one MOP or REPLAY issues many instructions.
Cost& CallTracker::issued_by_own_thread(uint32_t pc) {
    for (uint32_t place = 0; place < pushes_.size(); ++place) {
        if (pushes_[place].pc == pc) {
            for (; place != 0; --place) {
                pushes_.pop();
            }
            return *pushes_.front().cost;
        }
    }
    return last_seen_at(pc);
}

Cost& CallTracker::last_seen_at(uint32_t pc) { return *site_at(pc).last_cost; }

CallTracker::Site& CallTracker::add_site(uint32_t pc) {
    const SourceLocation& source = sources_.find(core_, pc);
    // Without debug information, symbols stand in for API calls.
    Place& cost = source.in_kernel ? cost_of(source.file, source.line, source.api_call, true)
                                   : cost_of("", 0, source.file.empty() ? source.function : "", false);
    Site site{.pc = pc, .kind = kind_at(pc), .cost = &cost, .last_cost = &cost};
    site.starts = sources_.function_starting_at(core_, pc);
    site.is_inlined_call = source.in_kernel && !source.api_call.empty();
    for (const SourceLocation& call : sources_.api_calls_starting_at(core_, pc)) {
        site.marks.push_back(&cost_of(call.file, call.line, call.api_call, true));
    }
    sites_.push_back(std::make_unique<Site>(std::move(site)));
    std::vector<uint32_t>& index = index_for(pc);
    index.resize(std::max<size_t>(index.size(), word_of(pc) + 1));
    index[word_of(pc)] = sites_.size();
    return *sites_.back();
}

CallTracker::Kind CallTracker::kind_at(uint32_t pc) const {
    constexpr unsigned kReturnAddress = 1, kStackPointer = 2, kOtherLink = 5;
    const uint32_t word = sources_.word_at(core_, pc);
    const RiscvInstruction instruction = decode_riscv(word);
    switch (instruction.op) {
        case RiscvOp::Tensix: return Kind::Effect;
        case RiscvOp::Sb:
        case RiscvOp::Sh:
        case RiscvOp::Sw: return instruction.rs1 == kStackPointer ? Kind::Plain : Kind::Effect;
        case RiscvOp::Jal:
        case RiscvOp::Jalr:
            return instruction.rd != 0                                                  ? Kind::Call
                   : instruction.rs1 == kReturnAddress || instruction.rs1 == kOtherLink ? Kind::Return
                                                                                        : Kind::Jump;
        default: return Kind::Plain;
    }
}

CallTracker::Place& CallTracker::cost_of(const std::string& file, unsigned line, const std::string& call,
                                         bool in_kernel) {
    return costs_.try_emplace({file, line, call, in_kernel}, Place{{core_, file, line, call, in_kernel}}).first->second;
}

std::vector<Cost> CallTracker::costs() const {
    std::vector<Cost> costs;
    costs.reserve(costs_.size());
    for (const auto& [key, place] : costs_) {
        costs.emplace_back(static_cast<const Cost&>(place)).calls += std::max(place.marked, place.rounds);
    }
    return costs;
}

}  // namespace tilesim
