"""Which A-units fire for each card, once every signal has settled: 512 cards at a time.

cards ─▶ a bit plane for each cell ─▶ a bit plane for each A-unit ─▶ a row of bits for each card
"""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.compiled import compiled, inlined, kernel, spliced
from mark1.lanes import (
    WORDS,
    Words,
    aligned_zeros,
    count_ones,
    load_words,
    lowest_one,
    spread,
    store,
)
from mark1.limits import CELLS
from mark1.parts.hardware import AUnits, Hardware
from mark1.parts.photocells import Photocells, trips
from mark1.parts.plugboard import Plugboard
from mark1.parts.potentiometers import Active
from mark1.patterns import Cards
from mark1.spec import Spec

Bits = NDArray[np.uint64]
"""A row for each card, in which A-unit `a` is bit `a % 64` of word `a // 64`."""

TILE = 64 * WORDS
SLACK = 8
"""Spare places after the last unit, for loops that take several units at once."""

_ALL = np.uint64(2**64 - 1)
_NONE = np.uint64(0)


class Activity(NamedTuple):
    """Card `i` fires `units[starts[i] : starts[i + 1]]`, in rising order."""

    starts: NDArray[np.int64]
    units: NDArray[np.unsignedinteger[Any]]


class Firing:
    """The settled A relays for some flat cards: as bits, and as lists if those are asked for."""

    def __init__(self, hardware: Hardware, cards: Cards) -> None:
        spec, cells, plugboard, a_units, _ = hardware
        self.a_units = spec.a_units
        self.bits: Bits = aligned_zeros((len(cards), -(-spec.a_units // TILE) * WORDS), np.uint64)
        fire(spec, cells, plugboard, a_units, cards, self.bits)

    @cached_property
    def lists(self) -> Activity:
        starts = np.empty(len(self.bits) + 1, np.int64)
        kind = np.uint16 if self.a_units <= 2**16 else np.uint32
        units: Active = np.empty(count_active(self.bits, starts) + SLACK, kind)
        list_active(self.bits, units)
        return Activity(starts, units)


def fired(hardware: Hardware, cards: Cards) -> NDArray[np.bool_]:
    """The settled A relays for each card, as (cards, A-units)."""
    as_bytes = Firing(hardware, cards.reshape(-1, CELLS)).bits.view(np.uint8)
    return np.unpackbits(as_bytes, 1, hardware.spec.a_units, "little").view(np.bool_)


@spliced
def active_for(activity: Activity, i: int) -> Active:
    return activity.units[activity.starts[i] : activity.starts[i + 1]]


@compiled
def fire(
    spec: Spec, cells: Photocells, board: Plugboard, a_units: AUnits, cards: Cards, bits: Bits
) -> None:
    lit, eight_cards = np.empty(CELLS * TILE // 8, np.uint8), np.empty(CELLS, np.uint8)
    counters, square = np.empty(64 * WORDS, np.uint64), np.empty(64 * WORDS, np.uint64)
    spare = np.empty(spec.a_units, np.int64)  # how far each unit's best sum exceeds the threshold
    for a in range(spec.a_units):
        best = 0
        for wire in range(np.uint64(board.starts[a]), np.uint64(board.starts[a + 1])):
            best += (board.signs[wire] > 0) & (not board.failed[wire])
        spare[a] = -1 if a_units.failed[a] else best - spec.threshold
    for first in range(0, len(cards), TILE):
        tile = cards[first : first + TILE]
        _pack(cells, tile, eight_cards, lit)
        for word in range((spec.a_units + 63) // 64):
            for bit in range(64):
                a = 64 * word + bit
                fires = (
                    _fires(board, a, spare[a], lit, counters) if a < len(spare) else spread(_NONE)
                )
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
def _fires(board: Plugboard, a: int, spare: int, lit: NDArray[np.uint8], counters: Bits) -> Words:
    """The cards that fire one A-unit.

    A dark excitatory cell and a lit inhibitory one each cost the unit one from its best sum. A
    binary counter for every card, sliced into bit planes, starts where one cost too many overflows.
    """
    first, end = board.starts[a], board.starts[a + 1]
    if spare < 0:
        return spread(_NONE)
    ones, twos = spread((spare & 1) - 1), spread((spare >> 1 & 1) - 1)
    fours, eights = spread((spare >> 2 & 1) - 1), spread((spare >> 3 & 1) - 1)
    higher = 0  # planes beyond those four, which few machines need, are kept in memory
    while spare >> 4 + higher:
        store(counters, higher * WORDS, spread((spare >> 4 + higher & 1) - 1))
        higher += 1
    silent = spread(_NONE)
    while first < end:
        sixteens = spread(_NONE)  # four planes overflow at most once in 16 wires
        for wire in range(np.uint64(first), np.uint64(min(first + 16, end))):
            if not board.failed[wire]:
                carry = load_words(lit, board.cells[wire] * (TILE // 8))
                carry = carry ^ spread(-board.signs[wire] >> 1)
                ones, carry = ones ^ carry, ones & carry
                twos, carry = twos ^ carry, twos & carry
                fours, carry = fours ^ carry, fours & carry
                eights, sixteens = eights ^ carry, sixteens | eights & carry
        for plane in range(higher):
            before = load_words(counters, plane * WORDS)
            store(counters, plane * WORDS, before ^ sixteens)
            sixteens = before & sixteens
        silent, first = silent | sixteens, first + 16
    return silent ^ spread(_ALL)


@inlined
def _transpose(square: Bits) -> None:
    """Transpose eight interleaved squares of 64×64 bits, by swapping ever smaller corners."""
    half, low = 32, np.uint64(2**32 - 1)
    while half:
        shift, mask = spread(half), spread(low)
        for block in range(0, 64, 2 * half):
            for row in range(block, block + half):
                upper, lower = (
                    load_words(square, row * WORDS),
                    load_words(square, (row + half) * WORDS),
                )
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
    """Four units at a time whether or not there are four, since a branch on each costs more."""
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
