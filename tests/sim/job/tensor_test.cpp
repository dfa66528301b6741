#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

#include "sim/job/compare.h"
#include "sim/job/npy.h"
#include "sim/job/tiles.h"
#include "tests/sim/job/workspace.h"

namespace tilesim {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class Npy : public Workspace {};
class Tiles : public Workspace {};

std::vector<float> values_of(const Tensor& tensor) { return {tensor.values().begin(), tensor.values().end()}; }

Tensor row_of(const std::vector<float>& values) {
    Tensor tensor(Shape{values.size()});
    std::ranges::copy(values, tensor.values().begin());
    return tensor;
}

const TileCodec& codec(DataFormat format) { return *std::ranges::find(tile_codecs(), format, &TileCodec::format); }

std::string encode(const Tensor& tensor, DataFormat format, Pad pad = {}) {
    const size_t size = codec(format).tile_bytes;
    std::string bytes(TileGrid(tensor.shape()).tiles * size, '?');
    for (size_t tile = 0; tile * size < bytes.size(); ++tile) {
        encode_tile(tensor, tile, codec(format), pad, reinterpret_cast<std::byte*>(&bytes[tile * size]));
    }
    return bytes;
}

Tensor decode(const std::string& bytes, DataFormat format, const Shape& shape) {
    const size_t size = codec(format).tile_bytes;
    Tensor tensor(shape);
    for (size_t tile = 0; tile * size < bytes.size(); ++tile) {
        decode_tile(reinterpret_cast<const std::byte*>(&bytes[tile * size]), codec(format), tile, tensor);
    }
    return tensor;
}

TEST_F(Npy, ReadsWhatNumpyWritesInEveryTypeOrderAndVersion) {
    numpy(R"(
import itertools
a = (np.arange(67 * 6 * 65) % 101).reshape(1, 67, 2, 3, 65)
for i, (kind, end, order, version) in enumerate(itertools.product('efdbhiqBHIQ', '<>', 'CF', (1, 2, 3))):
    with open(f'{i}.npy', 'wb') as file:
        np.lib.format.write_array(file, a.astype(end + kind, order=order), (version, 0))
np.save('scalar.npy', np.longdouble(-2.5))
np.save('flags.npy', [True, False])
halves = np.arange(65536, dtype='u2').view('f2')
np.save('halves.npy', halves)
np.save('widened.npy', halves.astype('f4')))");
    for (int file = 0; file < 11 * 2 * 2 * 3; ++file) {
        const Tensor tensor = read_npy(path(std::to_string(file) + ".npy"));
        ASSERT_THAT(tensor.shape(), ElementsAre(1, 67, 2, 3, 65));
        for (size_t i = 0; i < tensor.values().size(); ++i) {
            ASSERT_EQ(tensor.values()[i], i % 101) << "file " << file;
        }
    }
    EXPECT_THAT(values_of(read_npy(path("scalar.npy"))), ElementsAre(-2.5));
    EXPECT_THAT(values_of(read_npy(path("flags.npy"))), ElementsAre(1, 0));
    EXPECT_EQ(compare(read_npy(path("halves.npy")), read_npy(path("widened.npy")), {}).wrong, 0);
}

TEST_F(Npy, NumpyReadsWhatWeWrite) {
    write_npy(path("row.npy"), row_of({1.5, -2}));
    write_npy(path("cube.npy"), Tensor({2, 3, 4}));
    write_npy(path("scalar.npy"), Tensor(Shape{}));
    numpy(R"(
assert np.load('row.npy').tolist() == [1.5, -2] and np.load('row.npy').dtype == np.float32
assert np.load('cube.npy').shape == (2, 3, 4) and np.load('scalar.npy').shape == ())");
}

TEST_F(Npy, NamesTheFileAndTheCauseOfEachFault) {
    numpy(R"(
np.save('complex.npy', np.ones(2, 'c8'))
np.save('object.npy', np.array([{}]))
np.save('record.npy', np.ones(2, [('a', 'f4')]))
np.save('none.npy', np.ones((0, 3)))
np.savez('archive.npz', np.ones(2))
np.save('good.npy', np.ones((4, 4), 'f4'))
with open('huge.npy', 'wb') as file:
    np.lib.format.write_array_header_1_0(file, {'descr': '<f4', 'fortran_order': False, 'shape': (2**40, 2**40)}))");
    const std::string good = read("good.npy");
    write("short.npy", good.substr(0, good.size() - 1));
    write("header.npy", std::string(good).replace(12, 5, "@@@@@"));
    write("future.npy", std::string(good).replace(6, 1, "\x09"));
    write("text.npy", "1, 2, 3, 4, 5, 6, 7\n");
    ASSERT_EQ(shell("mkfifo pipe.npy; mkdir folder.npy"), 0);
    const std::pair<const char*, const char*> cases[] = {{"complex.npy", "\"<c8\" is not a real"},
                                                         {"object.npy", "not a real"},
                                                         {"record.npy", "not a real"},
                                                         {"none.npy", "holds no values"},
                                                         {"archive.npz", "zip archive"},
                                                         {"huge.npy", "past the limit"},
                                                         {"short.npy", "needs 64 bytes of data, but it has 63"},
                                                         {"header.npy", "header is damaged"},
                                                         {"future.npy", "version is 9"},
                                                         {"text.npy", "not a .npy file"},
                                                         {"absent.npy", "No such file"},
                                                         {"pipe.npy", "Not a regular file"},
                                                         {"folder.npy", "Is a directory"}};
    for (const auto& each : cases) {
        EXPECT_THAT(refusal([&] { read_npy(path(each.first)); }), AllOf(HasSubstr(each.first), HasSubstr(each.second)));
    }
    for (size_t size = 0; size < good.size(); ++size) {
        EXPECT_THAT(refusal([&] { read_npy(write("cut.npy", good.substr(0, size))); }), HasSubstr("cut.npy"));
    }
}

// NumPy works in real numbers, and the codecs in bits.
TEST_F(Tiles, MatchAnIndependentCalculationInEveryFormat) {
    numpy(R"(
rng = np.random.default_rng(533)
x = (rng.integers(-2**12, 2**12, (2, 40, 70)) * 2.0 ** rng.integers(-16, 4, (2, 40, 70))).astype('f4')
x[1] = rng.normal(size=(40, 70)) * 10.0 ** rng.integers(-30, 30, (40, 1))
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
shared = np.frexp(abs(lines).max(-1, keepdims=True))[1]
counts = np.minimum(np.rint(np.trunc(np.ldexp(abs(lines), 24 - shared)) / 2**17), 127)
codes = counts + 128 * ((lines < 0) & (counts > 0))
np.hstack([shared[..., 0] + 126, codes.reshape(12, -1)]).astype('u1').tofile('Bfp8_b')
save('Bfp8_b', np.ldexp(counts * np.sign(lines), shared - 7)))");
    const Tensor x = read_npy(path("x.npy"));
    for (const TileCodec& each : tile_codecs()) {
        const std::string name(name_of(each.format));
        EXPECT_TRUE(encode(x, each.format, {.value = 3}) == read(name)) << name;
        EXPECT_EQ(compare(decode(read(name), each.format, x.shape()), read_npy(path(name + ".npy")), {}).wrong, 0)
            << name;
    }
}

TEST_F(Tiles, KeepSpecialValuesAsTheVendorsHostCodeDoes) {
    const float signalling = std::bit_cast<float>(0xFF800001);
    EXPECT_EQ(encode(row_of({signalling, INFINITY, 3.4e38F, -0.0F}), DataFormat::Float16_b).substr(0, 8),
              std::string("\xC0\x7F\x80\x7F\x80\x7F\x00\x80", 8));
    EXPECT_EQ(encode(row_of({-1e-40F, -0.0F}), DataFormat::Bfp8_b), std::string(1088, '\0'));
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
        ASSERT_EQ(values_of(decode(encode(tensor, DataFormat::Float32), DataFormat::Float32, shape)),
                  values_of(tensor));
    }
}

