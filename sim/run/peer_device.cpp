#include "sim/run/peer_device.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "sim/job/files.h"
#include "sim/job/input_error.h"

namespace tilesim {

PeerDevice::PeerDevice(std::filesystem::path library, const ChipSpec& chip, double answer_seconds)
    : library_(std::move(library)), answer_seconds_(answer_seconds) {
    const InputFile is_readable(library_);
    std::array<int, 2> ends{};
    output_ = memfd_create("peer output", MFD_CLOEXEC);
    std::fflush(nullptr);
    child_ = output_ >= 0 && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? fork() : -1;
    if (child_ < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start a process for the peer");
    }
    if (child_ == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        close(ends[0]);
        dup2(output_, STDOUT_FILENO);
        dup2(output_, STDERR_FILENO);
        std::setvbuf(stdout, nullptr, _IONBF, 0);
        serve_peer(std::filesystem::absolute(library_), chip, ends[1]);
    }
    close(ends[1]);
    socket_ = ends[0];
    const timeval limit{static_cast<time_t>(answer_seconds) + 2, 0};
    setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof(limit));
    setsockopt(socket_, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit));
}

PeerDevice::~PeerDevice() {
    if (child_ > 0) {
        end_child();
        spdlog::debug("the peer printed: {}", last_words());
    }
    close(socket_);
    close(output_);
}

int PeerDevice::end_child() {
    kill(child_, SIGKILL);  // a child that is already on its way out keeps its own status
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child_, &status, 0));
    child_ = -1;
    return status;
}

std::string PeerDevice::last_words() const {
    constexpr off_t kKept = 2000;
    std::string text(kKept, '\0');
    const off_t start = std::max(lseek(output_, 0, SEEK_END) - kKept, off_t{0});
    text.resize(std::max(pread(output_, text.data(), text.size(), start), ssize_t{0}));
    return text.substr(0, text.find_last_not_of(" \n") + 1);
}

void PeerDevice::exchange(const PeerRequest& request, std::span<const std::byte> payload, std::span<std::byte> answer) {
    errno = 0;
    if (send_all(socket_, &request, sizeof(request)) && send_all(socket_, payload.data(), payload.size()) &&
        receive_all(socket_, answer.data(), answer.size())) {
        return;
    }
    const bool timed_out = errno == EAGAIN;
    const int status = end_child();
    const std::string name = display_path(library_);
    if (timed_out) {
        throw PeerRefusal(fmt::format("the peer {} gave no answer for {} s", name, answer_seconds_));
    }
    if (WIFSIGNALED(status)) {
        throw PeerRefusal(fmt::format("the peer {} crashed ({}) {}", name, strsignal(WTERMSIG(status)), last_words()));
    }
    if (WEXITSTATUS(status) == kPeerIsUnusable) {
        throw InputError(fmt::format("{} cannot be a peer: {}", name, last_words()));
    }
    throw PeerRefusal(fmt::format("the peer {} refused the job: {}", name, last_words()));
}

void PeerDevice::read(Coordinate tile, uint64_t address, std::span<std::byte> bytes) {
    exchange({PeerRequest::Kind::Read, tile, static_cast<uint32_t>(bytes.size()), address}, {}, bytes);
}

void PeerDevice::write(Coordinate tile, uint64_t address, std::span<const std::byte> bytes) {
    exchange({PeerRequest::Kind::Write, tile, static_cast<uint32_t>(bytes.size()), address}, bytes, {});
}

Device::Progress PeerDevice::advance(Coordinate tile, std::span<const WordValue> done, uint64_t clock_limit) {
    Progress progress{};
    exchange({PeerRequest::Kind::Advance, tile, static_cast<uint32_t>(done.size_bytes()), clock_limit},
             std::as_bytes(done), std::as_writable_bytes(std::span(&progress, 1)));
    return progress;
}

}  // namespace tilesim
