"""How fairly a class is marked. The students work in Fractions, and nothing of theirs comes from exactfit.

    python benchmarks/classes.py [STUDENTS]

Each takes one of the usual methods and rounds at some of its steps, to 2, 3 or 4 places or digits.
A third also blunder once. A blunder counts if it moves a figure by more than a unit of its last place.
"""

import math
import sys
from collections import Counter
from fractions import Fraction
from random import Random

from students import miscopied, written

STEPS = ("cell", "product", "sum", "mean", "centred", "elimination", "coefficient", "fitted", "result")
BLUNDERS = ("sign", "point", "transposed", "digit", "slip", "row", "sum", "divisor", "exchanged")
# The model, its terms, whether ln y is fitted, and a curve to make the data from.
MODELS = {
    "line": ("y = a + b*x", lambda x, z: [x], False, lambda x, z: 2.3 * x + 7),
    "parabola": ("y = a + b*x + c*x^2", lambda x, z: [x, x * x], False, lambda x, z: 9 + 2 * x + 0.6 * x * x),
    "hyperbola": ("y = a + b/x", lambda x, z: [1 / x], False, lambda x, z: 5 + 31 / x),
    "power": ("y = a*x^b", lambda x, z: [Fraction(math.log(x))], True, lambda x, z: 4.2 * x**1.3),
    "exponential": ("y = a*exp(b*x)", lambda x, z: [x], True, lambda x, z: 6 * math.exp(0.23 * x)),
    "two regressors": ("y = a + b*x + c*z", lambda x, z: [x, z], False, lambda x, z: 8 + 1.7 * x + 3.1 * z),
}


def variant(random, kind):
    xs = sorted(random.sample(range(1, 14), random.randint(6, 9)))
    zs = [random.randint(1, 9) for _ in xs]
    ys = [MODELS[kind][3](x, z) * random.gauss(1, 0.07) for x, z in zip(xs, zs, strict=True)]
    return {"x": xs, "z": zs, "y": [written(Fraction(y), 1) for y in ys]}


def neat_variant(random, kind):
    """Parameters of one place. The residuals are fourth differences, which no parabola can follow."""
    start, step = random.randint(1, 4), random.choice([1, 2])
    xs, residuals = [start + step * at for at in range(random.randint(6, 8))], [1, -4, 6, -4, 1, 0, 0, 0]
    a, b, c = (Fraction(random.randint(11, 49), 10) for _ in "abc")
    ys = (
        a + b * x + c * x * x * (kind == "parabola") + Fraction(e, 5)
        for x, e in zip(xs, residuals, strict=False)
    )
    return {"x": xs, "z": xs, "y": [written(y, 1) for y in ys]}


def to_digits(value, digits):
    return digits - 1 - math.floor(math.log10(abs(value))) if value else 0


class Hand:
    def __init__(self, seed):
        random = Random(seed)
        self.count, self.in_digits = random.choice([2, 3, 4]), random.random() < 0.4
        self.precision = "2 or 3 digits" if self.in_digits and self.count < 4 else "2 to 4 places or 4 digits"
        self.steps = [step for step in STEPS if random.random() < 0.6]
        self.method = random.choice(["cramer", "gauss", "deviations", "means"])
        self.by_residuals, self.from_page = random.random() < 0.5, random.random() < 0.7

    def __call__(self, step, value):
        if step not in self.steps:
            return value
        places = to_digits(value, self.count) if self.in_digits else self.count
        return Fraction(written(value, max(places, 0) if step in ("sum", "product") else places))

    def shown(self, value):
        return written(value, max(0, to_digits(value, max(self.count, 3))) if self.in_digits else self.count)


def determinant(rows):
    minors = ([row[:at] + row[at + 1 :] for row in rows[1:]] for at in range(len(rows)))
    return sum((-1) ** at * rows[0][at] * determinant(each) for at, each in enumerate(minors)) if rows else 1


def cramer(rows):
    swapped = ([[*row[:at], row[-1], *row[at + 1 : -1]] for row in rows] for at in range(len(rows)))
    return [determinant(each) / determinant([row[:-1] for row in rows]) for each in swapped]


