// A scratch folder for the tests of sim/, with the means to fill it.
#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <filesystem>
#include <fstream>

#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/toolchain/subprocess.h"

namespace tilesim {

class Workspace : public testing::Test {
protected:
    std::filesystem::path path(const std::string& name) const { return folder_.path() / name; }
    std::string read(const std::string& name) const { return read_file(path(name)); }
    bool has(const std::string& name) const { return std::filesystem::exists(path(name)); }

    std::filesystem::path write(const std::string& name, const std::string& bytes) const {
        std::filesystem::create_directories(path(name).parent_path());
        std::ofstream(path(name), std::ios::binary) << bytes;
        return path(name);
    }

    // Runs in the folder, and returns the exit code. What it prints is in `printed`.
    int shell(const std::string& command) {
        const int status = std::system(("cd '" + path("").string() + "' && (" + command + ") >printed 2>&1").c_str());
        printed = read("printed");
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }

    void numpy(const std::string& script) {
        write("script.py", "import numpy as np\n" + script);
        ASSERT_EQ(shell(TILESIM_PYTHON " script.py"), 0) << printed;
    }

    // Links NAME.elf from assembly, with its code at `address`.
    void assemble(const std::string& name, const std::string& code, const std::string& address = "0",
                  const std::string& flags = "") {
        write(name + ".S", ".globl _start; _start:\n" + code + "\n");
        ASSERT_EQ(shell("riscv64-unknown-elf-gcc -march=rv32im -mabi=ilp32 -g -nostdlib -Wl,-n,-Ttext=" + address +
                        " " + flags + " " + name + ".S -o " + name + ".elf"),
                  0)
            << printed;
    }

    std::string printed;

private:
    TemporaryFolder folder_;
};

// The message of the InputError that `action` throws.
template <typename Action>
std::string refusal(const Action& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "(accepted)";
}

}  // namespace tilesim