TEST_F(Tiles, NeutralPadsNeverWinAndLeaveRealValuesIntact) {
    for (const TileCodec& each : tile_codecs()) {
        for (const float sign : {1.0F, -1.0F}) {
            const Pad pad{sign > 0 ? Pad::Kind::NeutralForMax : Pad::Kind::NeutralForMin};
            std::vector<float> tile =
                values_of(decode(encode(row_of({-5 * sign, -7 * sign}), each.format, pad), each.format, {32, 32}));
            std::ranges::transform(tile, tile.begin(), [&](float value) { return value * sign; });
            EXPECT_THAT(std::vector(tile.begin(), tile.begin() + 2), ElementsAre(-5, -7));
            EXPECT_THAT(std::vector(tile.begin() + 2, tile.begin() + 16), Each(testing::Le(-7)));
            EXPECT_THAT(std::vector(tile.begin() + 16, tile.end()), Each(testing::Le(-3e38)));
        }
    }
}

TEST(Compare, IsExactUnlessGivenATolerance) {
    const Tensor expected = row_of({NAN, 0, INFINITY, 100, 1, INFINITY, 2});
    const Tensor actual = row_of({-NAN, -0.0, INFINITY, 101, 1.25, 1, NAN});
    const Comparison exact = compare(actual, expected, {});
    EXPECT_EQ(exact.wrong, 4);
    EXPECT_THAT(exact.first_wrong.front().index, ElementsAre(3));
    EXPECT_FALSE(exact.all_zeros);
    EXPECT_EQ(compare(actual, expected, {.absolute = 0.25}).wrong, 3);
    EXPECT_EQ(compare(actual, expected, {.relative = 0.01}).wrong, 3);
    EXPECT_EQ(compare(actual, expected, {1e30, 1e30}).wrong, 2);
}

}  // namespace
}  // namespace tilesim
