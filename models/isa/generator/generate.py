"""Writes the simulator's and the kernels' ISA headers from the chips' tables: generate.py TABLES_DIR OUT_DIR."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import host_headers
from isa_table import FieldFamily, Instruction, read_config, read_instructions, with_differences


def kernel_instructions(instructions: list[Instruction]) -> Iterator[str]:
    yield "#pragma once"
    yield "#define TT_PUSH(word) (*reinterpret_cast<volatile unsigned*>(0xFFE40000) = (word))"
    yield "// In RISC-V code, a Tensix instruction stands rotated left by two bits."
    yield "// The assembler records a source line for a .word only at a marked label."
    yield '__asm__(".loc_mark_labels 1");'
    yield '#define TTI_PUSH(word) __asm__ __volatile__("0: .word %0" : : "i"((word) << 2 | (word) >> 30))'
    for op in instructions:
        parameters = f"({', '.join(arg.name for arg in op.macro_operands)})" if op.macro_operands else ""
        word = "".join(f" + (unsigned({arg.name}) << {arg.shift})" for arg in op.macro_operands)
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


def kernel_choice(name: str) -> Iterator[str]:
    """Picks a chip's header by the macro that tt-metal defines."""
    yield f'#ifdef ARCH_WORMHOLE\n#include "wormhole/{name}"\n#else\n#include "blackhole/{name}"\n#endif'


def main(tables: Path, out: Path) -> None:
    base = read_instructions(tables / "blackhole")
    instructions = {"blackhole": base, "wormhole": with_differences(base, tables / "wormhole")}
    config = {chip: read_config(tables / chip) for chip in instructions}
    write(out / "isa/ops.h", host_headers.instructions(instructions))
    write(out / "isa/ops.inc", host_headers.instruction_rows(instructions))
    write(out / "isa/fields.h", host_headers.config(config))
    write(out / "isa/fields.inc", host_headers.config_rows(config))
    for chip, ops in instructions.items():
        write(out / "riscv" / chip / "tensix_ops.h", kernel_instructions(ops))
        write(out / "riscv" / chip / "tensix_config.h", kernel_config(config[chip]))
    for name in ("tensix_ops.h", "tensix_config.h"):
        write(out / "riscv" / name, kernel_choice(name))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
