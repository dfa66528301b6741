// A circular buffer has one producer and one consumer. Each counts the pages it has passed on, modulo 2^16, in a
// stream register that the other side polls. The registers are the ones tt-metal uses.
#pragma once

#include "firmware/hardware.h"

namespace tilesim::firmware {

// One side's place in a buffer.
struct BufferCursor {
    uint32_t address;
    uint32_t begin;
    uint32_t end;
    uint32_t page_size;
    uint16_t page_count;
    uint16_t passed;  // pages pushed by a producer, or popped by a consumer

    ALWI void open(const CircularBuffer& buffer) {
        address = begin = buffer.address;
        end = begin + buffer.page_size * buffer.page_count;
        page_size = buffer.page_size;
        page_count = buffer.page_count;
        passed = 0;
    }

    ALWI uint16_t filled_pages(uint32_t pushed) const { return pushed - passed; }
    ALWI uint16_t free_pages(uint32_t popped) const { return page_count + popped - passed; }

    ALWI void advance(uint32_t pages) {
        passed += pages;
        address += pages * page_size;
        if (address >= end) {
            address -= end - begin;
        }
    }
};

}  // namespace tilesim::firmware
