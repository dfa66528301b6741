#include "sim/job/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/job/memory_files.h"
#include "sim/job/names.h"

namespace tilesim {

namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kMaxHeaderBytes = 65536;

struct Half {
    uint16_t bits;

    operator float() const {  // NOLINT(google-explicit-constructor): it stands in for a number type
        const uint32_t magnitude = (bits & 0x7FFFU) << 13;
        const uint32_t rescaled = std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) * 0x1p112F);
        const uint32_t special = (bits & 0x7C00) == 0x7C00 ? 0x7F800000 : 0;
        return std::bit_cast<float>((bits & 0x8000U) << 16 | rescaled | special);
    }
};

struct BrainFloat {
    uint16_t bits;

    operator float() const {  // NOLINT(google-explicit-constructor): it stands in for a number type
        return std::bit_cast<float>(uint32_t{bits} << 16);
    }
};

template <typename Stored>
void read_values(InputFile& file, bool big_endian, Tensor& tensor) {
    const std::span<float> values = tensor.values();
    const Element element = tensor.element();
    if (std::is_same_v<Stored, float> && !big_endian && !element.is_integer()) {
        file.read(values.data(), values.size_bytes());
        return;
    }
    std::vector<Stored> chunk(std::min<size_t>(values.size(), 16384));
    for (size_t done = 0; done < values.size(); done += chunk.size()) {
        chunk.resize(std::min(chunk.size(), values.size() - done));
        file.read(chunk.data(), chunk.size() * sizeof(Stored));
        if (big_endian) {
            for (Stored& value : chunk) {
                std::ranges::reverse(std::as_writable_bytes(std::span(&value, 1)));
            }
        }
        if (!element.is_integer()) {
            std::ranges::transform(chunk, &values[done], [](Stored value) { return static_cast<float>(value); });
            continue;
        }
        std::ranges::transform(chunk, &values[done], [&](Stored stored) {
            const auto value = static_cast<double>(stored);
            if (!element.holds(value)) {
                throw InputError(fmt::format("it has the value {}, but the buffer's format takes {}", value,
                                             element.describe_range()));
            }
            return element.cell_of(value);
        });
    }
}

struct ElementType {
    size_t bytes;
    void (*read)(InputFile&, bool, Tensor&);
    double (*widen)(const char*);
};

template <typename Stored>
double widened(const char* bytes) {
    Stored value;
    std::memcpy(&value, bytes, sizeof(value));
    return static_cast<double>(value);
}

template <typename Stored>
constexpr ElementType kType{sizeof(Stored), read_values<Stored>, widened<Stored>};

ElementType element_type(const std::string& dtype) {
    static const std::map<std::string, ElementType> types{
        {"f2", kType<Half>},     {"f4", kType<float>},   {"f8", kType<double>},   {"f16", kType<long double>},
        {"i1", kType<int8_t>},   {"i2", kType<int16_t>}, {"i4", kType<int32_t>},  {"i8", kType<int64_t>},
        {"b1", kType<uint8_t>},  {"u1", kType<uint8_t>}, {"u2", kType<uint16_t>}, {"u4", kType<uint32_t>},
        {"u8", kType<uint64_t>},
    };
    if (dtype == "<V2") {  // how NumPy saves the bfloat16 of ml_dtypes; plain bytes are |V2
        return kType<BrainFloat>;
    }
    const auto found = types.find(dtype.substr(std::min(dtype.find_first_not_of("<>|="), dtype.size())));
    if (found == types.end()) {
        throw InputError(fmt::format("its dtype {} is not a real number type; save it with .astype(numpy.float32)",
                                     in_quotes(dtype)));
    }
    return found->second;
}

struct Header {
    ElementType type;
    bool big_endian;
    bool fortran_order;
    Shape shape;
    std::string dtype;
};

