#include "sim/job/tiles.h"

#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "sim/job/compare.h"
#include "sim/job/npy.h"
#include "tests/sim/job/tensor_values.h"
#include "tests/sim/job/workspace.h"

namespace tilesim {
namespace {

using testing::Each;
using testing::ElementsAre;

class Tiles : public Workspace {};

TileCodec codec(std::string_view name, TileShape shape = {}, bool row_major = false) {
    return TileCodec(*std::ranges::find(format_codecs(), name, &FormatCodec::name), shape, row_major);
}

std::string encode(const Tensor& tensor, const TileCodec& codec, Pad pad = {}) {
    std::string bytes(TileGrid(tensor.shape(), codec.tile).tiles * codec.tile_bytes, '\0');
    for (size_t tile = 0; tile * codec.tile_bytes < bytes.size(); ++tile) {
        encode_tile(tensor, tile, codec, pad, reinterpret_cast<std::byte*>(&bytes[tile * codec.tile_bytes]));
    }
    return bytes;
}

Tensor decode(const std::string& bytes, const TileCodec& codec, const Shape& shape) {
    Tensor tensor(shape, codec.element);
    for (size_t tile = 0; tile * codec.tile_bytes < bytes.size(); ++tile) {
        decode_tile(reinterpret_cast<const std::byte*>(&bytes[tile * codec.tile_bytes]), codec, tile, tensor);
    }
    return tensor;
}

// NumPy works in real numbers, and the codecs in bits.
TEST_F(Tiles, MatchAnIndependentCalculationInEveryFloatFormat) {
    numpy(R"(
rng = np.random.default_rng(533)
x = (rng.integers(-2**12, 2**12, (2, 40, 70)) * 2.0 ** rng.integers(-16, 4, (2, 40, 70))).astype('f4')
x[1] = rng.normal(size=(40, 70)) * 10.0 ** rng.integers(-30, 30, (40, 1))
x[1, :20] = rng.normal(size=(20, 70)) * 2.0 ** rng.integers(-24, 18, (20, 1))
np.save('x.npy', x)
whole = np.pad(x, ((0, 0), (0, 24), (0, 26)), constant_values=3).astype('f8')
lines = whole.reshape(2, 2, 2, 16, 3, 2, 16).transpose(0, 1, 4, 2, 5, 3, 6).reshape(12, 64, 16)
def save(name, values):
    np.save(name, values.reshape(2, 2, 3, 2, 2, 16, 16).transpose(0, 1, 3, 5, 2, 4, 6).reshape(2, 64, 96)[:, :40, :70])
fraction, power = np.frexp(lines)
for name, values in ('Float32', lines), ('Tf32', np.ldexp(np.trunc(fraction * 2**11), power - 11)):
    values.astype('f4').tofile(name)
    save(name, values)
brain = np.ldexp(np.rint(fraction * 2**8), power - 8)
brain.astype('f4').view('u2')[..., 1::2].tofile('Float16_b')
save('Float16_b', brain)
for name, bits, least, limit in ('Float16', 11, -13, 2**16), ('Lf8', 3, -13, 2**16), ('Fp8_e4m3', 4, -5, 448):
    unit = 2.0 ** (np.maximum(power, least) - bits)
    values = np.rint(lines / unit) * unit
    if limit == 448:
        values = values.clip(-limit, limit)
        codes = (values / 256).astype('f2').view('u2')  # which lines the biases up
        (codes >> 15 << 7 | codes >> 7 & 127).astype('u1').tofile(name)
    else:
        values = np.where(abs(values) < limit, values, np.copysign(np.inf, values))
        values.astype('f2').view('u1')[..., slice(None) if bits == 11 else slice(1, None, 2)].tofile(name)
    save(name, values)
for bits in 8, 4, 2:
    short = np.where(lines == 0, 0, abs(lines).clip(2**-15, 2**17 - 2**-7))
    for name, sizes, bias in (f'Bfp{bits}_b', abs(lines), 126), (f'Bfp{bits}', short, 14):
        shared = np.frexp(sizes.max(-1, keepdims=True))[1]
        sign = 2 ** (bits - 1)
        counts = np.minimum(np.rint(np.trunc(np.ldexp(sizes, 24 - shared)) * sign / 2**24), sign - 1)
        codes = (counts + sign * ((lines < 0) & (counts > 0))).reshape(12, -1, 8 // bits)
        np.hstack([shared[..., 0] + bias, codes @ 2 ** np.arange(0, 8, bits)]).astype('u1').tofile(name)
        save(name, np.ldexp(counts * np.sign(lines) / sign, shared)))");
    const Tensor x = read_npy(path("x.npy"));
    for (const FormatCodec& format : format_codecs()) {
        if (const std::string name(format.name); !format.element.is_integer()) {
            const TileCodec each(format);
            EXPECT_TRUE(encode(x, each, {.value = 3}) == read(name)) << name;
            EXPECT_EQ(compare(decode(read(name), each, x.shape()), read_npy(path(name + ".npy")), {}).wrong, 0) << name;
        }
    }
}

TEST_F(Tiles, KeepSpecialValuesAsTheVendorsHostCodeDoes) {
    const float signalling = std::bit_cast<float>(0xFF800001);
    EXPECT_EQ(encode(row_of({signalling, INFINITY, 3.4e38F, -0.0F}), codec("Float16_b")).substr(0, 8),
              std::string("\xC0\x7F\x80\x7F\x80\x7F\x00\x80", 8));
    EXPECT_EQ(encode(row_of({-1e-40F, -0.0F}), codec("Bfp8_b")), std::string(1088, '\0'));
    for (const char* name : {"Float16", "Lf8", "Fp8_e4m3"}) {
        EXPECT_TRUE(std::isnan(decode(encode(row_of({signalling}), codec(name)), codec(name), {1}).at(0))) << name;
    }
}

TEST_F(Tiles, StoreNegativeIntegersInEitherWay) {
    const auto stored = [](const FormatCodec& format, double value) {
        Tensor tensor(Shape{1}, format.element);
        tensor.values()[0] = format.element.cell_of(value);
        const std::string bytes = encode(tensor, TileCodec(format));
        EXPECT_EQ(decode(bytes, TileCodec(format), {1}).at(0), value);
        return bytes.substr(0, format.datum_bits / 8);
    };
    EXPECT_EQ(stored(codec("Int32"), -0x1020305), "\xFB\xFC\xFD\xFE");
    EXPECT_EQ(stored(signed_codec(DataFormat::Int32, true), -0x1020305), "\x05\x03\x02\x81");
    EXPECT_EQ(stored(codec("Int8"), -5), "\x85");
    EXPECT_EQ(stored(signed_codec(DataFormat::Int8, false), -5), "\xFB");
    EXPECT_EQ(stored(codec("UInt32"), 0xFF800001), std::string("\x01\x00\x80\xFF", 4));
    EXPECT_EQ(stored(codec("UInt16"), 0xFF02), "\x02\xFF");
    EXPECT_EQ(stored(codec("UInt8"), 200), "\xC8");
}

TEST_F(Tiles, SmallTilesAndRowsLieAsNumPyArrangesThem) {
    numpy(R"(
for width in 64, 70:
    x = np.arange(2 * 40 * width, dtype='f4').reshape(2, 40, width)
    np.save(f'{width}.npy', x)
    for rows, columns in (32, 32), (32, 16), (16, 32), (2, 32), (1, 16):
        whole = np.pad(x, ((0, 0), (0, -40 % rows), (0, -width % columns)), constant_values=3)
        whole.tofile(f'rows{width}_{rows}_{columns}')
        face = min(rows, 16)
        faces = whole.reshape(-1, rows // face, face, whole.shape[2] // columns, columns // 16, 16)
        faces.transpose(0, 3, 1, 4, 2, 5).tofile(f'tiles{width}_{rows}_{columns}'))");
    for (const std::string width : {"64", "70"}) {
        const Tensor x = read_npy(path(width + ".npy"));
        for (const TileShape shape : {TileShape{32, 32}, {32, 16}, {16, 32}, {2, 32}, {1, 16}}) {
            const std::string name = width + "_" + std::to_string(shape.rows) + "_" + std::to_string(shape.columns);
            EXPECT_TRUE(encode(x, codec("Float32", shape), {.value = 3}) == read("tiles" + name)) << name;
            EXPECT_TRUE(encode(x, codec("Float32", shape, true), {.value = 3}) == read("rows" + name)) << name;
        }
    }
    const std::string block = encode(row_of({1}), codec("Bfp4_b", {2, 32}));
    EXPECT_EQ(block, "\x7F" + std::string(15, '\0') + "\x04" + std::string(31, '\0'));
}

TEST_F(Tiles, HoldAnyShape) {
    std::mt19937 random(533);
    for (int trial = 0; trial < 200; ++trial) {
        Shape shape(random() % 5);
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            shape[axis] = 1 + random() % (axis + 2 < shape.size() ? 3 : 70);
        }
        Tensor tensor(shape);
        std::iota(tensor.values().begin(), tensor.values().end(), 1.0F);
        const TileCodec each =
            codec("Float32", {size_t{1} << random() % 6, size_t{16} << random() % 2}, trial % 2 == 0);
        ASSERT_EQ(values_of(decode(encode(tensor, each), each, shape)), values_of(tensor));
    }
}

TEST_F(Tiles, NeutralPadsNeverWinAndLeaveRealValuesIntact) {
    for (const auto& [name, extreme] : {std::pair{"Float32", 3e38},
                                        {"Tf32", 3e38},
                                        {"Float16_b", 3e38},
                                        {"Bfp8_b", 3e38},
                                        {"Bfp4", 1e5},
                                        {"Fp8_e4m3", 448},
                                        {"Int8", 127},
                                        {"Int32", 2147483647}}) {
        const TileCodec each = codec(name);
        for (const double sign : {1, -1}) {
            const Pad pad{sign > 0 ? Pad::Kind::NeutralForMax : Pad::Kind::NeutralForMin};
            const Tensor real = row_of({each.element.cell_of(-5 * sign), each.element.cell_of(-7 * sign)});
            const Tensor padded = decode(encode(real, each, pad), each, {32, 32});
            std::vector<double> tile(1024);
            std::ranges::transform(padded.values(), tile.begin(),
                                   [&](float cell) { return each.element.value_of(cell) * sign; });
            EXPECT_THAT(std::vector(tile.begin(), tile.begin() + 2), ElementsAre(-5, -7)) << name;
            EXPECT_THAT(std::vector(tile.begin() + 2, tile.begin() + 16), Each(testing::Le(-7))) << name;
            EXPECT_THAT(std::vector(tile.begin() + 16, tile.end()), Each(testing::Le(-extreme))) << name;
        }
    }
}

}  // namespace
}  // namespace tilesim
