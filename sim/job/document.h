#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace tilesim {

// A job's JSON text with its overrides applied, which remembers where each value came from.
class Document {
public:
    Document(std::filesystem::path file, const std::string& text);
    ~Document();

    // Applies one PATH=VALUE.
    void set(const std::string& assignment);

    const nlohmann::ordered_json& root() const { return *root_; }
    const std::filesystem::path& file() const { return file_; }

    // Such as "job.json:7: buffers.x.format", for a dotted path.
    std::string place_of(const std::string& path) const;

private:
    void assign(nlohmann::ordered_json& parent, const std::string& parent_path, std::vector<std::string> keys,
                const std::string& assignment);

    std::filesystem::path file_;
    std::unique_ptr<nlohmann::ordered_json> root_;
    std::map<std::string, std::string> origins_;  // by path: ":7", or " with --set ..."
};

// The job file's text, within the limit on its size.
std::string read_job_text(const std::filesystem::path& file);

inline std::string child_path(const std::string& parent, const std::string& key) {
    return parent.empty() ? key : parent + "." + key;
}

}  // namespace tilesim
