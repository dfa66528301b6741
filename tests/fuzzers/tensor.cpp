#include <cstring>
#include <stdexcept>

#include "sim/job/files.h"
#include "sim/job/npy.h"
#include "sim/toolchain/subprocess.h"
#include "tests/fuzzers/targets.h"

namespace tilesim {

// The first pass takes any value. The second takes only small whole numbers, and refuses most inputs.
void fuzz_tensor(std::string_view input) {
    static const TemporaryFolder folder;
    const std::filesystem::path file = folder.path() / "tensor.npy";
    std::filesystem::remove(file);
    write_atomically(file, {input});
    for (const Element& element : {kFloat32, Element{"|i1", 1, -127, 127}}) {
        const Tensor tensor = read_npy(file, element);
        std::filesystem::remove(folder.path() / "copy.npy");
        write_npy(folder.path() / "copy.npy", tensor);
        const Tensor copy = read_npy(folder.path() / "copy.npy", element);
        if (copy.shape() != tensor.shape() ||
            std::memcmp(copy.values().data(), tensor.values().data(), tensor.values().size_bytes()) != 0) {
            throw std::logic_error("a tensor changes when it is saved and read again");
        }
    }
}

}  // namespace tilesim