// The header is a Python dictionary, which a few respellings turn into JSON.
Header parse_header(std::string text) {
    std::erase_if(text, [](char c) { return c == ' ' || c == 'L'; });
    const std::pair<std::string_view, std::string_view> respellings[] = {
        {"'", "\""}, {"(", "["}, {")", "]"}, {",]", "]"}, {",}", "}"}, {":True", ":true"}, {":False", ":false"}};
    for (const auto& [python, json] : respellings) {
        for (size_t at = text.find(python); at != std::string::npos; at = text.find(python, at + 1)) {
            text.replace(at, python.size(), json);
        }
    }
    try {
        const auto header = nlohmann::json::parse(text);
        const std::string dtype = header.at("descr").is_array() ? "record" : header.at("descr").get<std::string>();
        if (!std::ranges::all_of(header.at("shape"), &nlohmann::json::is_number_unsigned)) {
            throw InputError("its .npy header is damaged: the shape has a negative extent, or one that is not whole");
        }
        return {element_type(dtype), dtype.starts_with('>'), header.at("fortran_order"), header.at("shape"), dtype};
    } catch (const nlohmann::json::exception&) {
        throw InputError("its .npy header is damaged");
    }
}

// Also checks the file's size against the header, before anything is allocated.
Header read_header(InputFile& file) {
    constexpr size_t kShortestFile = 12;
    const std::string start = file.size() < kShortestFile ? "" : file.read(kMagic.size() + 2);
    if (!start.starts_with(kMagic)) {
        throw InputError(start.starts_with("PK") ? "it is a zip archive (.npz or .pt); save one array with numpy.save"
                                                 : "it is not a .npy file; save the array with numpy.save");
    }
    const unsigned version = static_cast<uint8_t>(start[kMagic.size()]);
    if (version < 1 || version > 3) {
        throw InputError(fmt::format("its .npy version is {}; versions 1 to 3 are known", version));
    }
    uint32_t length = 0;
    const size_t length_bytes = version == 1 ? 2 : 4;
    file.read(&length, length_bytes);
    const uint64_t data_offset = start.size() + length_bytes + length;
    if (length > kMaxHeaderBytes || data_offset > file.size()) {
        throw InputError("its .npy header is damaged or cut short");
    }
    Header header = parse_header(file.read(length));
    const uint64_t needed = count_elements(header.shape) * header.type.bytes;
    if (needed != file.size() - data_offset) {
        throw InputError(fmt::format("its shape {} needs {} bytes of data, but it has {}", to_text(header.shape),
                                     needed, file.size() - data_offset));
    }
    return header;
}

// Goes through a small square, so that each line of either matrix enters the cache once.
void transpose(const float* from, size_t from_step, float* to, size_t to_step, size_t rows, size_t columns) {
    constexpr size_t kSide = 64;
    std::array<std::array<float, kSide>, kSide> square;
    for (size_t top = 0; top < rows; top += kSide) {
        const size_t height = std::min(kSide, rows - top);
        for (size_t left = 0; left < columns; left += kSide) {
            const size_t width = std::min(kSide, columns - left);
            for (size_t column = 0; column < width; ++column) {
                std::copy_n(from + (left + column) * from_step + top, height, square[column].begin());
            }
            for (size_t row = 0; row < height; ++row) {
                for (size_t column = 0; column < width; ++column) {
                    to[(top + row) * to_step + left + column] = square[column][row];
                }
            }
        }
    }
}

// Exchanges the first and last axes, once for each position on the axes between them.
Tensor to_row_major(const Tensor& column_major) {
    Shape axes = column_major.shape();
    std::erase(axes, 1);
    if (axes.size() < 2) {
        return column_major;
    }
    const size_t rows = axes.front();
    const size_t columns = axes.back();
    const size_t planes = column_major.values().size() / rows / columns;
    Tensor result(column_major.shape(), column_major.element());
    for (size_t plane = 0; plane < planes; ++plane) {
        size_t reversed = 0;
        for (size_t axis = axes.size() - 2, rest = plane; axis > 0; rest /= axes[axis--]) {
            reversed = reversed * axes[axis] + rest % axes[axis];
        }
        transpose(&column_major.values()[reversed * rows], planes * rows, &result.values()[plane * columns],
                  planes * columns, rows, columns);
    }
    return result;
}

