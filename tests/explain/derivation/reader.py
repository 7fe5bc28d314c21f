"""A reader who checks a derivation line by line, from the data, the answer and the earlier lines."""

from decimal import Decimal
from itertools import pairwise

import sympy

from exactfit.explain import formulas as f
from exactfit.explain.evaluation import evaluated
from exactfit.explain.steps import Chain, Chains, Paragraph, System, Table
from exactfit.i18n import Message, _
from exactfit.numbers.columns import to_sympy

DIGITS = 60
SYMBOL_VALUE, FREE_VALUE = sympy.Rational(13, 5), sympy.Rational(2, 7)
GENERAL_PROSE = ("check", "quality", "pair_correlations", "standardised", "multicollinearity")


def chains_of(item, prose=True):
    if isinstance(item, Chain):
        yield item
    elif isinstance(item, Chains | System):
        yield from item.chains
    elif isinstance(item, Paragraph) and prose:
        yield from chains_of(item.text)
    elif isinstance(item, Message):
        for field in item.fields.values():
            yield from chains_of(field)


def substitutions(step):
    """Each letter that the problem's step brings in, with what it stands for."""
    for block in step.blocks:
        if isinstance(block, Paragraph) and "renamed" in getattr(block.text, "fields", {}):
            yield from (chain.members for chain in chains_of(block))


def number(value):
    if value.symbolic or value.known is not None:
        return value.exact
    return sympy.S.Zero if value.ball(400).contains(0) else sympy.Float(value.decimal(DIGITS), DIGITS)


def unrounded(formula):
    """Each rounded number must be the correct rounding of the value that then takes its place."""
    values = {}
    for rounded in formula.atoms(f.Rounded):
        values[rounded] = number(rounded.value)
        if not isinstance(rounded, f.NearZero):
            unit = sympy.Integer(10) ** Decimal(rounded.name).as_tuple().exponent
            assert abs(sympy.Rational(rounded.name) - values[rounded]) <= unit / 2, rounded.name
    return values


def entries(item):
    return list(item) if isinstance(item, sympy.MatrixBase) else [item]


def close(left, right):
    pairs = zip(entries(left), entries(right), strict=True)
    return all(abs(a - b) <= (abs(a) + abs(b) + 1e-10) * 1e-25 for a, b in pairs)


