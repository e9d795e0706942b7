"""Which font has a character: DejaVu, which matplotlib ships, or else one of the system's."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, lru_cache

from matplotlib.ft2font import FT2Font

from mark1.tasks.letters import dejavu

_searcher = ThreadPoolExecutor(1, "fonts")
_searches: dict[tuple[str, bool], Future[str | None]] = {}


def font_for(character: str, bold: bool) -> str:
    """A font's file. The system's are searched in the background, while DejaVu stands in."""
    path, codes = _own(bold)
    if ord(character) in codes:
        return path
    if (character, bold) not in _searches:
        _searches[character, bold] = _searcher.submit(_search, character, bold)
    search = _searches[character, bold]
    return (search.done() and search.result()) or path


def searches_done() -> int:
    """When this changes, lettering is worth setting again."""
    return sum(search.done() for search in _searches.values())


def finish_searches() -> None:
    for search in _searches.values():
        search.result()


@cache
def _own(bold: bool) -> tuple[str, frozenset[int]]:
    path = str(dejavu("Sans-Bold" if bold else "Sans"))
    return path, frozenset(FT2Font(path).get_charmap())


@cache
def system_fonts(bold: bool) -> list[str]:
    """Upright sans-serif faces of the right weight come first."""
    from matplotlib.font_manager import fontManager, weight_dict

    def unlikeness(name: str, style: str, weight: str | int) -> tuple[bool, bool, int]:
        heaviness = weight_dict[weight] if isinstance(weight, str) else weight
        return style != "normal", "Sans" not in name, abs(heaviness - (700 if bold else 400))

    faces = [face for face in fontManager.ttflist if "Last" not in face.name]  # Last Resort
    faces.sort(key=lambda face: (unlikeness(face.name, face.style, face.weight), face.fname))
    return list(dict.fromkeys(face.fname for face in faces))


def _search(character: str, bold: bool) -> str | None:
    return next((path for path in system_fonts(bold) if _has(path, character)), None)


def _has(path: str, character: str) -> bool:
    font = _opened(path)
    return bool(font and font.scalable and font.get_char_index(ord(character)))


@lru_cache(32)
def _opened(path: str) -> FT2Font | None:
    try:
        return FT2Font(path)
    except (OSError, RuntimeError):  # removed since matplotlib listed it
        return None
