"""Writes the simulator's and the kernels' ISA headers from a chip's tables: generate.py CHIP_DIR OUT_DIR."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from isa_table import FieldFamily, Instruction, read_config, read_instructions


def host_instructions(instructions: list[Instruction]) -> Iterator[str]:
    yield "#pragma once\n#include <cstdint>\nnamespace tilesim {\nenum class Opcode : uint8_t {"
    yield from (f"    {op.type_name} = {op.opcode:#x}," for op in instructions)
    yield "};\nnamespace op {"
    for op in instructions:
        decoded = ", ".join(f"(word >> {arg.shift}) & {(1 << arg.width) - 1:#x}U" for arg in op.operands)
        encoded = "".join(f" | {arg.name} << {arg.shift}" for arg in op.operands)
        yield f"struct {op.type_name} {{"
        yield from (f"    uint32_t {arg.name} = 0;" for arg in op.operands)
        yield f"    static constexpr {op.type_name} decode([[maybe_unused]] uint32_t word) {{ return {{{decoded}}}; }}"
        yield f"    constexpr uint32_t encode() const {{ return {op.opcode:#x}U << 24{encoded}; }}\n}};"
    yield "}  // namespace op\n}  // namespace tilesim"


def host_instruction_rows(instructions: list[Instruction]) -> Iterator[str]:
    for op in instructions:
        operands = ", ".join(f'{{"{arg.name}", {arg.shift}, {arg.width}}}' for arg in op.listed_operands)
        yield f'table[{op.opcode:#x}] = {{"{op.mnemonic}", Unit::{op.unit}, {{{{{operands}}}}}, {len(op.operands)}}};'


def host_config(families: list[FieldFamily]) -> Iterator[str]:
    yield '#pragma once\n#include "models/isa/config_field.h"\nnamespace tilesim::cfg {'
    for family in families:
        kind = "ThreadField" if family.per_thread else "ConfigField"
        items = [f"{{{field.word}, {field.shift}, {field.width}}}" for field in family.fields]
        for count in reversed(family.shape):
            items = ["{" + ", ".join(items[at : at + count]) + "}" for at in range(0, len(items), count)]
        extents = "".join(f"[{count}]" for count in family.shape)
        yield f"inline constexpr {kind} {family.name}{extents} = {items[0]};"
    yield "}  // namespace tilesim::cfg"


def host_config_rows(families: list[FieldFamily]) -> Iterator[str]:
    for family in families:
        for field in family.fields:
            place = f"{{{field.word}, {field.shift}, {field.width}}}"
            yield f'{{"{field.name}", {str(family.per_thread).lower()}, {place}}},'


def kernel_instructions(instructions: list[Instruction]) -> Iterator[str]:
    yield "#pragma once"
    yield "#define TT_PUSH(word) (*reinterpret_cast<volatile unsigned*>(0xFFE40000) = (word))"
    yield "// In RISC-V code, a Tensix instruction stands rotated left by two bits."
    yield "// The assembler records a source line for a .word only at a marked label."
    yield '__asm__(".loc_mark_labels 1");'
    yield '#define TTI_PUSH(word) __asm__ __volatile__("0: .word %0" : : "i"((word) << 2 | (word) >> 30))'
    for op in instructions:
        parameters = f"({', '.join(arg.name for arg in op.operands)})" if op.operands else ""
        word = "".join(f" + (unsigned({arg.name}) << {arg.shift})" for arg in op.operands)
        yield f"#define TT_OP_{op.mnemonic}{parameters} ({op.opcode << 24:#x}U{word})"
        for form in ("TT", "TTI"):
            yield f"#define {form}_{op.mnemonic}{parameters} {form}_PUSH(TT_OP_{op.mnemonic}{parameters})"


def kernel_config(families: list[FieldFamily]) -> Iterator[str]:
    yield "#pragma once"
    for field in (field for family in families for field in family.fields):
        yield f"#define {field.name}_ADDR32 {field.word}"
        yield f"#define {field.name}_SHAMT {field.shift}"
        yield f"#define {field.name}_MASK {((1 << field.width) - 1) << field.shift:#x}"
        yield f"#define {field.name}_RMW {field.name}_ADDR32, {field.name}_SHAMT, {field.name}_MASK"


def write(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("// Generated from the tables in models/isa.\n" + "\n".join(lines) + "\n")


def main(chip: Path, out: Path) -> None:
    instructions, config = read_instructions(chip), read_config(chip)
    write(out / "isa/ops.h", host_instructions(instructions))
    write(out / "isa/ops.inc", host_instruction_rows(instructions))
    write(out / "isa/fields.h", host_config(config))
    write(out / "isa/fields.inc", host_config_rows(config))
    write(out / "riscv/tensix_ops.h", kernel_instructions(instructions))
    write(out / "riscv/tensix_config.h", kernel_config(config))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
