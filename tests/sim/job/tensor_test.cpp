#include <bit>
#include <cmath>
#include <cstring>

#include "sim/job/compare.h"
#include "sim/job/npy.h"
#include "sim/job/tile_codecs.h"
#include "tests/sim/job/tensor_values.h"
#include "tests/sim/job/workspace.h"

namespace tilesim {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Npy : public Workspace {};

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

TEST_F(Npy, IntegersKeepEveryBitAndTheirType) {
    numpy(R"(
np.save('i4.npy', np.array([[-2**31, 2**31 - 1], [2**24 + 1, -1]], '>i8', order='F'))
np.save('u4.npy', np.array([2**32 - 1, 0x7f800001], 'f8'))
np.save('u2.npy', np.array([65535, 258], 'u4'))
np.save('i1.npy', np.array([-127, 5], 'f2'))
np.save('half.npy', np.array([1, 2.5], 'f4')))");
    for (const FormatCodec& codec : format_codecs()) {
        if (const std::string name = std::string(codec.element.dtype.substr(1)) + ".npy"; codec.element.is_integer()) {
            EXPECT_THAT(refusal([&] { read_npy(path("half.npy"), codec.element); }), HasSubstr("the value 2.5"));
            if (codec.name != "UInt8") {
                write_npy(path("out_" + name), read_npy(path(name), codec.element));
            }
        }
    }
    numpy(R"(
for name in 'i4', 'u4', 'u2', 'i1':
    out = np.load(f'out_{name}.npy')
    assert out.dtype == name and (out == np.load(f'{name}.npy')).all(), name)");
}

TEST(Compare, TellsLargeIntegersApart) {
    const Element element{"<u4", 4, 0, UINT32_MAX};
    Tensor actual(Shape{2}, element);
    Tensor expected(Shape{2}, element);
    actual.values()[0] = std::bit_cast<float>(0xFFFFFFFF);  // as floats, these would match
    expected.values()[0] = std::bit_cast<float>(0xFFFFFFFE);
    actual.values()[1] = -0.0F;
    const Comparison result = compare(actual, expected, {});
    EXPECT_EQ(result.wrong, 2);
    EXPECT_EQ(result.first_wrong.at(0).actual, 4294967295.0);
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
