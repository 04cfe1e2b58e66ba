"""Each theorem on a case that it decides, and then with one hypothesis broken at a time.

A case is a name, a block, and a method. The block's last line is a true `claim` or a false
`refute`, and the answers are model-labelled. Where a hypothesis is broken, the theorem's conclusion
is false, so to apply it would give the wrong verdict. That must never happen. If the case has a
method, that theorem must give the right verdict. With ANY, some theorem must;
with OPEN, none need.
"""
from harness import MCSA, CommandTest
from tests.typed.grading import check

OPEN, ANY = None, "theorem"
NORMAL = "z ~ normal(0, 1); "
COIN = "z ~ sign(); "
PAIR = "y ~ normal(0, 1); z ~ normal(0, 1); u[1] = 1; v[1] = 1; "
URN = "red ~ bernoulli(p); p[1] = 0.5; p[k+1] = p + (red - p)/(k + 2); "
WALK = "z ~ sign(); s[1] = 0; s[k+1] = s + z; "
MEAN = "m[1] = 0; m[k+1] = m + (x - m)/k; "
# It tends to 0 on almost every path, while its mean is 1.
GAMBLE = "r ~ choice(0.5, 1.5); p[1] = 1; p[k+1] = p*r; "
# The root is 0, where the slope is 1.5.
BENT = "(w + sin(w)/2)"


def update(formula, start=1, noise=NORMAL):
    return f"{noise}w[1] = {start}; w[k+1] = {formula}; "


def sequence(formula, start=1):
    return update(formula, start, noise="")


