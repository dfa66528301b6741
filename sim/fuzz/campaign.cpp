#include "sim/fuzz/campaign.h"

#include <fmt/format.h>

namespace tilesim::fuzz {
namespace {

std::string mnemonics_of(const OpcodeSet& opcodes) {
    std::string text;
    for (uint32_t opcode = 0; opcode < opcodes.size(); ++opcode) {
        if (opcodes[opcode]) {
            text += fmt::format(" {}", instruction_info(opcode << 24).mnemonic);
        }
    }
    return text;
}

}  // namespace

void Tally::add(uint64_t seed, const Program& program, const Comparison& comparison) {
    constexpr size_t kSeedsKept = 4;
    const Verdict verdict = comparison.verdict();
    ++programs_;
    arch_ = program.arch;
    ++counts_[verdict];
    if (verdict == Verdict::Same) {
        reached_ |= opcodes_in(program);
        return;
    }
    Cases& cases = causes_[{verdict, comparison.cause(program)}];
    if (++cases.count <= kSeedsKept) {
        cases.first_seeds.push_back(seed);
    }
}

uint64_t Tally::count(Verdict verdict) const { return counts_.contains(verdict) ? counts_.at(verdict) : 0; }

std::string Tally::summary() const {
    std::string text;
    for (const auto& [key, cases] : causes_) {
        text += fmt::format("{:7} {}: {} (seeds {})\n", cases.count, name_of(key.first), key.second,
                            fmt::join(cases.first_seeds, ", "));
    }
    text += fmt::format("{} programs: {} refused by the peer, {} accepted\n", programs_, count(Verdict::Refused),
                        accepted());
    text += fmt::format("Of those accepted: {} same, {} different, {} unmodelled, {} undefined\n", count(Verdict::Same),
                        count(Verdict::Different), count(Verdict::Unmodelled), count(Verdict::Undefined));
    const OpcodeSet wanted = peer_instructions(arch_);
    text += fmt::format("Reached {} of the peer's {} instructions:{}\n", (reached_ & wanted).count(), wanted.count(),
                        mnemonics_of(reached_ & wanted));
    if (const OpcodeSet missed = wanted & ~reached_; missed.any()) {
        text += fmt::format("Not reached:{}\n", mnemonics_of(missed));
    }
    return text;
}

std::string_view name_of(Verdict verdict) {
    constexpr std::array<std::string_view, 5> kNames = {"same", "different", "refused", "unmodelled", "undefined"};
    return kNames[static_cast<unsigned>(verdict)];
}

OpcodeSet peer_instructions(Arch arch) {
    using enum Opcode;
    // Its instruction table also has REG2FLOP, SETDVALID and SFPLOADMACRO, but it refuses every use of them.
    constexpr std::pair<Opcode, Opcode> kRanges[] = {
        {Mop, Replay},          {Movd2a, Movd2a},       {Movd2b, Movb2a},
        {Zeroacc, Movb2d},      {Trnspsrcb, Trnspsrcb}, {Mvmul, Elwadd},
        {Elwsub, Elwsub},       {Gmpool, Incrwc},       {Pacr, UnpacrNop},
        {Setdmareg, Setdmareg}, {Setadc, Addrcrzw},     {Adddmareg, Adddmareg},
        {Muldmareg, Muldmareg}, {Setadcxx, Setadcxx},   {Dmanop, Dmanop},
        {Storereg, Storereg},   {Sfpload, Sfpswap},     {Sfpshft2, Sfparecip},
        {Atgetm, Semwait},      {Wrcfg, Rmwcib3},       {Cfgshiftmask, Cfgshiftmask},
    };
    OpcodeSet opcodes;
    for (const auto& [first, last] : kRanges) {
        for (auto opcode = static_cast<size_t>(first); opcode <= static_cast<size_t>(last); ++opcode) {
            opcodes.set(opcode, has_instruction(arch, opcode << 24));
        }
    }
    return opcodes;
}

}  // namespace tilesim::fuzz
