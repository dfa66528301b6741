#include "models/events/unmodelled.h"
#include "models/isa/tensix.h"
#include "models/packer/pack_pipeline.h"

namespace tilesim {

// PACR_SETREG either loads half of a value, or stores that value to one of four addresses.
void PackPipeline::start_register_write(PackJob& job) {
    const Issue& issue = job.issue;
    if (opcode_of(issue.word) != Opcode::PacrSetreg) {
        unmodelled(issue);
    }
    const auto op = op::PacrSetreg::decode(issue.word, issue.arch);
    job.cycles = 1;
    if (op.mode != 0) {
        const FieldPlace half{0, static_cast<uint8_t>((issue.word >> 2) % 2 * 16), 16};
        register_value_ = half.insert(register_value_, issue.word >> 3);
    } else if (op.push != 0 && op.flush != 0) {
        const uint32_t pair =
            state_.config.get(issue.thread, cfg::THCON_SEC_REG10_Packer_Reg_Wr_Addr[op.address_select / 2]);
        const uint32_t base = pair >> op.address_select % 2 * 12 & 0xfff;
        job.unusual.sets_register = true;
        job.register_address = RegisterBus::kFirstAddress | (base >> 10) << 18 | op.stream << 12 | (base & 0x3ff) << 2;
        job.register_value = register_value_;
        state_.events.report(issue.cycle, issue, Rule::PackUndescribed, "which bits of Packer_Reg_Wr_Addr it uses");
    }
}

void PackPipeline::write_register(const PackJob& job, Cycle now) {
    const Reply reply = state_.bus.store({now, job.register_address, Core::Host, job.issue}, job.register_value);
    if (reply.kind == Reply::Kind::Unmapped) {
        state_.events.report(now, job.issue, Rule::UndefinedOperand);
    }
}

}  // namespace tilesim
