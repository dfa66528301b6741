#include "sim/trace/block_writer.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <tuple>
#include <vector>

namespace tilesim {

struct BlockWriter::Queue {
    static constexpr size_t kMostWaiting = 3;

    struct Job {
        Block block;
        size_t offset;
    };

    void fail(int cause) {
        error = cause;
        std::ignore = ftruncate(descriptor, 0);  // the outputs and the report need the space
    }

    void store(std::string_view text, size_t offset) {
        while (error == 0 && !text.empty()) {
            if (const ssize_t done = pwrite(descriptor, text.data(), text.size(), static_cast<off_t>(offset));
                done >= 0) {
                text.remove_prefix(done);
                offset += done;
            } else if (errno != EINTR) {
                fail(errno);
            }
        }
    }

    void serve() {
        std::unique_lock lock(mutex);
        while (changed.wait(lock, [&] { return closing || !jobs.empty(); }), !closing) {
            Job& job = jobs.front();
            lock.unlock();
            if (error == 0) {
                // Only a hint: ext4 takes a fifth longer if it has to account for each page as it comes.
                fallocate(descriptor, 0, static_cast<off_t>(job.offset), kBlockBytes);
            }
            store({job.block.get(), kBlockBytes}, job.offset);
            lock.lock();
            spare.push_back(std::move(job.block));
            jobs.pop_front();
            changed.notify_all();
        }
    }

    int descriptor;
    pid_t owner = getpid();
    int error = 0;  // the thread's own while there are jobs
    std::mutex mutex;
    std::condition_variable changed;
    std::deque<Job> jobs;
    std::vector<Block> spare;
    bool closing = false;
    std::thread thread;
};

BlockWriter::Block BlockWriter::new_block() { return Block(new char[kBlockBytes]); }

BlockWriter::BlockWriter(int descriptor) : queue_(std::make_unique<Queue>()) { queue_->descriptor = descriptor; }

BlockWriter::~BlockWriter() {
    if (is_in_forked_child()) {
        std::ignore = queue_.release();  // its thread and its lock stayed in the parent
    } else if (queue_->thread.joinable()) {
        {
            const std::lock_guard lock(queue_->mutex);
            queue_->closing = true;
        }
        queue_->changed.notify_all();
        queue_->thread.join();
    }
}

bool BlockWriter::is_in_forked_child() const { return queue_->owner != getpid(); }

BlockWriter::Block BlockWriter::exchange(Block full, size_t offset) {
    if (is_in_forked_child()) {
        return full;
    }
    Queue& queue = *queue_;
    if (!queue.thread.joinable()) {
        queue.thread = std::thread(&Queue::serve, &queue);
    }
    std::unique_lock lock(queue.mutex);
    queue.changed.wait(lock, [&] { return queue.jobs.size() < Queue::kMostWaiting; });
    queue.jobs.push_back({std::move(full), offset});
    queue.changed.notify_all();
    if (queue.spare.empty()) {
        return new_block();
    }
    Block empty = std::move(queue.spare.back());
    queue.spare.pop_back();
    return empty;
}

void BlockWriter::write(std::string_view text, size_t offset) {
    if (wait() == 0) {
        queue_->store(text, offset);
    }
}

void BlockWriter::move_up(size_t offset, size_t bytes, size_t distance) {
    const Block block = new_block();
    for (size_t end = offset + bytes; end > offset && wait() == 0; end -= kBlockBytes) {
        const size_t first = end - kBlockBytes;
        if (const ssize_t done = pread(queue_->descriptor, block.get(), kBlockBytes, static_cast<off_t>(first));
            done != kBlockBytes) {
            queue_->fail(done < 0 ? errno : EIO);
        }
        queue_->store({block.get(), kBlockBytes}, first + distance);
    }
}

int BlockWriter::wait() {
    if (is_in_forked_child()) {
        return EPERM;
    }
    std::unique_lock lock(queue_->mutex);
    queue_->changed.wait(lock, [&] { return queue_->jobs.empty(); });
    return queue_->error;
}

}  // namespace tilesim
