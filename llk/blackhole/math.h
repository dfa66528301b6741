// How Blackhole's matrix unit learns its formats: from the tags of the Src banks.
#pragma once

#include "math/settings.h"

namespace tilesim::llk::math {

// The Src register will be filled from this buffer.
ALWI void expect_buffer(Srcs /*source*/, uint32_t /*cb*/) {}

ALWI void ignore_bank_formats(bool ignore) {
    wait_before_configuring();
    issue(TT_OP_SETC16(DISABLE_IMPLIED_SRCA_FMT_Base_ADDR32, ignore));
    issue(TT_OP_SETC16(DISABLE_IMPLIED_SRCB_FMT_Base_ADDR32, ignore));
}

// Until restore_formats(), the matrix unit takes its operands for `format`, whatever the unpackers delivered.
ALWI void force_format(DataFormat format) {
    ignore_bank_formats(true);
    set_format(SrcA, format);
    set_format(SrcB, format);
}

ALWI void restore_formats() { ignore_bank_formats(false); }

// Whether a move from SrcB writes a whole 32-bit datum, or half of one.
ALWI void set_wide_moves(bool on) { set_wide_dst(on); }

// The unpacker does not reliably mark the rows that it writes valid. This form of ZEROACC does. It counts faces from
// the start of the group of four tiles that the selected slot lies in.
ALWI void adopt_unpacked_slot(uint32_t slot) {
#pragma GCC unroll 4
    for (uint32_t face = 0; face < faces_per_tile; ++face) {
        issue(TT_OP_ZEROACC(p_zeroacc::CLR_16, 1, 1, ADDR_MOD_0, slot % 4 * faces_per_tile + face));
    }
}

}  // namespace tilesim::llk::math