std::vector<double> widened_values(InputFile& file, const Header& header) {
    constexpr size_t kChunk = 16384;
    const Shape& shape = header.shape;
    std::vector<double> values(count_elements(shape));
    std::string bytes;
    for (size_t stored = 0; stored < values.size(); ++stored) {
        if (stored % kChunk == 0) {
            bytes = file.read(std::min(kChunk, values.size() - stored) * header.type.bytes);
        }
        char* value = &bytes[stored % kChunk * header.type.bytes];
        std::reverse(value, value + (header.big_endian ? header.type.bytes : 0));
        size_t place = header.fortran_order ? 0 : stored;
        for (size_t axis = 0, rest = stored; header.fortran_order && axis < shape.size(); rest /= shape[axis++]) {
            place = place * shape[axis] + rest % shape[axis];
        }
        values[place] = header.type.widen(value);
    }
    return values;
}

std::string header_of(std::string_view dtype, const Shape& shape) {
    constexpr size_t kPrefixBytes = kMagic.size() + 4;
    constexpr size_t kAlignment = 64;
    std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", dtype,
                                     fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    header.append(kAlignment - 1 - (kPrefixBytes + header.size()) % kAlignment, ' ').push_back('\n');
    const std::string version_and_length{1, 0, static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)};
    return std::string(kMagic) + version_and_length + header;
}

// Whether the file's bytes are the tensor's cells.
bool needs_no_conversion(const Header& header, const Element& element) {
    return element.bytes == sizeof(float) && header.dtype == element.dtype && !header.fortran_order &&
           element.lowest != -INT32_MAX;  // a sign and a magnitude cannot hold the least integer
}

bool holds_just(const MemoryFile& array, const Header& header) {
    return array.data.size() == count_elements(header.shape) * sizeof(float) &&
           reinterpret_cast<uintptr_t>(array.data.data()) % alignof(float) == 0;
}

Tensor read_tensor(const std::filesystem::path& path, const Element& element, const MemoryFile* array) {
    InputFile file(path);
    try {
        const Header header = read_header(file);
        if (array != nullptr && needs_no_conversion(header, element) && holds_just(*array, header)) {
            return {header.shape, element, reinterpret_cast<const float*>(array->data.data())};
        }
        Tensor tensor(header.shape, element);
        header.type.read(file, header.big_endian, tensor);
        return header.fortran_order ? to_row_major(tensor) : tensor;
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", display_path(path), error.what()));
    }
}

}  // namespace

Tensor read_npy(const std::filesystem::path& path, const Element& element) {
    return read_tensor(path, element, nullptr);
}

Tensor share_npy(const std::filesystem::path& path, const Element& element) {
    return read_tensor(path, element, MemoryFiles::find(path));
}

void write_npy(const std::filesystem::path& path, const Tensor& tensor) {
    write_npy(path, tensor.shape(), tensor.element(),
              [rest = tensor.values()]() mutable { return std::exchange(rest, {}); });
}

void write_npy(const std::filesystem::path& path, const Shape& shape, const Element& element,
               const TensorParts& parts) {
    const size_t bytes = element.bytes;
    const std::string header = header_of(element.dtype, shape);
    OutputFile file(path, header.size() + count_elements(shape) * bytes);
    file.write(header);
    std::string narrowed;
    for (std::span<const float> cells = parts(); !cells.empty(); cells = parts()) {
        const std::string_view data(reinterpret_cast<const char*>(cells.data()), cells.size_bytes());
        narrowed.resize(bytes == sizeof(float) ? 0 : cells.size() * bytes);
        for (size_t index = 0; index < narrowed.size() / bytes; ++index) {
            narrowed[index * bytes] = data[index * sizeof(float)];
            narrowed[(index + 1) * bytes - 1] = data[index * sizeof(float) + bytes - 1];
        }
        file.write(narrowed.empty() ? data : narrowed);
    }
    file.commit();
}

void write_npy(const std::filesystem::path& path, const Doubles& doubles) {
    write_atomically(path,
                     {header_of("<f8", doubles.shape),
                      {reinterpret_cast<const char*>(doubles.values.data()), doubles.values.size() * sizeof(double)}});
}

Doubles read_npy_doubles(const std::filesystem::path& path) {
    InputFile file(path);
    try {
        const Header header = read_header(file);
        return {header.shape, widened_values(file, header)};
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", display_path(path), error.what()));
    }
}

}  // namespace tilesim