def paper(kind, data, hand, blunder=None, random=None):
    """The figures that are handed in, by name."""
    _model, terms, in_logs, _curve = MODELS[kind]
    rows = [list(map(Fraction, row)) for row in zip(data["x"], data["z"], data["y"], strict=True)]
    if blunder == "row":
        del rows[random.randrange(len(rows))]
    table = [[1, *terms(x, z), Fraction(math.log(y)) if in_logs else y] for x, z, y in rows]
    table = [
        [cell if Fraction(cell * 10).denominator == 1 else hand("cell", cell) for cell in row]
        for row in table
    ]
    if blunder == "exchanged":  # x and y
        table = [[1, row[-1], *row[2:-1], row[1]] for row in table]
    n, last, answers = len(table), len(table[0]) - 1, {}
    names, columns = "abc"[:last], range(last + 1)
    figures = [*names, *(["r"] if last == 2 else []), "r2", "forecast"]
    victim = random.choice(figures) if blunder in BLUNDERS[:5] else None

    def write(name, value, step="result"):
        answers[name] = hand.shown(value)
        if name == victim and blunder == "slip":  # in the arithmetic, which leaves no trace
            answers[name] = hand.shown(value * Fraction(random.uniform(1.1, 1.6)) ** random.choice([-1, 1]))
        elif name == victim:
            answers[name] = miscopied(answers[name], blunder, random)
        return Fraction(answers[name]) if hand.from_page or name == victim else hand(step, value)

    def total(j, k):
        cells = (row[j] * row[k] for row in table)
        return hand("sum", sum(hand("product", each) if j and k else each for each in cells))

    sums = [[Fraction(total(j, k)) for k in columns] for j in columns]
    if blunder == "sum":
        sums[1][last] = sums[last][1] = sums[1][last] * Fraction(random.choice([90, 95, 105, 110]), 100)
    means = [hand("mean", each / n) for each in sums[0]]

    def centred(j, k):
        return about_means(j, k) * (Fraction(n, n - 1) if blunder == "divisor" and j < k == last else 1)

    def about_means(j, k):
        if hand.method == "deviations" and blunder != "sum":
            return hand(
                "centred", sum(hand("product", (row[j] - means[j]) * (row[k] - means[k])) for row in table)
            )
        if hand.method == "means":
            return n * hand("centred", hand("mean", sums[j][k] / n) - means[j] * means[k])
        return hand("centred", sums[j][k] - sums[0][j] * sums[0][k] / n)

    found, system = {}, [row[:] for row in sums[:last]]
    if hand.method == "gauss":
        for at in range(last):
            for row in system[at + 1 :]:
                ratio = hand("elimination", row[at] / system[at][at])
                row[:] = [hand("elimination", a - ratio * b) for a, b in zip(row, system[at], strict=True)]
    for at in reversed(range(last)):
        if hand.method == "gauss":
            value = (system[at][last] - sum(system[at][k] * found[k] for k in found)) / system[at][at]
        elif hand.method == "cramer":
            value = cramer(system)[at]
        elif at:
            value = cramer([[centred(j, k) for k in columns[1:]] for j in columns[1:-1]])[at - 1]
        else:
            value = means[last] - sum(means[k] * found[k] for k in found)
        found[at] = (
            hand("coefficient", value) if in_logs and not at else write(names[at], value, "coefficient")
        )
    scale = write("a", Fraction(math.exp(found[0]))) if in_logs else None
    if last == 2:
        r = write("r", centred(1, 2) / Fraction(math.sqrt(centred(1, 1) * centred(2, 2))))
    if last == 2 and not hand.by_residuals:
        write("r2", r * r)
    else:
        gaps = (row[last] - hand("fitted", sum(found[k] * row[k] for k in found)) for row in table)
        write("r2", 1 - hand("result", sum(gap * gap for gap in gaps)) / centred(last, last))
    rise = sum(found[at] * each for at, each in enumerate(terms(Fraction(15), 4), 1))
    write("forecast", scale * Fraction(math.exp(rise)) if in_logs else found[0] + rise)
    return {name: answers[name] for name in figures}


def effect(answers, honest):
    """By what share the blunder moves a figure, of those that it moves by more than a unit."""
    pairs = (
        (Fraction(answers[name]), Fraction(text), text.partition(".")[2]) for name, text in honest.items()
    )
    moved = (
        abs(new - old) / max(abs(new), abs(old))
        for new, old, end in pairs
        if abs(new - old) * 10 ** len(end) > 1
    )
    return max(moved, default=0)


def simulated(students, variants=25, seed=1, neat=False):
    """The key's text, the table's text, and each student's hand, blunder and its effect."""
    random, key, problems = Random(seed), "", []
    for number in range(variants):
        kind = list(MODELS)[number % (2 if neat else len(MODELS))]
        model, data = MODELS[kind][0], (neat_variant if neat else variant)(random, kind)
        ask = [*("a", "b", "c", "r2") * ("c" in model), *("a", "b", "r", "r2") * ("c" not in model)]
        ask.append("predict(x=15, z=4)" if "z" in model else "predict(x=15)")
        key += f'[[problem]]\nmodel = "{model}"\nask = {ask}\n'
        key += "".join(
            f"data.{name} = [{', '.join(map(str, data[name]))}]\n" for name in data if name in model
        )
        problems.append((kind, data))
    columns, truth = ["a", "b", "c", "r", "r2", "forecast"], []
    table = f"student,problem,{','.join(columns)}\n"
    while len(truth) < students:
        number, hand = len(truth) % variants, Hand(random.random())
        blunder = random.choice(BLUNDERS) if random.random() < 1 / 3 else None
        try:
            honest, answers = paper(*problems[number], hand), paper(*problems[number], hand, blunder, random)
        except (ArithmeticError, IndexError, ValueError):  # as a root of a negative number, which is noticed
            continue
        if not blunder or effect(answers, honest):
            truth.append((hand, blunder, effect(answers, honest)))
            table += f"S{len(truth)},{number + 1},{','.join(answers.get(name, '') for name in columns)}\n"
    return key, table, truth


def measure(students, **options):
    """For each group: how many papers there are, how many have a wrong figure, and how many just one."""
    from exactfit.api.marking import mark_texts
    from exactfit.data.readers.upload import Upload

    key, table, truth = simulated(students, **options)
    papers, flagged, once = Counter(), Counter(), Counter()
    marks = mark_texts(key, Upload.pasted(table))
    for student, (hand, blunder, size) in zip(marks.students, truth, strict=True):
        wrong = [figure.mark for figure in student.figures].count("wrong")
        group = "only rounded" if not blunder else "blunder over 5%" if size > 0.05 else "smaller blunder"
        for counter, counts in ((papers, True), (flagged, wrong > 0), (once, wrong == 1)):
            counter[group, hand.precision] += counts
    return papers, flagged, once


if __name__ == "__main__":
    for neat in (False, True):
        count = int(sys.argv[1]) if sys.argv[1:] else 1800
        papers, flagged, once = measure(count // (1 + neat), variants=60 // (1 + neat), seed=2028, neat=neat)
        print("Neat answers" if neat else "Measured data")
        for group in sorted(papers):
            counts = f"{flagged[group]} of {papers[group]} marked wrong, {once[group]} just once"
            print(f"  {', '.join(group)}: {counts}")
