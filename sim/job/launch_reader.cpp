// A job's launches, and the groups of cores in each.
#include <fmt/core.h>

#include <algorithm>

#include "firmware/launch_message.h"
#include "sim/job/expectation_reader.h"
#include "sim/job/job_parts.h"
#include "sim/job/workers.h"

namespace tilesim {

namespace {

constexpr size_t kMaxKernels = 256;

std::string read_name(const Node& node, const std::string& path) { return node["name"] ? node["name"].text() : path; }

class LaunchReader {
public:
    LaunchReader(const Node& root, Job& job) : root_(root), job_(job) {}

    void read_launch(const Node& node, const std::string& name, const std::string& path) {
        job_.launches.push_back({name});
        if (const Node groups = node["groups"]) {
            node.refuse({"cores", "compute", "reader", "writer", "elf", "buffers"},
                        R"(with "groups", each group has its own)");
            for (const Node& item : items_of(groups, "groups")) {
                item.allow_keys({"name", "cores", "compute", "reader", "writer", "elf", "buffers"});
                item.required("cores");
                read_group(item, read_name(item, path + "groups." + (groups.is_list() ? item.key() : "0")));
            }
        } else {
            read_group(node, name);
        }
        if (job_.is_from_elf()) {
            node.refuse({"semaphores"}, R"(a job from ELF files sets its semaphores with "writes" or "memory")");
            if (!has_end()) {
                node.fail(R"(name at least one word that signals completion, with "done")");
            }
        } else {
            node.refuse({"memory"}, R"(this key is for jobs from ELF files; tilesim places a kernel's buffers)");
        }
        job_.launches.back().semaphores = read_words(node["semaphores"], firmware::max_semaphores);
        job_.launches.back().memory = read_memory(node["memory"], job_);
    }

    void read_sequence(const Node& node) {
        root_.refuse({"buffers", "reader", "writer", "semaphores", "memory"},
                     R"(with "kernels", each kernel has its own)");
        for (const Node& item : items_of(node, "kernels")) {
            item.allow_keys(
                {"name", "cores", "compute", "reader", "writer", "elf", "groups", "buffers", "semaphores", "memory"});
            const std::string path = fmt::format("kernels.{}", job_.launches.size());
            const std::string name = read_name(item, path);
            check_name(item, name, std::ranges::count(job_.launches, name, &JobLaunch::name));
            read_launch(item, name, path + ".");
        }
    }

private:
    bool has_end() const {
        for (size_t group = 0; group < job_.groups.size(); ++group) {
            if (job_.groups[group].launch + 1 == job_.launches.size() && !job_.elf[group].done.empty()) {
                return true;
            }
        }
        return false;
    }

    static std::vector<Node> items_of(const Node& node, std::string_view key) {
        std::vector<Node> items = node.items();
        if (items.empty() || items.size() > kMaxKernels) {
            node.fail(fmt::format("a job has 1 to {} {}, and this one has {}", kMaxKernels, key, items.size()));
        }
        return items;
    }

    static void check_name(const Node& node, const std::string& name, size_t earlier_uses) {
        if (name.empty() || earlier_uses != 0) {
            node.fail(fmt::format(R"(each kernel needs a name of its own, and this one's is "{}")", name));
        }
    }

    std::vector<Coordinate> read_cores(const Node& node) const {
        const Node cores = node["cores"] ? node["cores"] : root_["cores"];
        std::vector<Coordinate> workers = cores ? read_workers(cores, *job_.chip) : std::vector{job_.chip->worker};
        for (const Group& other : job_.groups) {
            const auto shared = std::ranges::find_first_of(workers, other.workers);
            if (other.launch + 1 == job_.launches.size() && shared != workers.end()) {
                cores.fail(fmt::format("core {} already runs {}", place_name(*shared), in_quotes(other.name)));
            }
        }
        return workers;
    }

    void read_group(const Node& node, const std::string& name) {
        if (node["name"] || !name.empty()) {
            check_name(node, name, std::ranges::count(job_.groups, name, &Group::name));
        }
        if (job_.groups.size() == kMaxKernels) {
            node.fail(fmt::format("a job has at most {} groups, over all its kernels", kMaxKernels));
        }
        job_.groups.push_back({name, job_.launches.size() - 1, read_cores(node)});
        if (node["elf"] ? !job_.kernels.empty() : job_.is_from_elf()) {
            node.fail(R"(either all of a job's kernels have "elf", or none has)");
        }
        if (!node["elf"]) {
            if (job_.kernels.empty()) {
                vendor_ = read_vendor(root_["vendor"]);
            }
            return read_kernel(node, vendor_, job_);
        }
        root_.refuse({"vendor"}, "a job from ELF files compiles nothing");
        node.refuse({"compute", "reader", "writer"}, "a job from ELF files compiles nothing");
        job_.elf.push_back(read_elf_launch(node["elf"], job_));
        read_buffers(node["buffers"], job_);
        read_expectations(node["buffers"], job_);
    }

    const Node& root_;
    Job& job_;
    std::optional<Vendor> vendor_;
};

}  // namespace

void read_launches(const Node& root, Job& job) {
    const auto kinds =
        std::ranges::count_if(Names{"compute", "kernels", "groups", "elf"}, [&](auto key) { return !!root[key]; });
    if (kinds > 1 || (kinds == 0 && !root["reader"] && !root["writer"])) {
        root.fail(R"(a job has either "compute", for a kernel's source, "kernels", for several, )"
                  R"(or "elf", for programs built elsewhere; or "groups", for different ones at once)");
    }
    LaunchReader reader(root, job);
    root["kernels"] ? reader.read_sequence(root["kernels"]) : reader.read_launch(root, "", "");
}

}  // namespace tilesim
