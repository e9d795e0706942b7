"""Which A-units fire for each card, once every signal has settled: 512 cards at a time.

cards ─▶ a bit plane for each cell ─▶ a bit plane for each A-unit ─▶ a row of bits for each card
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.compiled import compiled, inlined, kernel
from mark1.lanes import WORDS, Lanes, count_ones, load, lowest_one, spread, store
from mark1.limits import CELLS
from mark1.parts.hardware import AUnits, Hardware
from mark1.parts.photocells import Photocells, trips
from mark1.parts.plugboard import Plugboard
from mark1.patterns import Cards
from mark1.spec import Spec

Bits = NDArray[np.uint64]
"""A row for each card, in which A-unit `a` is bit `a % 64` of word `a // 64`."""

TILE = 64 * WORDS
SLACK = 8
"""Spare places that `list_active` may scribble on, after the last unit."""

_ALL = np.uint64(2**64 - 1)
_NONE = np.uint64(0)


class Activity(NamedTuple):
    """Card `i` fires `units[starts[i] : starts[i + 1]]`, in rising order."""

    starts: NDArray[np.int64]
    units: NDArray[np.unsignedinteger[Any]]


def fired_bits(hardware: Hardware, cards: Cards) -> Bits:
    """The settled A relays for each of the flat cards."""
    spec, cells, plugboard, a_units, _ = hardware
    bits = np.empty((len(cards), -(-spec.a_units // 64)), np.uint64)
    fire(spec, cells, plugboard, a_units, cards, bits)
    return bits


def fired(hardware: Hardware, cards: Cards) -> NDArray[np.bool_]:
    """The settled A relays for each card, as (cards, A-units)."""
    as_bytes = fired_bits(hardware, cards.reshape(-1, CELLS)).view(np.uint8)
    return np.unpackbits(as_bytes, 1, hardware.spec.a_units, "little").view(np.bool_)


def activity_of(bits: Bits) -> Activity:
    starts = np.empty(len(bits) + 1, np.int64)
    kind = np.uint16 if bits.shape[1] * 64 <= 2**16 else np.uint32
    units = np.empty(count_active(bits, starts) + SLACK, kind)
    list_active(bits, units)
    return Activity(starts, units)


@compiled
def fire(
    spec: Spec, cells: Photocells, board: Plugboard, a_units: AUnits, cards: Cards, bits: Bits
) -> None:
    lit, eight_cards = np.empty(CELLS * TILE // 8, np.uint8), np.empty(CELLS, np.uint8)
    counters, square = np.empty(64 * WORDS, np.uint64), np.empty(64 * WORDS, np.uint64)
    for first in range(0, len(cards), TILE):
        tile = cards[first : first + TILE]
        _pack(cells, tile, eight_cards, lit)
        for word in range(bits.shape[1]):
            for bit in range(64):
                a = 64 * word + bit
                sound = a < spec.a_units and not a_units.failed[a]
                fires = _fires(spec, board, a, lit, counters) if sound else spread(_NONE)
                store(square, bit * WORDS, fires)
            _transpose(square)
            for i in range(len(tile)):
                bits[first + i, word] = square[(i & 63) * WORDS + (i >> 6)]


@inlined
def _pack(cells: Photocells, tile: Cards, eight_cards: Cards, lit: NDArray[np.uint8]) -> None:
    """Give each cell 512 bits: the cards that trip it."""
    for byte in range((len(tile) + 7) // 8):
        for cell in range(CELLS):
            eight_cards[cell] = 0
        for i in range(8 * byte, min(8 * byte + 8, len(tile))):
            card, bit = tile[i], np.uint8(1 << (i & 7))
            for cell in range(CELLS):
                eight_cards[cell] |= bit if trips(cells, cell, card[cell]) else np.uint8(0)
        for cell in range(CELLS):
            lit[cell * (TILE // 8) + byte] = eight_cards[cell]


@inlined
def _fires(spec: Spec, board: Plugboard, a: int, lit: NDArray[np.uint8], counters: Bits) -> Lanes:
    """The cards that fire one A-unit.

    A dark excitatory cell and a lit inhibitory one each cost the unit one from its best sum. A
    binary counter for every card, sliced into bit planes, starts where one cost too many overflows.
    """
    wires = range(np.uint64(board.starts[a]), np.uint64(board.starts[a + 1]))
    spare = -spec.threshold
    for wire in wires:
        spare += (board.signs[wire] > 0) & (not board.failed[wire])
    if spare < 0:
        return spread(_NONE)
    planes = 0
    while spare >> planes:
        store(counters, planes * WORDS, spread(_NONE if spare >> planes & 1 else _ALL))
        planes += 1
    silent = spread(_NONE)
    for wire in wires:
        if not board.failed[wire]:
            carry = load(lit, board.cells[wire] * (TILE // 8))
            carry = carry ^ spread(_ALL if board.signs[wire] > 0 else _NONE)
            for plane in range(planes):
                before = load(counters, plane * WORDS)
                store(counters, plane * WORDS, before ^ carry)
                carry = before & carry
            silent = silent | carry
    return silent ^ spread(_ALL)


@inlined
def _transpose(square: Bits) -> None:
    """Transpose eight interleaved squares of 64×64 bits, by swapping ever smaller corners."""
    half, low = 32, np.uint64(2**32 - 1)
    while half:
        shift, mask = spread(half), spread(low)
        for block in range(0, 64, 2 * half):
            for row in range(block, block + half):
                upper, lower = load(square, row * WORDS), load(square, (row + half) * WORDS)
                differ = ((upper >> shift) ^ lower) & mask
                store(square, row * WORDS, upper ^ (differ << shift))
                store(square, (row + half) * WORDS, lower ^ differ)
        half //= 2
        low ^= low << np.uint64(half)


@kernel
def count_active(bits: Bits, starts: NDArray[np.int64]) -> int:
    total = 0
    for i in range(len(bits)):
        starts[i] = total
        for word in range(bits.shape[1]):
            total += count_ones(bits[i, word])
    starts[len(bits)] = total
    return total


@kernel
def list_active(bits: Bits, units: NDArray[np.unsignedinteger[Any]]) -> None:
    """Four units at a time whether or not there are four, since a branch on each would cost more."""
    end = 0
    for i in range(len(bits)):
        for word in range(bits.shape[1]):
            rest = bits[i, word]
            at, end = end, end + count_ones(rest)
            while True:
                for step in range(4):
                    units[np.uint64(at + step)] = 64 * word + lowest_one(rest)
                    rest &= rest - np.uint64(1)
                at += 4
                if at >= end:
                    break
