#include "models/noc/transaction.h"

#include <cstring>

namespace tilesim {

bool access_memory(tlm::tlm_generic_payload& payload, std::span<uint8_t> memory) {
    const uint64_t address = payload.get_address();
    const size_t bytes = payload.get_data_length();
    const bool inside = address <= memory.size() && bytes <= memory.size() - address;
    payload.set_response_status(inside ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE);
    if (inside && payload.is_read()) {
        std::memmove(payload.get_data_ptr(), &memory[address], bytes);
    } else if (inside && payload.is_write()) {
        std::memmove(&memory[address], payload.get_data_ptr(), bytes);
    }
    return inside;
}

}  // namespace tilesim
