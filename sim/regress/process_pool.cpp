#include "sim/regress/process_pool.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <system_error>
#include <utility>

namespace tilesim {

namespace {

// A message is its length in 8 bytes, and then its text.
bool send_framed(int socket, const std::string& text) {
    const uint64_t length = text.size();
    const std::string frame = std::string(reinterpret_cast<const char*>(&length), sizeof length) + text;
    for (std::string_view rest = frame; !rest.empty();) {
        const ssize_t sent = TEMP_FAILURE_RETRY(send(socket, rest.data(), rest.size(), MSG_NOSIGNAL));
        if (sent < 0) {
            return false;
        }
        rest.remove_prefix(sent);
    }
    return true;
}

bool receive_more(int socket, std::string& inbox) {
    std::array<char, 16 << 10> chunk;
    const ssize_t count = TEMP_FAILURE_RETRY(recv(socket, chunk.data(), chunk.size(), 0));
    inbox.append(chunk.data(), std::max<ssize_t>(count, 0));
    return count > 0;
}

std::optional<std::string> take_framed(std::string& inbox) {
    uint64_t length = 0;
    if (inbox.copy(reinterpret_cast<char*>(&length), sizeof length) < sizeof length ||
        inbox.size() - sizeof length < length) {
        return std::nullopt;
    }
    return std::exchange(inbox, "").substr(sizeof length);
}

int checked(int result, const char* action) {
    if (result < 0) {
        throw std::system_error(errno, std::generic_category(), action);
    }
    return result;
}

}  // namespace

HeldSignals::HeldSignals() {
    sigset_t held;
    sigemptyset(&held);
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
        struct sigaction action {};
        if (sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) {  // as under nohup
            sigaddset(&held, number);
        }
    }
    descriptor_ = checked(signalfd(-1, &held, SFD_CLOEXEC), "cannot watch for signals");
    sigprocmask(SIG_BLOCK, &held, &before_);
}

void HeldSignals::release() const {
    close(descriptor_);
    sigprocmask(SIG_SETMASK, &before_, nullptr);
}

ProcessPool::ProcessPool(size_t workers, double seconds_each, Serve serve, const HeldSignals& signals)
    : workers_(workers), seconds_each_(seconds_each), serve_(std::move(serve)), signals_(signals) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);  // so that stop() can wait for a dead worker's compilers
}

ProcessPool::~ProcessPool() { std::ranges::for_each(workers_, stop); }

bool ProcessPool::has_room() const { return !std::ranges::all_of(workers_, &Worker::is_busy); }

void ProcessPool::start(Worker& worker) {
    std::array<int, 2> ends{};
    checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "cannot start a worker");
    std::fflush(nullptr);
    const pid_t parent = getpid();
    const pid_t child = checked(fork(), "cannot start a worker");
    setpgid(child, 0);  // both do it, so it holds whichever runs first
    if (child == 0) {
        close(ends[0]);
        work(ends[1], parent);
    }
    close(ends[1]);
    worker = {.process = child, .socket = ends[0]};
}

void ProcessPool::work(int socket, pid_t parent) const noexcept {
    std::signal(SIGTTOU, SIG_IGN);
    std::signal(SIGHUP, [](int) { kill(-getpid(), SIGKILL); });
    prctl(PR_SET_PDEATHSIG, SIGHUP);
    signals_.release();
    for (std::string inbox; getppid() == parent && receive_more(socket, inbox);) {
        if (const std::optional<std::string> task = take_framed(inbox)) {
            send_framed(socket, serve_(*task));
        }
    }
    _exit(0);  // the destructors are the parent's to run
}

std::string ProcessPool::stop(Worker& worker) {
    int status = 0;
    if (worker.process != 0) {
        kill(-worker.process, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(worker.process, &status, 0));
        while (TEMP_FAILURE_RETRY(waitpid(-worker.process, nullptr, 0)) > 0) {
        }
        close(worker.socket);
    }
    worker = {};
    return WIFSIGNALED(status) ? fmt::format("signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))
                               : fmt::format("exit code {}", WEXITSTATUS(status));
}

void ProcessPool::submit(uint64_t id, const std::string& task) {
    Worker& worker = *std::ranges::find(workers_, false, &Worker::is_busy);
    if (worker.process == 0 || !send_framed(worker.socket, task)) {  // a death while idle is not this task's fault
        stop(worker);
        start(worker);
        send_framed(worker.socket, task);
    }
    worker.is_busy = true;
    worker.id = id;
    worker.since = Clock::now();
}

ProcessPool::Reply ProcessPool::wait() {
    for (;;) {
        std::vector<pollfd> watched;
        double patience = 3600;
        for (const Worker& worker : workers_) {
            watched.push_back({worker.is_busy ? worker.socket : -1, POLLIN});
            patience = worker.is_busy ? std::clamp(seconds_each_ - worker.seconds(), 0.0, patience) : patience;
        }
        watched.push_back({signals_.descriptor(), POLLIN});
        checked(TEMP_FAILURE_RETRY(poll(watched.data(), watched.size(), patience * 1000 + 1)), "cannot wait");
        if (watched.back().revents != 0) {
            throw std::runtime_error("interrupted");
        }
        // The oldest task comes first, so that quick ones cannot keep it waiting.
        Worker* due = nullptr;
        for (size_t i = 0; i < workers_.size(); ++i) {
            Worker& worker = workers_[i];
            if (worker.is_busy && (watched[i].revents != 0 || worker.seconds() >= seconds_each_) &&
                (due == nullptr || worker.since < due->since)) {
                due = &worker;
            }
        }
        if (due == nullptr) {
            continue;
        }
        Reply reply{due->id, Reply::Kind::Answered, "", due->seconds()};
        const bool is_silent = watched[due - workers_.data()].revents == 0;
        if (is_silent || !receive_more(due->socket, due->inbox)) {
            reply.kind = is_silent ? Reply::Kind::TimedOut : Reply::Kind::Crashed;
            reply.text = stop(*due);
            return reply;
        }
        if (std::optional<std::string> answer = take_framed(due->inbox)) {
            due->is_busy = false;
            reply.text = std::move(*answer);
            return reply;
        }
    }
}

}  // namespace tilesim
