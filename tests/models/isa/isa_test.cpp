#include <gtest/gtest.h>

#include <random>
#include <set>

#include "models/isa/config_field.h"
#include "models/isa/riscv.h"
#include "models/isa/tensix.h"
#include "models/spec/chip_spec.h"
#include "models/spec/rules.h"
#include "tests/support/assembler.h"

namespace tilesim {
namespace {

std::string without_hex_prefix(std::string text) {
    const size_t at = text.find(",0x");
    return at == std::string::npos ? text : text.erase(at + 1, 2);
}

TEST(RiscvDisassembly, AgreesWithObjdumpOnRandomOperands) {
    std::mt19937 random(1);
    std::vector<uint32_t> words;
    const auto add = [&](std::string_view form, uint32_t mask, uint32_t match) {
        // objdump spells out fence sets, memory orders, rounding modes and standard CSRs, and lacks grevi.
        for (int i = 0; i < 20 && form != "Bare"; ++i) {
            uint32_t word = match | (random() & ~mask);
            const bool rounds = (mask & 0x7000) == 0 && form.find("Float") != std::string_view::npos;
            word |= rounds && match != 0x40200053 ? 0x7000 : 0;
            word &= match == 0x40200053 ? ~0x7000U : ~0U;
            word &= form == "Atomic" ? ~(3U << 25) : ~0U;
            words.push_back(form.starts_with("Csr") ? (word & 0x007fffff) | 0x7c000000 : word);
        }
    };
#define RISCV_OP(name, mnemonic, form, mask, match) add(RiscvOp::name == RiscvOp::Grevi ? "Bare" : #form, mask, match);
#include "models/isa/riscv_ops.inc"
#undef RISCV_OP
    const std::vector<std::string> expected = test::reference_disassembly(words);
    ASSERT_EQ(expected.size(), words.size());
    for (size_t i = 0; i < words.size(); ++i) {
        EXPECT_EQ(without_hex_prefix(disassemble_riscv(words[i], 4 * i, Arch::Blackhole)),
                  without_hex_prefix(expected[i]));
    }
}

TEST(RiscvDisassembly, ShowsAnInlineTensixInstruction) {
    // SEMPOST is opcode 0xa4 with its mask from bit 2, and the word is rotated left by two.
    EXPECT_EQ(disassemble_riscv(0x90000022, 0, Arch::Blackhole), "SEMPOST semaphores=2");
    EXPECT_EQ(disassemble_riscv(0xffffffff, 0, Arch::Blackhole), ".word 0xffffffff");
    EXPECT_EQ(disassemble_tensix(0x84012345, Arch::Blackhole), "SFPMAD vd=4 va=1 vb=2 vc=3 mode=5")
        << "the vendor's order";
    EXPECT_EQ(disassemble_tensix(0x07000000, Arch::Blackhole), "INVALID 0x07000000");
}

TEST(TensixTable, OneWordMeansDifferentThingsOnTwoChips) {
    constexpr uint32_t kWord = 0x1300c000;
    EXPECT_EQ(disassemble_tensix(kWord, Arch::Blackhole), "MOVB2D low_half=0 src_row=0 addr_mod=3 mode=0 dst_row=0");
    EXPECT_EQ(disassemble_tensix(kWord, Arch::Wormhole), "MOVB2D low_half=0 src_row=0 addr_mod=1 mode=4 dst_row=0");
    EXPECT_EQ(op::Movb2d::decode(kWord, Arch::Wormhole).mode, 4);
    EXPECT_EQ((op::Movb2d{.addr_mod = 1, .mode = 4}.encode(Arch::Wormhole)), kWord);
    EXPECT_FALSE(has_instruction(Arch::Wormhole, op::Sfpgt{}.encode()));
}

using ChipTables = testing::TestWithParam<Arch>;
INSTANTIATE_TEST_SUITE_P(Each, ChipTables, testing::ValuesIn(kArchs));

TEST_P(ChipTables, OperandsDoNotOverlap) {
    for (uint32_t opcode = 0; opcode < 256; ++opcode) {
        const InstructionInfo& info = instruction_info(opcode << 24);
        uint32_t used = 0xff000000;
        for (const OperandInfo& operand : operand_layout(opcode << 24, GetParam())) {
            EXPECT_EQ(operand.extract(used), 0) << info.mnemonic << " " << operand.name;
            used |= operand.extract(~0U) << operand.shift;
        }
    }
}

TEST_P(ChipTables, FieldsFitTheirWordsWithoutOverlap) {
    const ChipSpec& chip = chip_of(GetParam());
    std::map<std::pair<bool, unsigned>, uint32_t> used;
    for (const NamedField& field : config_fields(chip.arch)) {
        EXPECT_LT(field.place.word, field.per_thread ? chip.thread_config_words : chip.config_words);
        EXPECT_LE(field.place.shift + field.place.width, field.per_thread ? 16 : 32) << field.name;
        uint32_t& bits = used[{field.per_thread, field.place.word}];
        EXPECT_EQ(bits & field.place.mask(), 0) << field.name;
        bits |= field.place.mask();
    }
}

TEST(RuleTable, EveryRuleHasItsOwnIdASourceAndAdvice) {
    std::set<std::string_view> ids;
    for (const RuleInfo& rule : all_rules()) {
        EXPECT_TRUE(ids.insert(rule.id).second) << rule.id;
        EXPECT_FALSE(rule.source.empty() || rule.message.empty() || rule.advice.empty()) << rule.id;
    }
    EXPECT_TRUE(ids.contains("TEN-4245"));
}

}  // namespace
}  // namespace tilesim