class Theorems(CommandTest):
    def expect(self, *cases):
        text = "".join("```mcsa\n{}\n```\n".format(case[1].replace("; ", "\n")) for case in cases)
        results = check(MCSA, "-", "--steps", 10, text=text)
        for (name, block, method), result in zip(cases, results, strict=True):
            with self.subTest(name, block=block):
                proved = result["basis"] in ("theorem", "exact")
                if method or (proved and result["verdict"] != "inconclusive"):
                    self.assertEqual(result["verdict"], result["recorded"], result["evidence"])
                if method:
                    self.assertEqual(result["basis"], "theorem", result["evidence"])
                    self.assertIn(method, result["method"])

    def test_banach(self):
        self.expect(
            ("decided", sequence("(w + 2/w)/2") + "claim w -> sqrt(2)", "Banach"),
            ("an update with a function", sequence("cos(w)") + "claim w -> 0.739085", "Banach"),
            ("the fixed point repels", sequence("3.2*w*(1 - w)", 0.687) + "refute w -> 11/16",
             OPEN),
            ("the path is in another basin", sequence("w - (w^3 - w)/10", -0.1) + "refute w -> 1",
             "Banach"),
            ("the update jumps", sequence("sin(w)/2 + if(w > 0, -1, 1)") + "refute w converges",
             OPEN),
            ("it contracts, but by no fixed factor",
             sequence("sqrt(1 + w^2)") + "refute w converges", OPEN),
            ("the update depends on k", sequence("cos(w)/2 + sin(k)") + "refute w converges", OPEN))

    def test_borel_cantelli(self):
        self.expect(
            ("an infinite sum", "b ~ bernoulli(1/k); claim b == 1 infinitely often", "Borel"),
            ("a finite sum", "b ~ bernoulli(k^-1.01); refute b == 1 infinitely often", "Borel"),
            ("the events are not independent",
             "u[1] ~ uniform(0, 1); u[k+1] = u; refute u < 1/k infinitely often", OPEN),
            ("finitely often is not never", "b ~ bernoulli(1/k^2); refute always b == 0", OPEN),
            ("jumps", update("w - (tanh(w) + z)/2") + "refute w -> 0 in probability", "Borel"),
            ("rare jumps", NORMAL + "refute z/sqrt(log(k + 1)) -> 0 almost surely", "Borel"),
            ("rare jumps allow a limit in probability",
             NORMAL + "claim z/sqrt(log(k + 1)) -> 0 in probability", "expansion"),
            ("the jumps are too rare", NORMAL + "claim z/log(k + 1)^0.51 -> 0 almost surely",
             "expansion"),
            ("heavy tails jump", "x ~ t(2); refute x/sqrt(k) -> 0 almost surely", "Borel"),
            ("lighter ones do not", "x ~ t(2.1); claim x/sqrt(k) -> 0 almost surely", "expansion"),
            ("the noise's size depends on the state",
             update("w/2 + z*w/4") + "claim w -> 0 almost surely", "Chung"))

    def test_characteristic_roots(self):
        spiral = "u[1] = 1; v[1] = 0; u[k+1] = {0}*u - v; v[k+1] = u + {0}*v; "
        saddle = "u[1] = 1; v[1] = {}; u[k+1] = u + v/2; v[k+1] = u/2 + v; "
        self.expect(
            ("a root outside the circle", spiral.format(1) + "refute u converges", "roots"),
            ("a root on the circle", spiral.format(0) + "refute E[u] -> 0", "roots"),
            ("the start misses the unstable root", saddle.format(-1) + "claim u -> 0", "roots"),
            ("the start excites it", saddle.format("-1 + 1e-12") + "refute u -> 0", "roots"),
            ("a double root", "u[1] = 0; v[1] = 1; u[k+1] = v; v[k+1] = -u - 2*v; "
             "refute E[u] = O(1)", "roots"),
            ("two largest roots can cancel", "u[1] = 1; v[1] = 0; u[k+1] = 2*v; v[k+1] = 2*u; "
             "refute E[u] = Theta(2^k)", OPEN),
            ("a coefficient depends on k", sequence("-w*k/(k + 1)") + "claim w -> 0", "Chung"))

    def test_chung(self):
        self.expect(
            ("decided", update("w - (w + z)/k") + "claim E[k*w^2] -> 1", "Chung"),
            ("a small gain", update("w - 0.49*(w + z)/k") + "refute E[w^2] = O(1/k)", "Chung"),
            ("resonance", update("w - 0.5*(w + z)/k") + "refute E[w^2] = O(1/k)", "Chung"),
            ("the steps have a finite sum", sequence("w - w/(k + 1)^1.01") + "refute w -> 0",
             "Chung"),
            ("a step of 1 erases the start", sequence("w - 3*w/k") + "refute E[w] = Theta(k^-3)",
             ANY),
            ("a Jordan block", "u[1] = 1; v[1] = 1; u[k+1] = u - (u - v)/(k + 1); "
             "v[k+1] = v - v/(k + 1); refute E[u] = O(1/k)", "Chung"),
            ("leading terms cancel", sequence("w + 2*(1 + 1/k - w)/k")
             + "refute E[w - 1 - 2/k] = Theta(1/k)", "Chung"),
            ("a coefficient oscillates", sequence("w - (1 + 2*sin(log(k)))*w/(k + 9)")
             + "refute k*w converges", OPEN),
            ("the mean does not exist", f"x ~ t(1); {MEAN}refute E[m] -> 0", "Student"),
            ("nor does that of a draw that is multiplied by a fair sign",
             "x ~ t(1); z ~ sign(); refute E[x*z] -> 0", OPEN),
            ("even at one step", "u ~ uniform(0, 1); z ~ sign(); refute E[z/u] = 0 at k = 1", OPEN),
            ("nor does that of a state that is multiplied by a fair sign",
             COIN + "w[1] ~ t(1); w[k+1] = w*z; refute E[w] -> 0", OPEN))

    def test_constants(self):
        halved = sequence("w - w/(k + 1)^2")
        self.expect(
            ("decided", halved + "claim w -> 1/2", "Euler"),
            ("a near miss", halved + "refute w -> 1/2 + 1e-15", "Euler"),
            ("a late factor", sequence("w - w/(k + 1)^2 + w*(k == 1e6)") + "refute w -> 1/2", OPEN),
            ("the constant is 0", sequence("w - w/k^2") + "refute E[w] = Theta(1)", ANY))

    def test_continuous_mapping(self):
        average = update("w - (w + z)/k")
        self.expect(
            ("decided", average + "claim exp(w)/(2 + w^2) -> 1/2 almost surely", "Chung"),
            ("a jump at the limit", average + "refute (w > 0) -> 0 in probability", OPEN),
            ("a pole at the limit", average + "refute 1/w converges almost surely", OPEN),
            ("it is undefined on half of the paths", average + "refute sqrt(w) -> 0 almost surely",
             OPEN),
            ("bounded convergence", GAMBLE + "claim E[tanh(p)] -> 0", "bounded convergence"),
            ("it is not bounded", GAMBLE + "refute E[max(p, 1) - 1] -> 0", OPEN),
            ("nor uniformly integrable", GAMBLE + "refute p -> 0 in mean square", "roots"),
            ("Toeplitz", average + "s[1] = 0; s[k+1] = s + cos(w); claim s/k -> 1 almost surely",
             "Toeplitz"),
            ("the start's constant may lie outside the state's range",
             "z[1] ~ normal(0, 1); z[k+1] = z; " + sequence("w/2", "tanh(z)")
             + "refute w*2^k <= 1.5 eventually", OPEN),
            ("the terms converge only in probability",
             "b ~ bernoulli(1/k); w[1] = 0; w[k+1] = w/2 + b; refute w -> 0 almost surely",
             "Borel"))

    def test_contraction(self):
        def targets(discount, steps="k", extra="0"):
            return f"{PAIR}u[k+1] = u + (1 + {discount}*max(u, v) - u + y + {extra})/k^0.7; " \
                f"v[k+1] = v + ({discount}*max(u, v) - v + z)/{steps}; "

        self.expect(
            ("decided", targets(0.9) + "claim v -> 9 almost surely", "Tsitsiklis"),
            ("no contraction", targets(1) + "refute u converges almost surely", OPEN),
            ("one state's steps have a finite sum",
             targets(0.9, "k^1.1") + "refute v -> 9 almost surely", OPEN),
            ("one state's steps do not shrink", targets(0.9, "2") + "refute v -> 9 almost surely",
             "Borel"),
            ("the noise has a mean", targets(0.9, extra="y^2/10") + "refute v -> 9 almost surely",
             "Tsitsiklis"),
            ("the noise grows", targets(0.9, extra="k*z") + "refute u -> 10 almost surely",
             "Borel"))

    def test_convergence_from_moments(self):
        self.expect(
            ("a finite sum of moments", WALK + "claim s/k^0.7 -> 0 almost surely", "Chung"),
            ("Robbins-Siegmund", f"x ~ t(3); {MEAN}claim m -> 0 almost surely", "Robbins-Siegmund"),
            ("the mean square falls, but too slowly",
             "b ~ bernoulli(1/k); refute b -> 0 almost surely", "Borel"),
            ("the mean square does not fall", WALK + "refute s/sqrt(k) -> 0 in mean square",
             "Chung"),
            ("the expected changes have an infinite sum",
             update("w - (w + z)/log(k + 2)") + "refute w -> 0 almost surely", OPEN))

    def test_doob(self):
        self.expect(
            ("decided", URN + "claim p converges almost surely", "Doob"),
            ("the limit is random", URN + "refute p -> 0.5 in probability", "Doob"),
            ("it is not bounded", WALK + "refute s converges almost surely", OPEN),
            ("it is bounded on the wrong side",
             update("w + z^2/k", 0) + "refute w converges almost surely", "Chung"),
            ("it is bounded, but no martingale",
             update("tanh(w + z)") + "refute w converges almost surely", OPEN),
            ("the mean square is not bounded", GAMBLE + "claim p -> 0 almost surely", "strong law"),
            ("a martingale keeps its mean", update("w + z*tanh(w)") + "claim E[w] -> 1",
             "martingales"),
            ("if it has one", update("w + z*exp(w^2)") + "refute E[w] -> 1", OPEN))

    def test_explosion(self):
        cubic = "w - (w + w^3 + z)/(k + 9)"
        self.expect(
            ("decided", update(cubic) + "refute w -> 0 in probability", "induction"),
            ("no draw can put it far out", update(cubic, 1, COIN) + "claim w -> 0 almost surely",
             OPEN),
            ("but the start can", update(cubic, 99, COIN) + "refute w -> 0 almost surely",
             "induction"),
            ("the overshoot ends",
             update("w - (w + w^3*(k < 1000) + z)/k") + "claim w -> 0 almost surely", OPEN),
            ("the subject is bounded",
             update(cubic) + "claim atan(w)/k -> 0 almost surely", OPEN))

    def test_finite_chain(self):
        ruin = "z ~ sign(); s[1] = 1; s[k+1] = if(s == 0 or s == 3, s, s + z); "
        self.expect(
            ("decided", "z ~ sign(); s[1] = 1; s[k+1] = mod(s + z, 5); "
             "claim s == 0 infinitely often", "Markov"),
            ("two recurrent classes", ruin + "refute s == 3 infinitely often", "Markov"),
            ("a transient state", ruin + "refute s == 1 infinitely often", ANY),
            ("it is periodic", "s[1] = 0; s[k+1] = 1 - s; refute E[s] -> 1/2", "roots"),
            ("it depends on k", "b ~ bernoulli(1/(k + 1)^2); s[1] = 0; s[k+1] = if(b, 1 - s, s); "
             "refute s == 1 infinitely often", OPEN),
            ("it is not finite", "b ~ bernoulli(0.6); s[1] = 0; s[k+1] = max(0, s + 2*b - 1); "
             "refute s == 0 infinitely often", OPEN))

    def test_finite_steps(self):
        self.expect(
            ("decided", update(f"w - ({BENT} + z)/k^2") + "refute w -> 0 in probability",
             "coupling"),
            ("the steps have an infinite sum",
             update(f"w - ({BENT} + z)/k") + "claim w -> 0 in probability", "Theorem 2.1"),
            ("the slope is not bounded",
             update("w - (2*sign(w) + z)/(k + 9)^2", 0, COIN) + "claim w -> 0 almost surely", OPEN),
            ("the noise is not added", update("w - (sin(w) + z*sin(w))/k^2", 0)
             + "claim w -> 0 almost surely", OPEN),
            ("the noise ends, and is erased",
             update("if(k == 9, 0, w - (sin(w) + z*(k < 5))/k^2)") + "claim w -> 0 almost surely",
             OPEN))

    def test_heavy_tails(self):
        self.expect(
            ("decided", f"x ~ t(2); {MEAN}refute m -> 0 in mean square", "Student"),
            ("the moment exists", f"x ~ t(2.01); {MEAN}claim m -> 0 in mean square", "Chung"),
            ("the degrees are 2, though not in floating point",
             f"x ~ t(sqrt(2)^2); {MEAN}refute m -> 0 in mean square", OPEN),
            ("the draw is clipped",
             f"y ~ t(1); x = max(-1, min(1, y)); {MEAN}claim m -> 0 in mean square", OPEN),
            ("its coefficient is random",
             "x ~ t(1); b ~ bernoulli(k < 5); claim b*x -> 0 in mean square", OPEN),
            ("its coefficient ends", "x ~ t(1); claim (k < 5)*x -> 0 in mean square", OPEN))

    def test_induction(self):
        average = update("w - (w + z)/k", 0)
        self.expect(
            ("an equation", f"x ~ normal(0, 1); {MEAN}s[1] = 0; s[k+1] = s + x; "
             "claim always s == (k - 1)*m", "induction"),
            ("a bound", URN + "claim always p <= 1", "induction"),
            ("a mean", average + "claim E[w^2] <= 2/k for all k", "induction"),
            ("it fails at the start", sequence("w/2", 3) + "refute always w <= 2", OPEN),
            ("it fails at one late step",
             sequence("w/2 + 2*(k == 5000)") + "refute always w <= 2", OPEN),
            ("so does a mean", sequence("w/2 + 2*(k == 5000)") + "refute E[w] <= 2 for all k",
             OPEN),
            ("it fails where a divisor is guarded",
             sequence("2*w", 0) + "refute always if(k == 3, 5, w/(k - 3)) == 0", OPEN),
            ("it fails for a rare draw", update("w/2 + z/100") + "refute always w <= 2", OPEN),
            ("the bound is attained", sequence("min(2, w + 1e-6)") + "refute always w < 2", OPEN),
            ("the factor is negative",
             sequence("w*(1 - k/2500.5)") + "refute E[w] >= 0 for all k", OPEN),
            ("it fails from some step on", average + "refute E[k*w^2] <= 2 - 1.001*(k > 1e7) "
             "for all k", "Chung"))

    def test_lindeberg(self):
        self.expect(
            ("decided", WALK + "claim s/sqrt(k) -> normal(0, 1) in distribution", "Lindeberg"),
            ("the last terms matter", update("w/2 + z", 0, COIN)
             + "refute w -> normal(0, sqrt(4/3)) in distribution", OPEN),
            ("unless they are normal", update("w/2 + z", 0)
             + "claim w -> normal(0, sqrt(4/3)) in distribution", "normal draws"),
            ("the first terms matter", update("w + z/2^k", 0, COIN)
             + "refute w -> normal(0, sqrt(1/3)) in distribution", OPEN),
            ("the law changes with k", "b ~ bernoulli(1/k); "
             "refute sqrt(k)*b -> normal(0, 1) in distribution", OPEN),
            ("the noise is not added", update("w*z", 1, COIN)
             + "refute w -> normal(0, 1) in distribution", OPEN),
            ("there is no variance",
             f"x ~ t(2); {MEAN}refute sqrt(k)*m -> normal(0, 1) in distribution", OPEN))

    def test_lyapunov(self):
        def field(g_of_u="u + tanh(u)/9 + 3*v", g_of_v="v - 3*u", divisors=("k", "k")):
            return f"{PAIR}u[k+1] = u - ({g_of_u} + y)/{divisors[0]}; " \
                f"v[k+1] = v - ({g_of_v} + z)/{divisors[1]}; "

        true, false = "claim u -> 0 almost surely", "refute u -> 0 almost surely"
        unstable_alone = ("3*v - u + tanh(u)/99", "3*v - 3*u")
        self.expect(
            ("decided", field() + true, "Robbins-Siegmund"),
            ("P is not the identity", field(*unstable_alone) + true, "Robbins-Siegmund"),
            ("the steps differ", field(*unstable_alone, divisors=("k^0.6", "k")) + false, OPEN),
            ("a saddle", field(g_of_v="v + 3*u") + false, OPEN),
            ("the steps have a finite sum", field(divisors=("k^1.1", "k^1.1")) + false, OPEN),
            ("the steps do not shrink", field(divisors=(9, 9)) + false, "Borel"),
            ("g grows faster than a line", field(g_of_u="u + u^3 + 3*v") + false, OPEN))

    def test_paley_zygmund(self):
        self.expect(
            ("decided", WALK + "refute s/sqrt(k) -> 0 in probability", "Paley"),
            ("rare paths carry the mean square",
             "b ~ bernoulli(1/k); claim sqrt(k)*b -> 0 in probability", "Borel"),
            ("the mean square vanishes", WALK + "claim s/k^0.51 -> 0 in probability", "Chung"),
            ("a steady spread allows a random limit",
             update("w + z/k", 0) + "claim w converges almost surely", "Doob"))

    def test_products(self):
        def product(law, start=1):
            return f"r ~ {law}; p[1] = {start}; p[k+1] = p*r; "

        self.expect(
            ("it vanishes, though its mean grows",
             product("choice(0.4, 2)") + "claim p -> 0 almost surely", "strong law"),
            ("it grows", product("choice(0.6, 2)") + "claim p -> infinity almost surely",
             "strong law"),
            ("the exponent is 0", product("choice(0.5, 2)") + "refute p -> 0 almost surely", OPEN),
            ("the start is 0", product("choice(0.6, 2)", 0) + "refute p -> infinity almost surely",
             OPEN),
            ("a factor is negative",
             product("choice(-0.6, 2)") + "refute p -> infinity almost surely", OPEN),
            ("Jensen", product("uniform(0, 2)") + "claim p -> 0 almost surely", "strong law"),
            ("Jensen needs a sign", product("normal(0, 9)") + "refute p -> 0 almost surely", OPEN),
            ("the exponent does not exist",
             update("w*exp(x*z - 1)", 1, "x ~ t(1); " + COIN) + "refute w -> 0 almost surely",
             OPEN),
            ("the factors are not alike",
             update("w*(1 + z/(k + 1))", 1, COIN) + "refute w -> 0 almost surely", "Doob"))

    def test_robbins_monro(self):
        false = "refute w -> 0 almost surely"
        self.expect(
            ("decided", update(f"w - ({BENT} + z)/k") + "claim w -> 0 almost surely",
             "Theorem 2.1"),
            ("g falls", update(f"w + ({BENT} + z)/k") + false, OPEN),
            ("g has other roots", update("w - (w + 5*sin(w) + z)/k") + false, OPEN),
            ("g has other roots, far off", update("w - (tanh(w)*tanh(1e6 - w) + z)/k") + false,
             OPEN),
            ("g only touches 0", update("w - (tanh(w)^2 + z)/k") + false, OPEN),
            ("g grows faster than a line", update("w - (w + w^3 + z)/k") + false, OPEN),
            ("the steps have a finite sum", update(f"w - ({BENT} + z)/k^1.01") + false, "coupling"),
            ("the steps shrink too slowly", update(f"w - ({BENT} + z)/log(k + 1)") + false, OPEN),
            ("the square sum is infinite, which normal noise allows",
             update(f"w - ({BENT} + z)/sqrt(k)") + "claim w -> 0 almost surely", "Chung"),
            ("but heavy tails do not",
             update(f"w - ({BENT} + z)/k^0.3", noise="z ~ t(3); ") + false, "Borel"),
            ("the noise has a bias", update(f"w - ({BENT} + z + 1e-9)/k") + false, "Theorem 2.1"),
            ("a fading bias outweighs a flat g",
             update("w - (w*exp(-w^2) + z + 1/log(k + 1))/k") + false, OPEN),
            ("the noise has no mean", update(f"w - ({BENT} + z)/k", noise="z ~ t(1); ") + false,
             "Borel"),
            ("the noise grows with k", update(f"w - ({BENT} + sqrt(k)*z)/k") + false, OPEN),
            ("the noise grows faster than a line", update(f"w - ({BENT} + (1 + w^4)*z)/k") + false,
             OPEN),
            ("the projection leaves out the root",
             update(f"max(1, w - ({BENT} + z)/k)") + "claim w -> 1 almost surely",
             "Robbins-Siegmund"),
            ("the update may be undefined", update("w - (log(1 + w) + z)/k") + false, OPEN))

    def test_roots(self):
        self.expect(
            ("an enclosure", update("w - (w + sin(w)/2 - 1 + z)/k")
             + "claim w -> 0.684036656677829 almost surely", "Theorem 2.1"),
            ("a near miss", update("w - (w + sin(w)/2 - 1 + z)/k")
             + "refute w -> 0.684036656677831 almost surely", "Theorem 2.1"),
            ("a tiny root", update("w - (tanh(w) - 1e-30 + z)/k") + "refute w -> 0 almost surely",
             "Robbins-Siegmund"),
            ("a distant root", update("w - (tanh(w - 1e9) + z)/k")
             + "claim w -> 1e9 almost surely", "Robbins-Siegmund"),
            ("there is no root",
             update("w - (tanh(w) + 1.001 + z)/k") + "refute w converges almost surely", OPEN),
            ("a whole interval of roots", update("w - (max(w - 1, 0) + min(w + 1, 0) + z)/k")
             + "refute w -> 0 almost surely", OPEN))

    def test_sacks(self):
        law = "sqrt(k)*w -> normal(0, sqrt(1/2)) in distribution"
        self.expect(
            ("decided", update(f"w - ({BENT} + z)/k") + f"claim {law}", "Sacks"),
            ("its moments", update(f"w - ({BENT} + z)/k") + "claim E[k*w^2] -> 1/2", "Sacks"),
            ("the gain is critical", update(f"w - ({BENT} + z)/(3*k)") + "refute E[w^2] = O(1/k)",
             "Sacks"),
            ("the start outlasts the noise", update(f"w - ({BENT} + z)/(4*k)", 9, COIN)
             + "refute k^0.375*w -> normal(0, 5 +- 4.99) in distribution", OPEN),
            ("a kink at the root", update("w - (1.5*w + abs(w)/2 + z)/k") + f"refute {law}", OPEN),
            ("a bias as large as the noise",
             update(f"w - ({BENT} + z + k^-0.5)/k") + f"refute {law}", "Sacks"),
            ("the root is an end", update(f"max(0, w - ({BENT} + z)/k)") + f"refute {law}", OPEN),
            ("the variance jumps at the root",
             update(f"w - ({BENT} + z*(1 + (w > 0)))/k") + f"refute {law}", OPEN),
            ("the noise's law changes with k", "b ~ bernoulli(1/k); "
             + update(f"w - ({BENT} + sqrt(k)*b*z)/k") + f"refute {law}", OPEN),
            ("a law gives no moments",
             "z ~ normal(0, 1); w[1] ~ t(2); w[k+1] = w - (2*tanh(w) + z)/k; "
             "refute E[k*w^2] -> 1/3", OPEN))

    def test_summation(self):
        self.expect(
            ("it telescopes", "claim Sum[1/(k*(k + 1))] = 1", "Euler"),
            ("an enclosure", "claim Sum[1/k^2] = pi^2/6", "Euler"),
            ("a near miss", "refute Sum[1/k^2] = pi^2/6 + 1e-15", "Euler"),
            ("it diverges slowly", "refute Sum[1/((k + 2)*log(k + 2))] < infinity", "Chung"),
            ("the terms end", "claim Sum[max(0, 5 - k)] = 10", "Euler"),
            ("a late term", "refute Sum[1/k^2 + (k == 1e6)] = pi^2/6", OPEN),
            ("a term is undefined", "refute Sum[1/(k - 1000)^2] < infinity", OPEN))

    def test_the_ends_and_single_points_of_a_range(self):
        self.expect(
            ("inside", "for c in 0 .. 0.99; " + sequence("c*w") + "claim w -> 0", "Chung"),
            ("an end", "for c in 0 .. 1; " + sequence("c*w") + "refute w -> 0", ANY),
            ("ends that round alike",
             "for c in 1 .. 1 + 1e-20; " + sequence("c*w") + "refute w -> 1", ANY),
            ("one irrational point",
             "for c in 1 .. 1.5; " + sequence("(1 - (c^2 - 2)^2)*w") + "refute w -> 0", ANY),
            ("a step of 1", "for c in 0.5 .. 1.4; " + sequence("w - c*w/k")
             + "refute E[w] = Theta(k^-c)", ANY))
