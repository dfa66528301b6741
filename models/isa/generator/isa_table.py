"""Reads a chip's instruction and configuration tables."""

import itertools
import re
from dataclasses import dataclass, replace
from pathlib import Path

import yaml

REPEAT = re.compile(r"\{(\d+)\}")


@dataclass(frozen=True)
class Operand:
    name: str
    shift: int
    width: int


@dataclass(frozen=True)
class Instruction:
    mnemonic: str
    opcode: int
    unit: str
    operands: list[Operand]
    macro_operands: list[Operand]
    listing_order: list[str]

    @property
    def listed_operands(self) -> list[Operand]:
        rank = {name: index for index, name in enumerate(self.listing_order)}
        return sorted(self.operands, key=lambda operand: rank.get(operand.name, len(rank)))

    @property
    def type_name(self) -> str:
        return "".join(part.capitalize() for part in self.mnemonic.split("_"))


@dataclass(frozen=True)
class Field:
    name: str
    word: int
    shift: int
    width: int


@dataclass(frozen=True)
class FieldFamily:
    """One field, or the same field of several sections or contexts."""

    name: str
    per_thread: bool
    shape: list[int]
    fields: list[Field]


def parse_operand(text: str) -> Operand:
    name, bits = text.split("@")
    high, _, low = bits.partition(":")
    shift = int(low or high)
    return Operand(name, shift, int(high) - shift + 1)


def parse_operands(text: str) -> list[Operand]:
    return [parse_operand(part) for part in text.split()]


def parse_family(pattern: str, layout: str, per_thread: bool) -> FieldFamily:
    width, _, *places = layout.split()
    shape = [int(count) for count in REPEAT.findall(pattern)]
    fields = []
    for numbers, place in zip(itertools.product(*map(range, shape)), places, strict=True):
        word, shift = place.split(".")
        fields.append(Field(REPEAT.sub("{}", pattern).format(*numbers), int(word), int(shift), int(width)))
    return FieldFamily(re.sub(r"_?\{\d+\}", "", pattern), per_thread, shape, fields)


def read_instructions(chip: Path) -> list[Instruction]:
    table = yaml.safe_load((chip / "instructions.yaml").read_text())
    orders = yaml.safe_load((chip / "listing.yaml").read_text())
    return [
        Instruction(
            mnemonic,
            opcode,
            unit,
            parse_operands(operands),
            parse_operands(operands),
            orders.get(mnemonic, orders.get(unit, [])),
        )
        for mnemonic, (opcode, unit, operands) in table.items()
    ]


def with_differences(base: list[Instruction], chip: Path) -> list[Instruction]:
    table = yaml.safe_load((chip / "instructions.yaml").read_text())

    def changed(op: Instruction) -> Instruction:
        if (text := table["operands"].get(op.mnemonic)) is None:
            return op
        macro = table["macros"].get(op.mnemonic, text)
        return replace(op, operands=parse_operands(text), macro_operands=parse_operands(macro))

    return [changed(op) for op in base if op.mnemonic not in table["lacks"]]


def read_config(chip: Path) -> list[FieldFamily]:
    table = yaml.safe_load((chip / "config.yaml").read_text())
    return [
        parse_family(pattern, layout, space == "thread")
        for space, families in table.items()
        for pattern, layout in families.items()
    ]
