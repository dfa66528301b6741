#include <gmock/gmock.h>

#include <cstring>
#include <random>

#include "firmware/console.h"
#include "sim/run/console.h"

namespace tilesim {
namespace {

using firmware::Record;

// A device on which every core's ring is this one.
class OneRing : public Device {
public:
    void add(Record kind, std::string_view payload = "") {
        ring.words[ring.written++] = static_cast<uint32_t>(kind) | payload.size() << firmware::record_length_shift;
        payload.copy(reinterpret_cast<char*>(&ring.words[ring.written]), payload.size());
        ring.written += (payload.size() + 3) / 4;
    }

    std::vector<PrintedLine> lines() {
        const SourceMap sources;
        Console console(*this, {}, sources);
        console.drain();
        return console.take_lines(true);
    }

    void read(Coordinate /*tile*/, uint64_t /*address*/, std::span<std::byte> bytes) override {
        std::memcpy(bytes.data(), &ring, bytes.size());
    }
    void write(Coordinate /*tile*/, uint64_t /*address*/, std::span<const std::byte> /*bytes*/) override {}
    Progress advance(Coordinate /*tile*/, std::span<const WordValue> /*done*/, uint64_t /*limit*/) override {
        return {};
    }

    firmware::ConsoleRing ring{};
};

std::string printed(std::string_view format) {
    OneRing device;
    device.add(Record::Gather);
    device.add(Record::Text, format);
    device.add(Record::Unsigned, "\x07");
    device.add(Record::Unsigned, "\xff\xff\xff\x7f");
    device.add(Record::Format);
    return device.lines().at(0).text;
}

TEST(WildConsole, AFormatCannotAskForMuchMemory) {
    EXPECT_EQ(printed("12345 {:03} {{67890}} {:x}"), "12345 007 {67890} 7fffffff");
    EXPECT_THAT(printed("{:2000000000}"), testing::HasSubstr("up to 999"));
    EXPECT_THAT(printed("{:{}}"), testing::HasSubstr("up to 999"));
}

TEST(WildConsole, AnyRingGivesLinesOfBoundedLength) {
    std::mt19937 random(1);
    size_t lines = 0;
    for (unsigned round = 0; round < 300; ++round) {
        OneRing device;
        device.ring.written = random();
        device.ring.read = random();
        for (uint32_t& word : device.ring.words) {
            word = random() % 32 == 0 ? random() : random() % 16 | random() % 12 << firmware::record_length_shift;
        }
        for (const PrintedLine& line : device.lines()) {
            ASSERT_LE(line.text.size(), 1 << 17);
            ++lines;
        }
    }
    EXPECT_GT(lines, 300);
}

}  // namespace
}  // namespace tilesim
