"""A machine for translated code to run on, and Python's side of what it asks for."""

import ctypes
import enum
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Generic, TypeVar, cast

from unriddle.translate import classes
from unriddle.translate.backend.routines import symbol
from unriddle.translate.emitter.writer import Address
from unriddle.translate.memory import Blocks
from unriddle.translate.observe import default_of
from unriddle.translate.runtime import (
    bridge,
    comparing,
    dicts,
    keys,
    machine,
    numbers,
    objects,
    packing,
    sequences,
    sets,
)
from unriddle.translate.runtime.dialect import fields
from unriddle.translate.runtime.machine import FAILED, Machine
from unriddle.translate.runtime.objects import KIND_MASK, LIMB_BITS, Boxes

RUNTIME = (objects, machine, numbers, comparing, sequences, keys, dicts, sets, packing, bridge)

_M = TypeVar("_M", bound=Machine)

_SCRATCH_BYTES = 64 << 20
_Entry = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)


class Failed(Exception):
    """Compiled code has given up. `Session.vm.reason` says why."""


class Session(Generic[_M]):
    def __init__(
        self,
        routines: Mapping[str, int],
        layout: type[_M],
        known: classes.Classes,
        blocks: Blocks,
        heartbeat: Callable[[], None],
    ) -> None:
        self.blocks = blocks
        self._routines, self._enter = routines, _Entry(routines[symbol(machine.enter)])
        self._kept: dict[int, tuple[Any, int]] = {}  # by the id of the object
        converter = _Converter(known)
        self._python = {
            "on_resize": blocks.resize,
            "on_heartbeat": partial(_beat, heartbeat),
            "on_dismantle": converter.dismantle,
            "on_assemble": converter.assemble,
            "none": None,
            **{
                f"{cls.__name__}_type": cls
                for cls in (int, bool, float, complex, str, tuple, list, dict)
            },
        }
        self.vm = vm = layout(blocks.buffer(8 * len(fields(cast(Any, layout)))))
        for name, thing in self._python.items():
            setattr(vm, name, id(thing))
        vm.scratch = blocks.buffer(_SCRATCH_BYTES + machine.SPARE_BYTES)
        vm.end = vm.scratch + _SCRATCH_BYTES
        self.run(bridge.start)

    def run(self, routine: Callable[..., Any] | int, argument: int = 0) -> int:
        """Call a routine, or the code at an address, with the machine and one more word."""
        address = routine if isinstance(routine, int) else self._routines[symbol(routine)]
        result = self._enter(self.vm, address, argument)
        if result == FAILED:
            raise Failed
        return result

    def load(self, constants: Sequence[Any]) -> None:
        """Give the machine a program's constants. Those that it has had before are not copied."""
        row = Boxes(self.blocks.buffer(8 * len(constants) + 8))
        for place, constant in enumerate(constants):
            if id(constant) not in self._kept:
                is_raw = isinstance(constant, Address)
                word = constant.word if is_raw else self._keep(constant)
                self._kept[id(constant)] = constant, word
            row[place] = self._kept[id(constant)][1]
        self.vm.constants = row

    @property
    def tables_bytes(self) -> int:
        return self.vm.kept_bytes

    def _keep(self, constant: Any) -> int:
        slot = (ctypes.c_int64 * 1)(id(constant))
        self.run(bridge.keep, ctypes.addressof(slot))
        return slot[0]


def _beat(heartbeat: Callable[[], None], *_: int) -> int:
    heartbeat()
    return 0


class _Converter:
    """Takes apart, and puts together, the objects that `runtime.bridge` does not know."""

    def __init__(self, known: classes.Classes) -> None:
        self._classes = known
        self._instances: list[Any] = []
        self._numbers: dict[int, int] = {}  # by the id of the instance

    def dismantle(self, thing: Any) -> tuple[int, tuple[Any, ...]]:
        cls = type(thing)
        if cls is int:
            count = max(thing, ~thing).bit_length() // LIMB_BITS + 1
            limbs = [(thing >> (LIMB_BITS * k)) % (1 << LIMB_BITS) for k in range(count - 1)]
            return objects.BIG_INT, (*limbs, thing >> (LIMB_BITS * (count - 1)))
        if cls.__module__ == "numpy" and isinstance(thing, float):
            return objects.FLOAT, (float(thing),)
        if cls.__module__ == "numpy" and getattr(thing, "ndim", 1) == 0:
            is_number = thing.dtype.kind in "iubf"
            return (objects.INT, (thing.item(),)) if is_number else (objects.UNKNOWN, ())
        kind = self._classes.kind_of(cls)
        match kind & KIND_MASK:
            case objects.DICT:
                return kind, (*thing, *thing.values(), *default_of(thing))
            case objects.INSTANCE if classes.hides_a_method(thing):
                return objects.UNKNOWN, ()
            case objects.INSTANCE:
                number = self._numbers.setdefault(id(thing), len(self._instances))
                if number == len(self._instances):
                    self._instances.append(thing)
                equals = isinstance(thing, enum.Enum) and isinstance(thing, int | str)
                return kind, (number, thing.value) if equals else (number,)
            case objects.DATACLASS:
                return kind, classes.dismantle(thing)
            case objects.UNKNOWN:
                return objects.UNKNOWN, ()
        return (objects.UNKNOWN, ()) if getattr(thing, "maxlen", None) else (kind, tuple(thing))

    def assemble(self, kind: int, parts: tuple[Any, ...]) -> Any:
        match kind & KIND_MASK:
            case objects.BIG_INT:
                return sum(limb << (LIMB_BITS * k) for k, limb in enumerate(parts))
            case objects.DICT:
                return dict(zip(parts, parts[len(parts) // 2 :], strict=False))
            case objects.INSTANCE:
                return self._instances[parts[0]]
            case objects.TUPLE | objects.DATACLASS:
                return classes.assemble(self._classes.class_of(kind), parts)
        return self._classes.class_of(kind)(parts)
