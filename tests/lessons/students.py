"""Solves drills from their text alone, rounding as a student would. No code here comes from the lessons."""

import re
from decimal import ROUND_HALF_UP, Decimal
from math import exp, log, log2, pi, prod, sqrt

from lessons.questions import Compute
from tutor.quiz.marking import mark


def on_paper(value, decimals):
    return float(Decimal(f"{value:.11f}").quantize(Decimal(10) ** -decimals, ROUND_HALF_UP))


def numbers(text):
    return [float(each) for each in re.findall(r"-?\d+(?:\.\d+)?", text.replace("−", "-"))]


class Student:
    """Rounds each step with the given chance, to one more decimal than the part in hand asks for."""

    def __init__(self, question, random, chance):
        self.text, self.random, self.chance = question.prompt, random, chance
        self.parts = [part for part in question.parts if isinstance(part, Compute)]
        self.refused = []

    def __call__(self, value):
        return self.either(on_paper(value, self.parts[0].places + 1), value)

    def either(self, rounded, exact):
        return rounded if self.random.random() < self.chance else exact

    def way(self, *results):
        return self.random.choice(results)

    def given(self, pattern):
        """The numbers that stand at each # of the pattern."""
        pattern = re.escape(pattern).replace(r"\#", r"(-?\d+(?:\.\d+)?|\([-\d., ]+\))")
        return numbers(" ".join(re.search(pattern, self.text + self.parts[0].prompt).groups()))

    @property
    def cells(self):
        return [line.strip("| ").split(" | ") for line in self.text.split("\n") if line.startswith("|")]

    @property
    def rows(self):
        """The numbers of the table, without its header and its first column."""
        return [numbers(" ".join(cell for cell in row[1:] if "$" not in cell)) for row in self.cells[2:]]

    def answer(self, *values):
        """Hands in the next part, and returns the numbers that the student goes on with."""
        part = self.parts[0]
        written = [on_paper(self(value), part.places) for value in values]
        if not mark(part, "; ".join(map(str, written))).right:
            self.refused.append((part.prompt, written, part.values))
        self.parts.pop(0)
        return [self.either(*pair) for pair in zip(written, values)]


def solve(r, a, b, c, d, y, z):
    det = r(r(a * d) - r(b * c))
    inverse = [r(entry / det) for entry in (d, -b, -c, a)]
    tops = r(d * y) - r(b * z), r(a * z) - r(c * y)
    second = r((z - c * r(y / a)) / r(d - c * r(b / a)))
    ratio = r(c / a)
    eliminated = r(r(z - ratio * y) / r(d - ratio * b))
    return r.way(
        [top / det for top in tops],
        [r(1 / det) * top for top in tops],
        [r(inverse[0] * y) + r(inverse[1] * z), r(inverse[2] * y) + r(inverse[3] * z)],
        [r(y / a) - r(r(b / a) * second), second],
        [r(y - b * eliminated) / a, eliminated],
    )


def bellman_system(r):
    [gamma], [(Ra, aa, ab), (Rb, ba, bb)] = r.given(r"\gamma = #"), r.rows
    r.answer(*solve(r, 1 - gamma * aa, -gamma * ab, -gamma * ba, 1 - gamma * bb, Ra, Rb))


def gram_matrix(r):
    def k(x, z):
        dot = x[0] * z[0] + x[1] * z[1]
        return (1 + dot) ** 2 if "(1 +" in r.text else dot

    [lam], (x, y) = r.given(r"\lambda = #"), r.rows
    r.answer(k(x, x), k(x, y), k(y, x), k(y, y))
    a = r.answer(*solve(r, k(x, x) + lam, k(x, y), k(x, y), k(y, y) + lam, x[2], y[2]))
    z = r.given("at $x = #")
    r.answer(r(a[0] * k(z, x)) + r(a[1] * k(z, y)))


def gp_prediction(r):
    noise, prior = r.given(r"\sigma^2 = #$ and $k(x, x) = #")
    shared, *t = r.given("k(x_1, x_2) = #$ and targets $t = #")
    k = r.given("k(x, x_1) = #$ and $k(x, x_2) = #")
    C = r.answer(prior + noise, shared, shared, prior + noise)

    def weigh(u, v):
        return sum(r(each * r(solved)) for each, solved in zip(u, solve(r, *C, *v)))

    r.answer(r.way(weigh(t, k), weigh(k, t)))
    r.answer(prior + noise - weigh(k, k))


def normal_equations(r):
    x, [t] = numbers(" ".join(r.cells[0][1:])), r.rows
    N, xt = len(x), sum(map(prod, zip(x, t)))
    gram, moment = r.answer(N, sum(x), sum(x), sum(v * v for v in x)), r.answer(sum(t), xt)
    x_mean, t_mean = r(sum(x) / N), r(sum(t) / N)
    top = sum(r((u - x_mean) * (v - t_mean)) for u, v in zip(x, t))
    slope = r(top / sum(r((u - x_mean) ** 2) for u in x))
    r.answer(*r.way(solve(r, *gram, *moment), [t_mean - r(slope * x_mean), slope]))


