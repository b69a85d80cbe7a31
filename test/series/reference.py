"""Prints reference.json, the values that stats.test.js expects. Needs SciPy: python reference.py > reference.json"""
import json

import numpy as np
import scipy
from scipy import differentiate, integrate, linalg, optimize, special, stats

rng = np.random.default_rng(7501)
ELO = 400 / np.log(10)


def sign_flip(margins):
    return stats.permutation_test((margins,), np.sum, permutation_type="samples", n_resamples=np.inf).pvalue


def sequential(margins):
    """One over the largest likelihood ratio so far, of a uniform prior to a fair coin, by numerical integration."""
    signs = [margin > 0 for margin in margins if margin]

    def ratio(n):
        wins = sum(signs[:n])
        return integrate.quad(lambda p: (2 * p) ** wins * (2 - 2 * p) ** (n - wins), 0, 1, epsrel=1e-12)[0]

    return 1 / max(ratio(n) for n in range(len(signs) + 1))


def pass_rate(clusters):
    passed, sizes = np.array(clusters).T
    n, k, p = sizes.sum(), len(clusters), passed.sum() / sizes.sum()
    if k == 1:
        return list(stats.binomtest(passed[0], n).proportion_ci(method="exact"))
    if p == 1:
        return list(stats.binomtest(k, k).proportion_ci(method="exact"))
    variance = k * np.var(passed - p * sizes, ddof=1) / n**2
    size = max(k, min(n, p * (1 - p) / variance) * (stats.t.ppf(0.975, n - 1) / stats.t.ppf(0.975, k - 1)) ** 2)
    x = size * p
    return [stats.beta.ppf(0.025, x, size - x + 1), stats.beta.ppf(0.975, x + 1, size - x)]


def loss_of(games):
    """Minus the penalised log-likelihood. The strengths may have more axes after the first."""
    first, second, points = np.array(games).T

    def loss(strengths):
        gap = (strengths[first.astype(int)] - strengths[second.astype(int)]).T
        fit = special.log_expit(gap) @ points + special.log_expit(-gap) @ (1 - points)
        return 0.01 * (strengths**2).sum(axis=0) - fit.T

    return loss


def fit(fighters, games):
    best = optimize.minimize(loss_of(games), np.zeros(fighters), method="BFGS", jac="3-point", options={"gtol": 1e-9})
    return 1500 + best.x * ELO


def wald(fighters, games):
    """From the numerical Hessian, for the ratings less their mean."""
    elo = fit(fighters, games)
    covariance = linalg.inv(differentiate.hessian(loss_of(games), (elo - 1500) / ELO).ddf)
    centre = np.eye(fighters) - 1 / fighters
    return np.transpose(stats.norm.interval(0.95, elo, ELO * np.sqrt(np.diag(centre @ covariance @ centre)))).tolist()


def round_of(strengths):
    seatings = [(a, b) for a in range(len(strengths)) for b in range(len(strengths)) if a != b]
    return [[a, b, rng.binomial(2, special.expit(strengths[a] - strengths[b])) / 2] for a, b in seatings]


def bootstrap(fighters, scenarios):
    def draw(items):
        return [items[index] for index in rng.integers(len(items), size=len(items))]

    fits = [fit(fighters, [game for s in draw(scenarios) for r in draw(s) for game in r]) for _ in range(4000)]
    return np.quantile(fits, [0.025, 0.975], axis=0).T.tolist()


def played(results):
    """Each row is [first, second, the first one's wins, draws, its losses]."""
    return [[a, b, points] for a, b, *counts in results for points, n in zip([1, 0.5, 0], counts) for _ in range(n)]


margins = [[2, 2, 2, 2, 2], [2, 1, -1, 2, 0, 2, -2, 1, 2], [10, -2, 4, 7, -1, 3, 0, 6], [-3, -5, 1, -8], [1, -1]]
runs = [[1] * 8, [2, -1, 0] + [1] * 14, [1] * 9 + [-1] * 9, [-1, -2, 1] * 30]
clusters = [[[7, 10]], [[0, 12]], [[10, 10]] * 3, [[9, 10], [2, 10], [6, 10], [10, 10], [4, 8], [5, 10]], [[10, 10], [0, 10]]]
leagues = [
    (3, [[0, 1, 7, 1, 2], [0, 2, 9, 0, 1], [1, 2, 5, 2, 3]]),
    (3, [[0, 1, 200, 0, 0], [0, 2, 200, 0, 0], [1, 2, 0, 200, 0]]),
    (4, [[0, 1, 6, 0, 0], [1, 2, 6, 0, 0], [2, 3, 6, 0, 0], [0, 3, 500, 0, 0]]),
    (4, [[0, 1, 3, 0, 1], [2, 3, 0, 0, 0]]),
]
scenarios = [[round_of(s) for _ in range(3)] for s in rng.normal([0.8, 0, -0.8], 0.7, size=(6, 3))]

print(json.dumps({
    "scipy": scipy.__version__,
    "binomial": [[w, l, stats.binomtest(w, w + l).pvalue] for w, l in [(5, 0), (8, 2), (3, 3), (14, 35), (540, 460)]],
    "signFlip": [[m, sign_flip(m)] for m in margins],
    "sequential": [[m, sequential(m)] for m in runs],
    "passRate": [[c, pass_rate(c)] for c in clusters],
    "ratings": [[n, results, fit(n, played(results)).tolist()] for n, results in leagues],
    "wald": [[n, results, wald(n, played(results))] for n, results in leagues],
    "bootstrap": [scenarios, bootstrap(3, scenarios)],
}))
