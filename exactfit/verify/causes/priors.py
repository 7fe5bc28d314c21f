"""Every number by which causes are weighed, and every limit of the search.

A guess's `tries` says how rare it is: among that many guesses as likely as itself, one is expected to be the
true one. Its chance is its tries times the luck of each figure that it hits: how many such matches mere
coincidence would give. The numbers are judgements; benchmarks/causes.py measures what they add up to.
"""

from __future__ import annotations

# The greatest chance at which a match is believed.
CHANCE_OF_DATA = 0.03  # there is a changed table for nearly any figure, and to allege one is a strong claim
CHANCE_OF_SLIP = 0.1  # each of these guesses gives one definite figure
CHANCE_OF_FOLLOWING = 0.7  # going on from the printed figures is what nearly everyone does
CHANCE_OF_NEAR_MISS = 1.0  # an error of the size that rounding makes is most often due to rounding
NEAR = 0.01  # of the true value: that size

SPREAD = 3  # an unknown mistake might as well have landed anywhere within this many times the error
LEAD = 1.5  # a cause must be this many times as likely as any other story, or none is named
CONTRADICTION = 30  # for each right figure that other data would have made wrong
CONTRADICTION_BY_HAND = 4  # less, since one figure may be worked by hand and the next by a program
MISS = 10  # for each wrong coefficient that a guess comes nowhere near
COMES_NEAR = 10  # a guess comes near if it leaves this many times less than the error

# Tries of a formula in the printed figures: 1, and more for each of these.
UNPRINTED_STEP = 1.0  # a result on the way that is not on the page
UNPRINTED_FIGURE = 0.5  # an ingredient that is not on the page, and is taken at its true value
UNROUNDED_FIGURE = 1.0  # one that is, but was taken from the calculator's memory
LATER_FIGURE = 0.5  # one that is printed further down
PRINTED_COEFFICIENTS = 1.5  # the whole table of residuals, worked from the printed equation
TABLE_VALUE = {3: 0.25, 2: 0.5, 1: 3.0}  # t from a table, by its decimal places
# Such a formula is taken before any other guess is made, if it is this short and its match this unlikely.
# A figure that is off by one unit has many stories, and only the shortest formulas are enough for it.
DIRECT, CHANCE_OF_DIRECT = 2.5, 0.5
SIBLING = 3.0  # up to so many tries, it replaces a longer story that it shares with its ingredients

# Tries of the slips in copying.
CUT, ROUNDED_UP = 1.8, 0.25  # and more for each figure that is rounded up, as one who cuts would not do
SIGN = EXCHANGED = 1.0
OTHER_PARAMETER = 5.0  # for each parameter whose value it might be
TRANSPOSED = 2.0  # for each place, only one pair of digits can have been transposed
DROPPED, DOUBLED = 3.0, 5.0
INSERTED = 30.0  # any of ten digits, at any of a few places
SHIFTED = 2.0  # and 1 more for each place
ROUNDED_TWICE = 2.0
AFTER_ROUNDING = 2.0  # times the tries of a slip in a figure that was worked from printed ones
SECOND_MISTAKE = 3.0  # times the tries of a slip in a figure that was wrong already

# Tries of other methods and data. A changed table has as many as there are tables like it.
CONVENTION = SHORTCUT = 2.0
RECODED, NUMBERED, AXES = 3.0, 4.0, 1.0
ANY_SHIFT = 10.0  # for each unit of a shift that is solved for
ONE_DIGIT = 10.0  # for each cell, if one of its digits is misread
CELL_VALUES = 10, 1000  # a changed cell counts as one try for each value in its column's range, within these

# Tries of rounding what is not printed: about one for each number of places that people keep.
AS_THE_ANSWER = 1.0  # a slope kept to as many digits as the parameter that is taken from it
AS_THE_PAGE = 1.75  # times the formula's tries, for a result kept to as many places as a printed one
LINEAR_COEFFICIENTS = 3.0
CELLS = 3.0  # logarithms and the like, which by hand cannot but be rounded
COEFFICIENTS = PRODUCTS = INGREDIENTS = 5.0
SUMS, MEANS = 6.0, 7.0
ROWS = 4.0
ROWS_AFTER = 12.0  # times those of the rounded coefficients that the rows were worked from
CUTTING = 2.0  # times as many, for cutting in place of rounding
VARIANT = 3.0  # more, for common logarithms

# Noise is known by its size. A double holds 16 digits, and an iteration stops at about the root of that.
LONG_PRINTOUT, FEWEST_RIGHT = 12, 6  # digits
NOISE_ABOUT_ZERO = 1e-11  # of the largest coefficient
STOPPED_WITHIN = 1e-4  # of each parameter
STOPPED = 1.0  # its tries

# Limits that keep the search quick.
MOST_HAND_ROWS, MOST_HAND_TERMS = 100, 8  # no one works a larger table by hand
MOST_SLOW_ROWS = 2000  # with terms that are not polynomials
MOST_EDITED_ROWS = 5000  # in which a cell is solved for, or two are exchanged
MOST_NUMBERS = 3_000_000  # in one batch of changed tables
SCREENED = 0.3  # the chance up to which one is recomputed; that may explain more figures than floats see
CONFIRMED = 3  # of each sort of changed table, the best that are recomputed exactly
USUAL_PLACES = 2, 3, 4  # of coefficients that are not printed, when rows are worked from them
MOST_WRONG, MOST_RIGHT = 100, 200  # figures in one search, whose time grows with their product
MOST_SWAPPED = 40  # figures that are tried in pairs
MOST_STEPS, MOST_ROUTES = 3, 16  # formulas within formulas, and ways to any one statistic
