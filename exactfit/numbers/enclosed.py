"""What can be proved of a number from its balls and its closed form: its digits, its sign, a zero."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from functools import cached_property, partial
from typing import TypeVar

import sympy
from flint import arb, fmpq

from exactfit.errors import UndecidedError, UndefinedError
from exactfit.i18n import _
from exactfit.numbers import digits
from exactfit.numbers.closed_forms import forms
from exactfit.numbers.columns import Form, nearest_float, to_sympy
from exactfit.numbers.precision import FIRST_BITS, ladder, working

T = TypeVar("T")

LONGEST_QUICK_FORM = 100_000  # characters


class Effort(IntEnum):
    """What a closed form costs."""

    QUICK = 0  # built for any output
    SLOW = 1  # built on request, or to settle a zero or a tie
    VAST = 2  # built on request only


_BIT_LIMITS = {Effort.QUICK: 16_384, Effort.SLOW: 2048, Effort.VAST: 512}


class Enclosed:
    """A real number that can enclose itself at any precision, and give its closed form when asked."""

    known: fmpq | None = None  # set where the number is a rational that cost nothing to find
    reason: str | None = None
    undecided = False  # the reason is a failed proof, not a lack of meaning
    needs_data = False  # the reason is that too little was given: the number exists, but is not known
    effort = Effort.QUICK
    from_symbols = False
    most_bits = _BIT_LIMITS[Effort.QUICK]
    _cached_ball: tuple[int, arb] = (0, None)

    def __init__(
        self,
        enclosure: Callable[[int], arb],
        closed_form: Callable[[], Form | None] = lambda: None,
        effort: Effort = Effort.QUICK,
        from_symbols: bool = False,
        most_bits: int | None = None,
    ) -> None:
        """`enclosure(bits)` runs at that working precision; its balls must shrink as `bits` grows.

        `most_bits` is where the search for an answer stops, for enclosures that are dear.
        """
        self._enclosure, self._closed_form = enclosure, closed_form
        self.effort, self.from_symbols = effort, from_symbols
        self.most_bits = min(_BIT_LIMITS[effort], most_bits or _BIT_LIMITS[effort])

    @property
    def defined(self) -> bool:
        return self.reason is None

    def ball(self, bits: int) -> arb:
        """An enclosure computed at `bits` or more, with any symbol at its sample point."""
        have, ball = self._cached_ball
        if have < bits:
            with working(bits):
                ball = self._enclosure(bits) if self.known is None else arb(self.known)
            self._cached_ball = (bits, ball)
        return ball

    @cached_property
    def form(self) -> Form | None:
        """The closed form as it was built, not simplified."""
        return self._closed_form() if self.known is None else self.known

    @cached_property
    def simplest(self) -> Form | None:
        """`exact`, but with a rational as an fmpq."""
        if self.form is None:
            return fmpq(0) if self.ball(FIRST_BITS).is_zero() else None
        if isinstance(self.form, fmpq):
            return self.form
        from exactfit.numbers.closed_forms.simplify import simplest

        return simplest(self.form, None if self.from_symbols else self.ball(2 * FIRST_BITS))

    @property
    def exact(self) -> sympy.Expr | None:
        """A SymPy expression, computed on first use; None where there is no closed form."""
        return None if self.simplest is None else to_sympy(self.simplest)

    @cached_property
    def quick_exact(self) -> sympy.Expr | None:
        """`exact`, unless it would be slow to build or too long to print."""
        exact = self.exact if self.effort is Effort.QUICK else None
        return exact if exact is not None and forms.length(exact) <= LONGEST_QUICK_FORM else None

    @property
    def rational(self) -> fmpq | None:
        """The number, if it is proved rational at a bearable cost."""
        if self.known is not None or self.effort is Effort.VAST:
            return self.known
        return self.simplest if isinstance(self.simplest, fmpq) else None

    @property
    def symbolic(self) -> bool:
        """It depends on a declared symbol, so it has a formula and no digits."""
        return self.from_symbols and (self.exact is None or bool(self.exact.free_symbols))

    def _settled(
        self, from_ball: Callable[[arb], T | None], from_rational: Callable[[fmpq], T], needed: int = 0
    ) -> T | None:
        """Raise the precision until the ball answers; a zero or a tie needs the closed form instead."""
        if self.known is not None:
            return from_rational(self.known)
        steps = ladder(needed, self.most_bits)
        for step, bits in enumerate(steps):
            is_due = step >= 2 and (bits == steps[-1] or not self._has_lost_bits())
            if is_due and self.rational is not None:
                return from_rational(self.rational)
            ball = self.ball(bits)
            with working(bits):
                if (answer := from_ball(ball)) is not None:
                    return answer
            if ball.is_zero():
                return from_rational(fmpq(0))
        return None

    def _has_lost_bits(self) -> bool:
        """Over half of them, by cancellation. More bits then cost less than the closed form."""
        bits, ball = self._cached_ball
        return bool(ball.is_finite() and ball.rad() * 2 ** (bits // 2) > 1)

    def _require_number(self) -> None:
        if self.reason is not None:
            raise (UndecidedError if self.undecided else UndefinedError)(self.reason)
        if self.symbolic:
            raise UndefinedError(_("it depends on a symbol, so it has no digits"))

    def _unsettled(self, count: int) -> UndecidedError:
        ball = self.ball(FIRST_BITS)
        if not ball.is_finite():
            return UndecidedError(_("no finite enclosure was found"))
        if ball.contains(0):
            return UndecidedError(
                _("its size is below {bound}, but it is not proved zero", bound=self.bound())
            )
        return UndecidedError(_("its rounding to {count} digits could not be proved", count=count))

    def decimal(self, n: int = 15) -> str:
        """Text with `n` significant digits, proved to be the correct rounding (ties away from zero)."""
        n = digits.checked_digits(n)
        if self.known is not None:
            return digits.round_rational(self.known, n)
        self._require_number()
        rounders = partial(digits.round_ball, digits=n), partial(digits.round_rational, digits=n)
        text = self._settled(*rounders, needed=int(3.33 * n) + 20)
        if text is None:
            raise self._unsettled(n)
        return text

    def bound(self) -> str:
        """A power of ten that exceeds the number's size, from the best enclosure found so far."""
        with working(FIRST_BITS):
            ball = self.ball(FIRST_BITS)
            return digits.power_of_ten_above(ball) if ball.is_finite() else "∞"

    def __float__(self) -> float:
        self._require_number()
        nearest = self._settled(digits.ball_float, nearest_float)
        if nearest is None:
            raise self._unsettled(17)
        return nearest

    def _sampled_sign(self) -> int | None:
        return self._settled(lambda ball: digits.sign_of(ball) or None, digits.sign_of)

    def sign(self) -> int | None:
        """-1, 0 or 1 where that is proved, else None."""
        return self._sampled_sign() if self.defined and not self.symbolic else None

    def is_zero(self) -> bool | None:
        """True or False where proved, else None. A formula in symbols is zero only if always zero."""
        sign = self._sampled_sign() if self.defined else None
        if self.from_symbols and not sign:
            from exactfit.numbers.closed_forms.simplify import proves_zero

            return (self.form is not None and proves_zero(self.form)) or None
        return None if sign is None else sign == 0


def rounded(value: Enclosed, places: int, cut: bool = False) -> fmpq:
    """To `places` after the point, with ties away from zero, or `cut` off there."""
    if value.defined and not value.symbolic:
        from_ball = partial(digits.ball_to_places, places=places, cut=cut)
        from_rational = partial(digits.to_places, places=places, cut=cut)
        if (number := value._settled(from_ball, from_rational, 4 * max(places, 0))) is not None:
            return number
    raise UndecidedError(_("its rounding could not be proved"))
