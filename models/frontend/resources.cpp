#include "models/frontend/resources.h"

#include "isa/fields.h"
#include "models/isa/tensix.h"

namespace tilesim {
namespace {

constexpr unsigned kUnpackClass = 11;

unsigned class_of(Opcode opcode) {
    using enum Opcode;
    switch (opcode) {
        // clang-format off
        case Adddmareg: case Subdmareg: case Muldmareg: case Bitwopdmareg:
        case Shiftdmareg: case Cmpdmareg: case Setdmareg:         return 0;
        case Atincget: case Atincgetptr: case Atswap: case Atcas: return 1;
        case Reg2flop:                                            return 2;
        case Loadind: case Storeind:                              return 3;
        case Streamwrcfg: case Cfgshiftmask:                      return 4;
        case Storereg:                                            return 5;
        case Loadreg:                                             return 6;
        case Flushdma:                                            return 7;
        case Wrcfg:                                               return 8;
        case Rdcfg:                                               return 9;
        case Xmov:                                                return 10;
        case Unpacr: case UnpacrNop:                              return kUnpackClass;
        case Pacr:                                                return 12;
        case Mop:                                                 return 13;
        case Replay:                                              return 14;
        default:                                                  return 15;
            // clang-format on
    }
}

struct ConfigRun {
    ConfigField first;
    unsigned words;
    uint32_t parts;
};

// The hardware's own division, oddities included: a tile descriptor's first word alone counts as its unpacker's.
constexpr ConfigRun kConfigRuns[] = {
    {cfg::UNP_ADDR_CTRL_XY_REG_0_Xstride[0], 1, kUnpacker0Part},
    {cfg::UNP_ADDR_CTRL_ZW_REG_0_Zstride[0], 1, kUnpacker0Part | kUnpacker1Part},
    {cfg::UNP_ADDR_CTRL_XY_REG_0_Xstride[1], 2, kUnpacker1Part},
    {cfg::UNP_ADDR_BASE_REG_0_Base[0], 3, kAllParts},
    {cfg::UNP0_BLOBS_Y_START_CNTX_01_blobs_y_start, 3, kUnpacker0Part},
    {cfg::UNP_ADDR_CTRL_XY_REG_1_Xstride[1], 6, kUnpacker1Part},
    {cfg::THCON_SEC_REG0_TileDescriptor[0], 1, kUnpacker0Part},
    {cfg::THCON_SEC_REG2_Out_data_format[0], 16, kUnpacker0Part},
    {cfg::THCON_SEC_REG7_Offset_address[0], 4, kUnpacker0Part},
    {cfg::THCON_SEC_REG10_Unpack_limit_address[0], 2, kUnpacker0Part},
    {cfg::THCON_SEC_REG0_TileDescriptor[1], 1, kUnpacker1Part},
    {cfg::THCON_SEC_REG2_Out_data_format[1], 2, kUnpacker1Part},
    {cfg::THCON_SEC_REG3_Base_address[1], 2, kUnpacker1Part},
    {cfg::THCON_SEC_REG7_Offset_address[1], 2, kUnpacker1Part},
};

}  // namespace

ResourceDeclarations::ResourceDeclarations()
    : by_class_{
          kUsesGprs,
          kUsesGprs,
          kUsesGprs | kUsesTdma,
          kUsesGprs,
          kUsesConfig | kAllParts,
          kReadsGprs,
          kWritesGprs,
          kWritesTdma,
          kReadsGprs | kWritesConfig | kAllParts,
          kWritesGprs | kReadsConfig | kAllParts,
          kUsesGprs | kUsesConfig | kAllParts,
          kUsesTdma | kReadsConfig | kAllParts,
          kUsesTdma | kReadsConfig | kOtherPart,
          kUsesTdma | kUsesGprs | kUsesConfig | kAllParts,
          kUsesTdma | kUsesGprs | kUsesConfig | kAllParts,
          kReadsConfig | kOtherPart,
      } {}

void ResourceDeclarations::declare(uint32_t resourcedecl) {
    const auto op = op::Resourcedecl::decode(resourcedecl);
    by_class_[op.op_class] = op.resources;
}

uint32_t ResourceDeclarations::used_by(uint32_t word, bool subdivided) const {
    const Opcode opcode = opcode_of(word);
    if (opcode == Opcode::Nop || opcode == Opcode::MopCfg || opcode == Opcode::Resourcedecl) {
        return 0;
    }
    const unsigned op_class = class_of(opcode);
    if (op_class == kUnpackClass && subdivided) {
        return (by_class_[op_class] & ~kAllParts) | kUnpacker0Part << op::Unpacr::decode(word).unpacker;
    }
    return by_class_[op_class];
}

uint32_t parts_of_config_word(unsigned index, Arch arch) {
    for (const ConfigRun& run : kConfigRuns) {
        if (index - run.first.on(arch).word < run.words) {
            return run.parts;
        }
    }
    return kOtherPart;
}

}  // namespace tilesim