def ridge_solution(r):
    x, [t], [lam] = numbers(" ".join(r.cells[0][1:])), r.rows, r.given(r"\lambda = #")
    r.answer(*solve(r, len(x), 0, 0, sum(v * v for v in x) + lam, sum(t), sum(map(prod, zip(x, t)))))


def fit_indices(r):
    M, N, rss, tss = *r.given("# features, on # samples, has RSS = #"), *r.given("TSS = #")
    dfe = N - M - 1
    [r2], [variance] = r.answer(1 - r(rss / tss)), r.answer(rss / dfe)
    r.answer(1 - r.way(r((1 - r2) * r((N - 1) / dfe)), r(r(variance) / r(tss / (N - 1)))))
    ways = r(dfe / M) * r(r2 / (1 - r2)), r((tss - rss) / M) / r(variance), r(r2 / M) / r((1 - r2) / dfe)
    r.answer(r.way(*ways))


def hypotheses(r):
    """ln |H| and ln(1/δ), from the rounded logarithms that are given or from a calculator."""
    base, of_base, odds, of_odds = r.given(r"Take $\ln # = #$ and $\ln # = #")
    return numbers(r.text)[0], r.either(of_base, log(base)), r.either(of_odds, log(odds))


def sample_complexity(r):
    assert "Keep all four decimals" in r.text
    (M, of_base, of_odds), [epsilon] = hypotheses(r), r.given(r"\epsilon = #")
    for divisor in (epsilon, 2 * epsilon**2):
        r.answer((M * of_base + of_odds) // divisor + 1)


def error_bound(r):
    M, of_base, of_odds = hypotheses(r)
    N, train, test, J = r.given("on # training samples has an error of # on them, and of # on #")
    r.answer(train + r(sqrt(r((r(M * r(of_base)) + r(of_odds)) / (2 * N)))))
    r.answer(test + r(sqrt(r(r(of_odds) / (2 * J)))))


def vc_bound(r):
    d, train, N = r.given("on # features, has an error of # on its #")
    u, ln_u, v, ln_v = r.given(r"take $\ln # = #$ and $\ln # = #")
    r.answer(d + 1)
    r.answer(train + r(sqrt(r(((d + 1) * (r.either(ln_u, r(log(u))) + 1) + r.either(ln_v, r(log(v)))) / N))))


def spam_chance(r, spam, ham):
    def product(factors):
        result = 1
        for factor in factors:
            result = r(result * r(factor))
        return result

    backwards = r.way(1, -1)
    spam, ham = product(spam[::backwards]), product(ham[::backwards])
    return spam / (spam + ham)


def bernoulli_bayes(r):
    message, total = re.search("“(.*)”", r.parts[0].prompt)[1].split(), sum(row[0] for row in r.rows)
    factors = [
        [
            size / total,
            *(r(n / size) if w in message else 1 - r(n / size) for w, n in zip(r.cells[0][2:], ns)),
        ]
        for size, *ns in r.rows
    ]
    r.answer(spam_chance(r, *factors))


def multinomial_bayes(r):
    texts = {c: [text for label, text in r.cells[2:] if label == c] for c in ("spam", "ham")}
    message = re.search("“(.*)”", r.parts[1].prompt)[1].split()
    words = {c: " ".join(texts[c]).split() for c in texts}
    phi = {(c, w): (words[c].count(w) + 1) / (len(words[c]) + 4) for c in texts for w in message}
    [phi["spam", message[0]]] = r.answer(phi["spam", message[0]])
    r.answer(spam_chance(r, *([len(texts[c]) / 3, *(phi[c, w] for w in message)] for c in texts)))


def f1(r, P, R):
    r.answer(r.way(2 * r(P * R) / r(P + R), r(2 * P * R) / r(P + R), 2 / (r(1 / P) + r(1 / R))))


def confusion_metrics(r):
    (TP, FP), (FN, TN) = r.rows
    r.answer((TP + TN) / (TP + FP + FN + TN))
    f1(r, *r.answer(TP / (TP + FP), TP / (TP + FN)))


def rebuild_the_matrix(r):
    total, truly, P, R = numbers(r.text)
    [TP] = r.answer(R * truly)
    *_, TN = r.answer(TP / P - TP, truly - TP, total - truly - TP / P + TP)
    r.answer(r(TP / total) + r(TN / total), 1 - r(truly / total))
    f1(r, P, R)


def logistic_step(r):
    w, (x1, x2, t) = r.given("$w = #"), r.rows
    [lam] = r.given(r"\lambda = #") if r"\lambda =" in r.text else [0]
    Phi = [(1, *x) for x in zip(x1, x2)]
    y = r.answer(*(r(1 / (1 + exp(-sum(map(prod, zip(w, phi)))))) for phi in Phi))
    penalty = (0, lam * w[1], lam * w[2])
    gradient = r.answer(*(sum((y[n] - t[n]) * Phi[n][j] for n in range(3)) + penalty[j] for j in range(3)))
    [alpha] = r.given(r"\alpha = #")
    r.answer(*(old - r(alpha * slope) for old, slope in zip(w, gradient)))


def belief_update(r):
    [sound], [(fails, false_alarm), (_, alarm)] = r.given("probability #"), r.rows
    [faulty] = r.answer(r(sound * fails) + 1 - sound)
    joint = r(alarm * faulty)
    r.answer(joint / (joint + r(false_alarm * (1 - faulty))))


def importance_weight(r):
    b, p = r.given("with chance #, and the target policy with chance #")
    ratio = {"right": r(p / b), "left": r((1 - p) / (1 - b))}
    G = [row[0] for row in r.rows]
    rho = r.answer(*(prod(ratio[a] for a in row[1].split(", ")) for row in r.cells[2:]))
    r.answer(sum(r(weight * g / 3) for weight, g in zip(rho, G)))
    r.answer(sum(r(r(weight / sum(rho)) * g) for weight, g in zip(rho, G)))


def boosting_round(r):
    (sign, threshold), [t] = numbers(r.text.partition("stump says")[2])[:2], r.rows
    N, missed = len(t), sum((sign if x > threshold else -sign) != label for x, label in enumerate(t, 1))
    [error] = r.answer(missed / N)
    [alpha] = r.answer(r(log(r((1 - r(error)) / r(error)))) / 2)
    up, down = (r(r(1 / N) * r(exp(each))) for each in (alpha, -alpha))
    Z = r(missed * up + (N - missed) * down)
    r.answer(*r.way([up / Z, down / Z], [r(1 / N) / (2 * error), r(1 / N) / (2 * (1 - error))]))


def exp3_update(r):
    *w, beta, eta = r.given(r"w = #$, the mixing share $\beta = #$ and the learning rate $\eta = #")
    chances = r.answer(*(r((1 - beta) * r(each / sum(w))) + r(beta / 3) for each in w))
    arm, pay = r.given("arm #, which pays #")
    chance = chances[int(arm) - 1]
    w[int(arm) - 1] *= r(
        exp(r.way(r(eta * r(pay / chance)), r(eta * pay / chance), r(r(eta / chance) * pay)))
    )
    r.answer(*w)


def softmax_odds(r):
    [tau], shown = r.given(r"\tau = #"), [1, 2.72, 7.39, 20.09]
    weights = [r.either(shown[int(q / tau)], r(exp(q / tau))) for q in r.given("Q = #")]
    r.answer(*(weight / sum(weights) for weight in weights))


def beta_update(r):
    pulls, wins, _ = r.rows
    r.answer(*((won + 1) / (N + 2) for N, won in zip(pulls, wins)))


def next_arm(r):
    (t, shown), (pulls, totals) = r.given(r"Take $\ln # = #"), r.rows
    ln = r.either(shown, r(log(t))) if r.way(True, False) else r(log(t))
    bonuses = [r.way(sqrt(r(2 * ln / N)), r(sqrt(2 * ln)) / r(sqrt(N)), sqrt(2 * r(ln / N))) for N in pulls]
    r.answer(*(r(total / N) + r(bonus) for N, total, bonus in zip(pulls, totals, bonuses)))


def regret_bounds(r):
    means, [ln] = r.given("means $#"), r.given(r"\ln T = #")
    gaps = [max(means) - mean for mean in means if mean < max(means)]
    r.answer(8 * ln * sum(r(1 / gap) for gap in gaps) + r(r.either(4.29, 1 + pi**2 / 3) * sum(gaps)))
    given = map(numbers, re.findall(r"KL\}([^$]*)", r.parts[0].prompt))
    terms = [(q - p, r.either(KL, p * log(p / q) + (1 - p) * log((1 - p) / (1 - q)))) for p, q, KL in given]
    r.answer(r.way(ln * sum(r(gap / KL) for gap, KL in terms), sum(r(ln * gap / KL) for gap, KL in terms)))


def information_gain(r):
    def entropy(counts):
        shares = [r(n / sum(counts)) for n in counts if n]
        return -sum(r(p * r(r.way(log2(p), r(log(p)) / r(log(2))))) for p in shares)

    both = [sum(column) for column in zip(*r.rows)]
    [before] = r.answer(entropy(both))
    r.answer(before - sum(r(r(sum(side) / sum(both)) * r(entropy(side))) for side in r.rows))


def read_an_svm(r):
    length = r(sqrt(sum(each**2 for each in r.given("$w = #"))))
    r.answer(r.way(2 / length, 2 * r(1 / length)))


SOLVERS = {
    solver.__name__.replace("_", "-"): solver
    for solver in (
        *(bellman_system, gram_matrix, gp_prediction, normal_equations, ridge_solution, fit_indices),
        *(sample_complexity, error_bound, vc_bound, bernoulli_bayes, multinomial_bayes, confusion_metrics),
        *(rebuild_the_matrix, logistic_step, belief_update, importance_weight, boosting_round, exp3_update),
        *(softmax_odds, beta_update, next_arm, regret_bounds, information_gain, read_an_svm),
    )
}
