#include "models/frontend/pc_buffer.h"

namespace tilesim {

Reply PcBuffer::push(const Access& access, uint32_t value) {
    if (words_.full()) {
        return Reply::again_on(changed_, access.client);
    }
    words_.push(value);
    reader_waits_ = false;
    changed_.notify(access.cycle + 1);
    return Reply::done();
}

Reply PcBuffer::pop(const Access& access) {
    if (!reader_waits_) {  // or a repeated attempt would wake itself
        changed_.notify(access.cycle + 1);
    }
    if (words_.empty()) {
        reader_waits_ = true;
        return Reply::again_on(changed_, access.client);
    }
    const uint32_t value = words_.front();
    words_.pop();
    return Reply::fleeting(value);
}

Reply PcBuffer::wait_until_starved(const Access& access) {
    return reader_waits_ ? thread_.wait_until_idle(access) : Reply::again_on(changed_, access.client);
}

}  // namespace tilesim
