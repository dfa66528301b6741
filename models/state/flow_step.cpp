#include "models/state/flow_step.h"

#include <bit>

namespace tilesim {

uint32_t Sampler::add(Role role, ConfigField field, std::string_view label) {
    const auto state = static_cast<uint8_t>(state_.config.state_of(thread_));
    const uint32_t value = state_.config.get(thread_, field);
    if (field.exists_on(arch())) {
        settings.push_back({Setting::Kind::Config, role, state, field.on(arch()), value, label, arch()});
    }
    return value;
}

uint32_t Sampler::add(Role role, ThreadField field) {
    const auto thread = static_cast<uint8_t>(thread_);
    const uint32_t value = state_.config.get(thread_, field);
    if (field.exists_on(arch())) {
        settings.push_back({Setting::Kind::ThreadConfig, role, thread, field.on(arch()), value, {}, arch()});
    }
    return value;
}

void Sampler::add_counter(Role role, std::string_view label, uint32_t value) {
    settings.push_back({Setting::Kind::Counter, role, static_cast<uint8_t>(thread_), {}, value, label});
}

void Sampler::add_tag(Src src, unsigned bank) {
    const auto file = static_cast<unsigned>(src);
    settings.push_back({.kind = Setting::Kind::BankTag,
                        .bank = static_cast<uint8_t>(2 * file + bank),
                        .value = static_cast<uint32_t>(state_.src[file].banks[bank].tag),
                        .label = src == Src::A ? "SrcA tag" : "SrcB tag"});
}

void Sampler::add_dst_view(bool wide) {
    add(Role::Address, cfg::DEST_ACCESS_CFG_remap_addrs);
    constexpr FieldPlace kBit{0, static_cast<uint8_t>(std::countr_zero(TensixState::kNarrowDstIsHighHalf)), 1};
    const uint32_t redirected = kBit.extract(state_.debug_features);
    if (wide || redirected != 0) {
        add(Role::Address, cfg::DEST_ACCESS_CFG_swizzle_32b);
    }
    if (!wide) {
        settings.push_back({Setting::Kind::DebugFeature, Role::Width, 0, kBit, redirected, "debug feature bit 11"});
    }
}

Datum register_datum(DataFormat format, std::vector<Cell> cells) {
    using enum DataFormat;
    const bool integer = format == Int32 || format == UInt16 || format == Int8;
    const bool fp16 = format == Float16 || format == Bfp8 || format == Bfp4 || format == Bfp2 || format == Lf8;
    return {std::move(cells),
            integer ? Coding::RegisterInteger
            : fp16  ? Coding::RegisterFp16
                    : Coding::Register,
            format};
}

Datum dst_datum(DataFormat format, unsigned high_row, unsigned column, bool wide) {
    Datum datum = register_datum(format, {cell_at(Space::Dst, 0, high_row, column)});
    if (wide) {
        datum.cells.push_back(cell_at(Space::Dst, 0, high_row + DstLayout::kLowHalfOffset, column));
    }
    return datum;
}

Datum stored_datum(DataFormat format, Cell base, uint64_t first_bit, unsigned bits) {
    Datum datum{{}, Coding::Stored, format, static_cast<uint8_t>(first_bit % 8)};
    for (unsigned byte = 0; 8 * byte < bits; ++byte) {
        datum.cells.push_back({base.space, base.bank, base.index + first_bit / 8 + byte});
    }
    return datum;
}

Derivation copy_of(Cell from, Cell to) { return {Derivation::Kind::Move, {{to}}, {{{from}}}}; }

Derivation constant_in(Datum result, std::string_view note) {
    return {.kind = Derivation::Kind::Constant, .result = std::move(result), .note = note};
}

FlowStep::~FlowStep() {
    if (begun_) {
        state_.events.end(*this, kind_);
    }
}

Region FlowStep::l1(uint64_t address, uint64_t bytes, std::optional<DataFormat> format) const {
    return state_.l1.holds(address, bytes) ? Region{Space::L1, 0, address, bytes, state_.l1.data() + address, format}
                                           : Region{};
}

Region FlowStep::src(Src file, unsigned bank, unsigned first_row, unsigned rows) const {
    return {space_of(file), static_cast<uint16_t>(bank), uint64_t{first_row} * kColumns, uint64_t{rows} * kColumns,
            &state_.src[static_cast<unsigned>(file)].banks[bank].rows[first_row]};
}

Region FlowStep::dst(unsigned first_row, unsigned rows) const {
    return {Space::Dst, 0, uint64_t{first_row} * kColumns, uint64_t{rows} * kColumns, &state_.dst.rows[first_row]};
}

Region FlowStep::flags(unsigned first_row, unsigned rows) const {
    return {Space::DstFlags, 0, first_row, rows, &state_.dst.valid[first_row]};
}

void FlowStep::Regions::add(const Region& region) {
    if (region.count == 0) {
        return;
    }
    for (Region& earlier : all()) {
        if (earlier.space == region.space && earlier.bank == region.bank &&
            earlier.first + earlier.count == region.first && region.data != nullptr &&
            static_cast<const uint8_t*>(earlier.data) + earlier.bytes() == region.data) {
            earlier.count += region.count;
            return;
        }
    }
    if (count_ < kFew) {
        std::construct_at(&few_[count_++], region);
        return;
    }
    if (many_.empty()) {
        many_.assign(few_, few_ + kFew);
    }
    many_.push_back(region);
}

std::vector<Setting> FlowStep::settings() const {
    const bool from_trisc = cause.origin.core >= Core::Trisc0 && cause.origin.core <= Core::Trisc2;
    Sampler sampler(state_, cause.issue != nullptr ? cause.issue->thread
                            : from_trisc           ? thread_of(cause.origin.core)
                                                   : 0);
    if (sample_) {
        sample_(sampler);
    }
    return std::move(sampler.settings);
}

void FlowStep::announce() {
    reads = read_.all();
    writes = written_.all();
    begun_ = true;
    state_.events.begin(*this, kind_);
    sample_ = nullptr;
    make_derive_ = nullptr;
}

}  // namespace tilesim
