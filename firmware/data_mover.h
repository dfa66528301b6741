// Streams tensors between their homes and the circular buffers, over NoC 0.
#pragma once

#include "firmware/circular_buffer.h"

namespace tilesim::firmware {

// One direction's NoC command buffer. Reads and writes have one each, so the two cores share no register.
template <Direction direction>
class NocChannel {
public:
    ALWI explicit NocChannel(uint32_t worker) : requests_(word_at(response_counter)) {
        word_at(command, control) = reads ? wants_response : wants_response | write_request;
        word_at(command, packet_tag) = 0;
        word_at(command, local + address_high) = 0;
        word_at(command, remote + address_high) = 0;
        word_at(command, local + coordinates) = worker;
    }

    ALWI void start(uint32_t l1_address, uint32_t tile, uint32_t tile_address, uint32_t bytes) {
        while (word_at(command, send) != 0) {
        }
        word_at(command, local) = l1_address;
        word_at(command, remote) = tile_address;
        word_at(command, remote + coordinates) = tile;
        word_at(command, length) = bytes;
        word_at(command, send) = 1;
        ++requests_;
    }

    ALWI void wait_until_landed() const {
        while (word_at(response_counter) != requests_) {
        }
    }

private:
    static constexpr bool reads = direction == Direction::Input;
    static constexpr uint32_t command = noc_registers + (reads ? 0x800 : 0);
    static constexpr uint32_t response_counter = noc_registers + (reads ? 0x208 : 0x204);
    // Word indices. Data always flows from the address in words 0 to 2 to the one in words 3 to 5.
    static constexpr uint32_t remote = reads ? 0 : 3, local = reads ? 3 : 0, address_high = 1;
    static constexpr uint32_t packet_tag = 6, control = 7, length = 8;
    static constexpr uint32_t coordinates = noc_layout.coordinates, send = noc_layout.send;
    static constexpr uint32_t write_request = 1 << 1, wants_response = 1 << 4;

    uint32_t requests_;
};

// Each round starts a transfer for every tensor that can move, waits for all of them, and then publishes the pages.
// No tensor waits for another's buffer, so the order in which the kernel uses them cannot deadlock.
template <Direction direction>
class DataMover {
public:
    ALWI void run() {
        const LaunchMessage& message = launch_message();
        NocChannel<direction> noc(encode(message.worker));
        Transfer* last = open_transfers(message);
        while (last != transfers_) {
            Transfer* const first = wait_for_work(last);
            for (Transfer* transfer = first; transfer != last; ++transfer) {
                start(*transfer, noc);
            }
            noc.wait_until_landed();
            for (Transfer* transfer = last; transfer-- != first;) {
                word_at(transfer->own_counter) = transfer->cursor.passed;
                if (transfer->tiles_left == 0) {
                    *transfer = *--last;
                }
            }
        }
    }

private:
    struct Transfer {
        BufferCursor cursor;
        uint32_t own_counter;
        uint32_t kernel_counter;
        uint32_t tile;
        uint32_t address;
        uint32_t tiles_left;
        uint32_t pages_per_request;
        uint32_t pages_to_wrap;
    };

    static constexpr bool feeds = direction == Direction::Input;

    static ALWI uint32_t encode(NocCoordinates place) {
        return (place.x | place.y << 6) << noc_layout.coordinates_shift;
    }
    static ALWI uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

    static ALWI uint32_t movable_pages(const Transfer& transfer) {
        const uint32_t count = word_at(transfer.kernel_counter);
        return feeds ? transfer.cursor.free_pages(count) : transfer.cursor.filled_pages(count);
    }

    ALWI Transfer* open_transfers(const LaunchMessage& message) {
        Transfer* transfer = transfers_;
        for (uint32_t index = 0; index < message.stream_count; ++index) {
            const TensorStream& stream = message.streams[index];
            if (stream.direction != direction || stream.tile_count == 0) {
                continue;
            }
            const CircularBuffer& buffer = message.buffers[stream.cb];
            transfer->cursor.open(buffer);
            const uint32_t pushed = pushed_counter(stream.cb, message.buffer_stream);
            const uint32_t popped = popped_counter(stream.cb, message.buffer_stream);
            transfer->own_counter = feeds ? pushed : popped;
            transfer->kernel_counter = feeds ? popped : pushed;
            transfer->tile = encode(stream.location);
            transfer->address = stream.address;
            transfer->tiles_left = stream.tile_count;
            transfer->pages_per_request = noc_layout.max_bytes / buffer.page_size;
            transfer->pages_to_wrap = buffer.page_count;
            ++transfer;
        }
        return transfer;
    }

    // Stores nothing, so a simulator can tell that the core is idle.
    ALWI Transfer* wait_for_work(const Transfer* last) {
        for (;;) {
            Transfer* transfer = transfers_;
            do {
                if (movable_pages(*transfer) != 0) {
                    return transfer;
                }
            } while (++transfer != last);
        }
    }

    static ALWI void start(Transfer& transfer, NocChannel<direction>& noc) {
        uint32_t wanted = smaller(movable_pages(transfer), transfer.tiles_left);
        transfer.tiles_left -= wanted;
        while (wanted != 0) {
            const uint32_t pages = smaller(wanted, smaller(transfer.pages_per_request, transfer.pages_to_wrap));
            const uint32_t bytes = pages * transfer.cursor.page_size;
            noc.start(transfer.cursor.address, transfer.tile, transfer.address, bytes);
            transfer.address += bytes;
            transfer.cursor.advance(pages);
            transfer.pages_to_wrap -= pages;
            if (transfer.pages_to_wrap == 0) {
                transfer.pages_to_wrap = transfer.cursor.page_count;
            }
            wanted -= pages;
        }
    }

    Transfer transfers_[circular_buffer_count];
};

}  // namespace tilesim::firmware