class Reader:
    def __init__(self, fit, steps):
        self.steps, self.estimate, self.checked = steps, fit.statistics.estimate, 0
        estimate, problem = self.estimate, self.estimate.problem
        self.left = problem.model.left.typed
        self.known = {sympy.Symbol(name): SYMBOL_VALUE for name in problem.symbols}
        free = estimate.free.shape[1]
        self.known |= dict.fromkeys(
            [sympy.Symbol("t")] if free == 1 else [f.sub("t", j + 1) for j in range(free)], FREE_VALUE
        )
        for symbol, start, moves in zip(
            estimate.scale.coefficients, estimate.particular, estimate.free.rows(), strict=True
        ):
            self.known[symbol] = number(start) + FREE_VALUE * sum(map(number, moves))
        self.known |= {
            name: formula for name, formula in estimate.scale.parameters.items() if name != formula
        }
        self.point = {problem.over.variable: sympy.Rational(1, 3)} if problem.over else self.read_rows(fit)
        for step in steps:
            for each in (each for block in step.blocks for each in chains_of(block)):
                name = each.members[0]
                if step.kind == "solution" and name.is_Symbol and "λ" in name.name and "Δ" not in name.name:
                    self.known[name] = self.value(each.members[-1])
                if step.kind == "solution" and isinstance(name, f.Matrix) and len(each.members) > 2:
                    pairs = zip(name.args, self.value(each.members[-1]), strict=True)
                    self.known |= {row[0]: value for row, value in pairs if "λ" in str(row[0])}

    def read_rows(self, fit):
        estimate, rows = self.estimate, self.estimate.source.rows
        data = {name: list(map(to_sympy, column.cells())) for name, column in rows.columns.items()}

        def column(expr):
            cells = zip(*data.values(), strict=True)
            return [expr.xreplace(dict(zip(data, row, strict=True))) for row in cells]

        fitted = list(map(number, fit.fitted))
        y, own, self.error = estimate.problem.model.left.expr, fitted, f.sub("A", f.INDEX)
        if y.func is sympy.log:
            y, own, self.error = y.args[0], list(map(sympy.exp, fitted)), f.sub("A", _("orig"), f.INDEX)
            self.known[f.hat(y)] = own
        errors = [100 * abs(1 - a / b) if b else 0 for a, b in zip(own, column(y), strict=True)]
        self.known |= {**data, f.hat(self.left): fitted, self.error: errors, f.COUNT: rows.n}
        self.known |= {sympy.Symbol("D"): data[name] for name in estimate.problem.comparisons}
        self.known |= {
            f.sub(name, row + 1): cells[row] for name, cells in data.items() for row in range(rows.n)
        }
        self.known[f.hat(f.indexed(self.left, data))] = fitted
        for letter, meaning in substitutions(self.steps[0]):
            if (expr := evaluated(meaning, {})).free_symbols <= data.keys():
                self.known[letter] = column(expr)
                if sympy.simplify(expr - estimate.scale.response) == 0:
                    line = estimate.scale.predictor.xreplace(self.known_coefficients())
                    self.known |= dict.fromkeys([f.hat(letter), f.hat(f.sub(letter, f.INDEX))], column(line))
        self.known[sympy.Symbol("W")] = sympy.ImmutableMatrix.diag(*column(estimate.source.weight))
        for j, term in enumerate(estimate.scale.terms):
            self.known[f.sub("v", j + 1)] = sympy.ImmutableMatrix(column(term))
        if estimate.problem.is_system:
            self.known |= {
                name: sympy.ImmutableMatrix(self.known[name]) for name in (self.left, f.hat(self.left))
            }
        last = {name: cells[-1] for name, cells in self.known.items() if isinstance(cells, list)}
        return last | {f.sub(name, f.INDEX): cell for name, cell in last.items()}

    def known_coefficients(self):
        return {name: self.known[name] for name in self.estimate.scale.coefficients}

    def integrated(self, formula):
        """An inner product (u, v) as its integral."""
        over = self.estimate.problem.over
        inner = {
            node: sympy.Integral(
                sympy.Mul(self.estimate.source.weight, *node.args, evaluate=False),
                (over.variable, over.low, over.high),
            )
            for node in formula.atoms(f.Brackets)
            if len(node.args) == 2
        }
        return f.replaced(formula, inner) if inner else formula

    def value(self, formula):
        formula = self.integrated(formula)
        result = evaluated(formula, {**self.known, **unrounded(formula)})
        constants = {key: item for key, item in self.known.items() if item == SYMBOL_VALUE}
        return result.xreplace(getattr(self, "point", {})).xreplace(constants).evalf(DIGITS)

    def is_new(self, name):
        if isinstance(name, f.Label) and name.form in ("sum", "bar"):
            unweighted = self.estimate.source.weight == 1 and name != f.bar(sympy.Symbol("A"))
            return name.form == "bar" and not unweighted and name not in self.known
        squared = name.is_Pow and name.base.is_Symbol and name.exp == 2
        return (name.is_Symbol or squared) and name not in self.known and name not in self.point

    def read(self, chain):
        if len(chain.members) > 2 and chain.members[1].has(sympy.Derivative) and chain.members[1].is_Mul:
            chain = Chain((chain.members[0], *chain.members[2:]), chain.relations[1:])  # ŷ is no formula here
        if self.is_new(chain.members[0]) and chain.relations[:1] in (("=",), ("≈",)):
            name, meaning = chain.members[:2]
            rounded = unrounded(meaning)
            self.known |= {**rounded, name: self.integrated(meaning)}
            self.known.setdefault(f.sub(name, f.INDEX), name)
        for relation, (left, right) in zip(chain.relations, pairwise(chain.members), strict=True):
            self.compare(left, relation, right)

    def compare(self, left, relation, right):
        rounded = left.has(f.Rounded) or right.has(f.Rounded)
        approximates = relation == "≈" and (not rounded or left in (self.left, self.estimate.scale.response))
        if approximates or relation in "←⇔" or left.has(f.DOTS) or right.has(f.DOTS):
            return
        assert not (relation == "=" and rounded), (left, right)
        first, second = self.value(left), self.value(right)
        assert not first.free_symbols | second.free_symbols, (left, right, first, second)
        holds = {"=": close, "≈": close, ">": sympy.Gt, "<": sympy.Lt, "≤": sympy.Le, "≠": sympy.Ne}[relation]
        assert holds(first, second), (left, relation, right, first, second)
        self.checked += 1

    def read_table(self, table):
        """Each cell against its heading, each total and mean against its column."""
        if not table.footer or any(row[0] is f.DOTS for row in table.rows):
            return
        lists = {key: item for key, item in self.known.items() if isinstance(item, list)}
        for place, head in list(enumerate(table.header))[1:]:
            cells = [self.value(row[place]) for row in table.rows]
            total, mean = (row[place] for row in table.footer)
            if total != "—":
                assert close(sum(cells) + 1, self.value(total) + 1) and close(
                    sum(cells) / len(cells) + 1, self.value(mean) + 1
                ), head
            head = self.error if isinstance(head, str) else head
            means = {node: self.value(node) for node in head.atoms(f.Label) if node.form == "bar"}
            for index, cell in enumerate(cells):
                row = {key: item[index] for key, item in lists.items()}
                row |= {f.sub(key, f.INDEX): item for key, item in row.items()}
                assert close(
                    evaluated(head, {**self.known, **row, **means})
                    .xreplace(self.known_symbols())
                    .evalf(DIGITS)
                    + 1,
                    cell + 1,
                ), (head, index)
                self.checked += 1

    def known_symbols(self):
        return {key: item for key, item in self.known.items() if item == SYMBOL_VALUE}

    def read_all(self):
        """The number of relations and cells that were found true."""
        for step in self.steps[1:]:
            blocks = list(step.blocks)
            if step.kind == "answer" and self.estimate.free.shape[1]:
                del blocks[3]  # the solution of least norm is another member of the family
            if step.kind == "standardised":
                del blocks[-1]  # an equation in new variables
            for block in blocks:
                prose = step.kind not in GENERAL_PROSE and not self.defines_inner_product(block)
                for chain in chains_of(block, prose):
                    self.read(chain)
            for table in (block for block in blocks if isinstance(block, Table)):
                self.read_table(table)
        return self.checked

    def defines_inner_product(self, block):
        if isinstance(block, Paragraph) and "product" in getattr(block.text, "fields", {}):
            for chain in chains_of(block.text.fields["functions"]):
                self.read(chain)
            return True
        return isinstance(block, Paragraph) and bool(
            {"system", "equations", "factors"} & {*block.text.fields}
        )

    def read_identities(self):
        """The forms of the RSS and of its derivatives must agree away from the minimum too."""
        for order, symbol in enumerate(self.estimate.scale.coefficients):
            self.known[symbol] = sympy.Rational(3 + order, 7 + order**2)
        for step in (step for step in self.steps if step.kind in ("rss", "derivatives")):
            for chain in (chain for block in step.blocks for chain in chains_of(block)):
                if step.kind == "derivatives":
                    self.read(Chain(chain.members[:-1], chain.relations[:-1]))
                elif str(chain.members[0]) in ("RSS", "L", "sub(w, i)"):
                    self.read(chain)
