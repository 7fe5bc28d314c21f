"""Proved enclosures of integrals, by Arb."""

from __future__ import annotations

from collections.abc import Mapping

import sympy
from flint import acb, arb

from exactfit.errors import DomainError, UndecidedError
from exactfit.i18n import _
from exactfit.numbers.complex_balls import complex_ball
from exactfit.numbers.evaluate import enclose
from exactfit.numbers.precision import FIRST_BITS, ladder, working
from exactfit.problem.sources.tails import tail
from exactfit.syntax.domains import requirement
from exactfit.syntax.printing import ordered, plain

_MOST_EVALUATIONS_PER_BIT = 150
_GUARD_BITS = 32
_SAMPLES = (0.03, 0.19, 0.43, 0.71, 0.99)
_T, _U = sympy.Dummy(positive=True), sympy.Dummy(real=True)


class Quadrature:
    """∫ integrand dx. An integral that cannot be enclosed tightly is refused, with the cause."""

    def __init__(self, integrand: sympy.Expr, x: sympy.Symbol, low: sympy.Expr, high: sympy.Expr) -> None:
        self.integrand, self.x, self.low, self.high = integrand, x, low, high
        self._size = arb(0)  # roughly ∫ |integrand|, beside which errors are measured

    def enclosure(self, bits: int, values: Mapping[sympy.Symbol, arb]) -> arb:
        """Only the first precision has to succeed; a later one may give a wider ball."""
        x, integrand, low, high = self.x, self.integrand, self.low, self.high
        if not (low.is_infinite or high.is_infinite):
            integrand, low, high = _without_root_singularities(integrand, x, low, high)
        with working(bits):
            singular = [
                end.is_infinite or not complex_ball(integrand, {**values, x: enclose(end)}, True).is_finite()
                for end in (low, high)
            ]
        if any(singular):
            if not (low.is_infinite or high.is_infinite):  # one half may be all zeros, as of min(sin x, 0)
                self._take_size(integrand, low, high, values)
            middle = _middle(low, high)
            ball = sum(
                self._to_end(integrand, middle, end, way, bits, values)
                if is_singular
                else way * self._between(integrand, x, middle, end, bits, values)
                for end, way, is_singular in zip((low, high), (-1, 1), singular, strict=True)
            )
        else:
            ball = self._between(integrand, x, low, high, bits, values)
        ball = arb(ball)
        if bits == FIRST_BITS and not self._is_small(ball.rad(), bits // 2):
            if ball.is_finite():
                raise self._unproved(_("the integrand changes too quickly, or has too many corners"))
            raise self._unproved(_("the integrand has a pole, or no real value, inside the interval"))
        return ball

    def _take_size(
        self, integrand: sympy.Expr, low: sympy.Expr, high: sympy.Expr, values: Mapping[sympy.Symbol, arb]
    ) -> None:
        with working(FIRST_BITS):
            start, width = enclose(low), enclose(high - low)
            for share in _SAMPLES:
                ball = complex_ball(integrand, {**values, self.x: start + width * share})
                if ball.is_finite():
                    self._size = self._size.max(ball.abs_lower() * width).lower()

    def _is_small(self, error: arb, bits: int) -> bool:
        return bool(abs(error) <= self._size * arb(2) ** -bits or abs(error) < arb(2) ** (-8 * bits))

    def _unproved(self, why: str) -> UndecidedError:
        message = _(
            "The integral of {integrand} from {low} to {high} cannot be proved: {why}.",
            why=why,
            **self._fields,
        )
        return UndecidedError(message)

    @property
    def _fields(self) -> dict[str, str]:
        return {"integrand": plain(ordered(self.integrand)), "low": plain(self.low), "high": plain(self.high)}

    def _between(
        self,
        integrand: sympy.Expr,
        x: sympy.Symbol,
        start: sympy.Expr,
        end: sympy.Expr,
        bits: int,
        values: Mapping[sympy.Symbol, arb],
    ) -> arb:
        def at(point: acb, analytic: bool = False) -> acb:
            ball = complex_ball(integrand, {**values, x: point}, bool(analytic))
            if not analytic and ball.is_finite():
                self._size = self._size.max(ball.abs_lower() * width).lower()
            return ball

        # Terms cancel, as in 1 − cos x near 0, so the precision rises until samples are sharp.
        for precision in ladder(bits - 1, 64 * bits):
            with working(precision + _GUARD_BITS):
                first, last = enclose(start), enclose(end)
                width, tolerance = abs(last - first), arb(2) ** -bits
                samples = [at(acb(first + (last - first) * share)) for share in _SAMPLES]
                noise = sum(abs(sample).rad() for sample in samples) * width
            if noise <= self._size * tolerance or (values and noise.is_finite() and precision > bits):
                break
        if values and noise.is_finite():  # they are no sharper than `bits`
            self._size = self._size.max(noise / tolerance).upper()
        with working(precision + _GUARD_BITS):
            try:
                ball = acb.integral(
                    at,
                    first,
                    last,
                    rel_tol=tolerance,
                    abs_tol=self._size * tolerance,
                    eval_limit=_MOST_EVALUATIONS_PER_BIT * bits,
                    use_heap=True,
                )
            except SystemError as error:  # python-flint wraps what interrupts `at`, such as Ctrl-C
                raise _first_cause(error) from None
        return ball.real if ball.is_finite() and ball.imag.contains(0) else arb.nan()

    def _to_end(
        self,
        integrand: sympy.Expr,
        middle: sympy.Expr,
        end: sympy.Expr,
        way: int,
        bits: int,
        values: Mapping[sympy.Symbol, arb],
    ) -> arb:
        """The half that has this end, in u = ln(1/t) with the end at t = 0, until the rest is too small."""
        x = middle + way * (1 / _T - 1) if end.is_infinite else end + (middle - end) * _T
        # Multiplied out, a base such as 1 − x² shows its zero at the end, and nothing cancels.
        bases = {
            node.args[0]: sympy.factor_terms(node.args[0].xreplace({self.x: x}).expand())
            for node in integrand.atoms(sympy.Pow, sympy.log)
            if not end.is_infinite and requirement(node) and node.args[0].is_polynomial(self.x)
        }
        changed = integrand.xreplace({**bases, self.x: x})
        changed *= 1 / _T if end.is_infinite else way * (end - middle) * _T
        in_u = sympy.expand_log(changed).xreplace({_T: sympy.exp(-_U)})
        starts, rests = [2**step for step in range(bits.bit_length() + 6)], []
        for start in starts:
            with working(bits + 3 * start):
                rests.append(tail(changed, _T, start, values))
            if rests[-1] == arb.pos_inf():
                raise DomainError(
                    _("The integral of {integrand} from {low} to {high} diverges.", **self._fields)
                )
            if abs(rests[-1]) < self._size * arb(2) ** -bits:
                break
        ball = arb(0)
        for reached, start, rest in zip([0, *starts], starts, rests, strict=False):
            if not rests[-1].is_finite():
                break
            ball += self._between(in_u, _U, sympy.S(reached), sympy.S(start), bits, values)
            if self._is_small(rest, bits):
                return ball + rest
        raise self._unproved(_("no bound was found for its end at {end}", end=plain(end)))


def _first_cause(error: BaseException) -> BaseException:
    while isinstance(error, SystemError) and (earlier := error.__cause__ or error.__context__):
        error = earlier
    return error


def _middle(low: sympy.Expr, high: sympy.Expr) -> sympy.Expr:
    if low.is_infinite:
        return sympy.S.Zero if high.is_infinite else high - 1
    return low + 1 if high.is_infinite else (low + high) / 2


def _without_root_singularities(
    integrand: sympy.Expr, x: sympy.Symbol, low: sympy.Expr, high: sympy.Expr
) -> tuple[sympy.Expr, sympy.Expr, sympy.Expr]:
    """Put x = low + (high − low)·sin²t where a square root vanishes at an end, as Chebyshev's weight does.

    Returns the new integrand, with `x` standing for t, and its limits.
    """
    sine, cosine, width = sympy.Dummy(positive=True), sympy.Dummy(positive=True), high - low
    roots = {}
    for root in integrand.atoms(sympy.Pow):
        if root.exp.is_Rational and root.exp.q == 2 and root.base.has(x) and root.base.is_polynomial(x):
            rest, vanishing = root.base, sympy.S.One
            for end, distance, square in ((low, x - low, sine**2), (high, high - x, cosine**2)):
                if rest.subs(x, end).expand() == 0:
                    rest, vanishing = sympy.quo(rest, distance, x), vanishing * width * square
            if vanishing != 1 and all(rest.subs(x, end).expand() != 0 for end in (low, high)):
                roots[root] = vanishing**root.exp * rest**root.exp
    if not roots:
        return integrand, low, high
    changed = integrand.xreplace(roots).xreplace({x: low + width * sine**2}) * 2 * width * sine * cosine
    return (
        sympy.expand_mul(changed).xreplace({sine: sympy.sin(x), cosine: sympy.cos(x)}),
        sympy.S.Zero,
        sympy.pi / 2,
    )
