"""The simulator's headers, which serve every chip. Each dict is by chip, in the order of Arch."""

import itertools
from collections.abc import Iterator

from isa_table import FieldFamily, Instruction, Operand

ABSENT = "kAbsentField"


def decoded(operands: list[Operand]) -> str:
    return ", ".join(f".{arg.name} = (word >> {arg.shift}) & {(1 << arg.width) - 1:#x}U" for arg in operands)


def encoded(op: Instruction) -> str:
    return f"{op.opcode:#x}U << 24" + "".join(f" | {arg.name} << {arg.shift}" for arg in op.operands)


def operand_struct(forms: dict[str, Instruction]) -> Iterator[str]:
    """Has the operands of all chips. Where their layouts differ, it cannot be decoded without naming the chip."""
    (_, first), *others = forms.items()
    differing = {chip: op for chip, op in others if op.operands != first.operands}
    names = list(dict.fromkeys(arg.name for op in forms.values() for arg in op.operands))

    def construct(op: Instruction) -> str:
        return "return {" + decoded(sorted(op.operands, key=lambda arg: names.index(arg.name))) + "};"

    yield f"struct {first.type_name} {{"
    yield from (f"    uint32_t {name} = 0;" for name in names)
    arch = "Arch arch" if differing else "Arch = {}"
    yield f"    static constexpr {first.type_name} decode([[maybe_unused]] uint32_t word, {arch}) {{"
    yield from (f"        if (arch == Arch::{chip.title()}) {{ {construct(op)} }}" for chip, op in differing.items())
    yield f"        {construct(first)}\n    }}"
    yield "    constexpr uint32_t encode([[maybe_unused]] Arch arch = {}) const {"
    for chip, op in differing.items():
        yield f"        if (arch == Arch::{chip.title()}) {{ return {encoded(op)}; }}"
    yield f"        return {encoded(first)};\n    }}\n}};"


def instructions(chips: dict[str, list[Instruction]]) -> Iterator[str]:
    by_opcode: dict[int, dict[str, Instruction]] = {}
    for chip, ops in chips.items():
        for op in ops:
            by_opcode.setdefault(op.opcode, {})[chip] = op
    yield '#pragma once\n#include "models/spec/arch.h"\nnamespace tilesim {\nenum class Opcode : uint8_t {'
    yield from (f"    {next(iter(forms.values())).type_name} = {opcode:#x}," for opcode, forms in by_opcode.items())
    yield "};\nnamespace op {"
    for forms in by_opcode.values():
        yield from operand_struct(forms)
    yield "}  // namespace op\n}  // namespace tilesim"


def instruction_rows(chips: dict[str, list[Instruction]]) -> Iterator[str]:
    for chip, ops in chips.items():
        for op in ops:
            operands = ", ".join(f'{{"{arg.name}", {arg.shift}, {arg.width}}}' for arg in op.listed_operands)
            yield f'table[{op.opcode:#x}].info = {{"{op.mnemonic}", Unit::{op.unit}}};'
            yield f"table[{op.opcode:#x}].forms.{chip} = {{true, {{{{{operands}}}}}, {len(op.operands)}}};"


def places_of(family: FieldFamily) -> dict[tuple[int, ...], str]:
    numbers = itertools.product(*map(range, family.shape))
    return {at: f"{{{f.word}, {f.shift}, {f.width}}}" for at, f in zip(numbers, family.fields, strict=True)}


def config(chips: dict[str, list[FieldFamily]]) -> Iterator[str]:
    by_name: dict[str, dict[str, FieldFamily]] = {}
    for chip, families in chips.items():
        for family in families:
            by_name.setdefault(family.name, {})[chip] = family
    yield '#pragma once\n#include "models/isa/config_field.h"\nnamespace tilesim::cfg {'
    for name, forms in by_name.items():
        kind = "ThreadField" if next(iter(forms.values())).per_thread else "ConfigField"
        shape = max(family.shape for family in forms.values())
        places = [places_of(forms[chip]) if chip in forms else {} for chip in chips]
        items = [
            "{{" + ", ".join(chip.get(at, ABSENT) for chip in places) + "}}"
            for at in itertools.product(*map(range, shape))
        ]
        for count in reversed(shape):
            items = ["{" + ", ".join(items[at : at + count]) + "}" for at in range(0, len(items), count)]
        extents = "".join(f"[{count}]" for count in shape)
        yield f"inline constexpr {kind} {name}{extents} = {items[0]};"
    yield "}  // namespace tilesim::cfg"


def config_rows(chips: dict[str, list[FieldFamily]]) -> Iterator[str]:
    for chip, families in chips.items():
        yield f"constexpr NamedField k{chip.title()}Fields[] = {{"
        for family in families:
            for field, place in zip(family.fields, places_of(family).values(), strict=True):
                yield f'{{"{field.name}", {str(family.per_thread).lower()}, {place}}},'
        yield "};"
