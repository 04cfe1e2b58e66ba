"""By assignment: a function, an edit to solutions/plain.py, and a phrase of its diagnosis."""

GREEDY = "pi[q.index(max(q))] += 1 - epsilon"
SHARED_OUT = "pi = [epsilon / (len(q) - 1)] * len(q); " + GREEDY.replace("+", "")
DRAW = "epsilon_greedy(q, epsilon), k"
MEAN_STEP = "path[-1] - size * (path[-1] - sample)"
FIRST = "pairs[t] not in pairs[:t]"
POLICY_ITERATION = "for _ in range(iterations)"
ACT = "epsilon_greedy(learned.q[state], epsilon)"
READING = "size * (g(w[-1]) + noise)"
SAMPLES = "random.choices(data, k=len(alpha))"

MISTAKES = {
    "incremental-mean": [
        ("running_means", "enumerate(x, 1)", "enumerate(x, 2)", "1/(k+1)"),
        ("running_means", "(sample - w) / k", "(sample - w) * (1 // k)", "whole-number"),
        ("running_means", "return means", "return [0] + means[:-1]", "stored before"),
        ("mean_path", MEAN_STEP, "path[-1] + size * (path[-1] - sample)", "moves away"),
        ("mean_path", MEAN_STEP, "size * path[-1] + (1 - size) * sample", "swapped"),
        ("mean_path", MEAN_STEP, MEAN_STEP.replace("size", "alpha[0]"), "first step size"),
        ("mean_path", "path = [start]", "path = [0]", "begins at 0"),
        ("mean_path", "return path", "return path[1:]", "leaves out the start"),
        ("careful_step", "(1 - alpha) * w + alpha * x", "w - alpha * (w - x)", "rounding"),
        ("final_estimates", "gauss(mu, sigma)", "gauss(mu, sigma ** 2)", "sigma^2"),
        ("final_estimates", " for _ in range(steps)]", "] * steps", "draws once"),
        ("final_estimates", "in range(steps)]", "in range(1, steps)]", "too few"),
    ],
    "estimate-q": [
        ("discounted_return", "enumerate(rewards)", "enumerate(rewards, 1)", "off by one"),
        ("discounted_return", "gamma ** t * reward", "reward", "no discount"),
        ("discounted_return", "enumerate(rewards)", "enumerate(rewards[:-1])", "last reward"),
        ("discounted_return", "enumerate(rewards)", "enumerate(rewards[::-1])", "backwards"),
        ("average_return", " / len(rewards)", "", "not divided"),
        ("average_return", " / len(rewards)", " / len(rewards[0])", "length of an episode"),
        ("average_return", "for row in rewards", "for row in [sum(rewards, [])]", "not set back"),
        ("truncation_bound", "** (horizon + 1)", "** horizon", "a step early"),
        ("truncation_bound", " / (1 - gamma)", "", "later ones"),
        ("estimate_q", "range(horizon + 1)", "range(horizon)", "a step short"),
        ("estimate_q", "return average_return(", "return gamma * average_return(", "off by one"),
        ("estimate_q", "rewards_from(s, a,", "rewards_from(s, choose(policy[s]),", "v(s)"),
        ("estimate_q", "choose(policy[state])", "policy[state].index(max(policy[state]))",
         "likeliest"),
        ("estimate_q", "average_return(runs,", "average_return(runs[-1:],", "single episode"),
    ],
    "mc-basic": [
        ("start_values", "lambda pairs, t: t == 0", "is_first", "met later"),
        ("start_values", "error / self.seen[s][a]", "error", "overwrites"),
        ("start_values", "rewards[t:]", "rewards[:1]", "first reward"),
        ("greedy_policy", "max(q)", "min(q)", "smallest"),
        ("greedy_policy", "q.index(max(q))", "q.index(max(q)) * (max(q) > 0)", "negative"),
        ("greedy_policy", "epsilon_greedy(row, 0)", "[v == max(row) for v in row]", "Every tied"),
        ("improve", "range(horizon + 1)", "range(1)", "first reward alone"),
        ("improve", "[estimate(s, a) for", "[row[a] and estimate(s, a) for", "Every pair must"),
        ("mc_basic", POLICY_ITERATION, "for policy in [policy] * iterations", "first policy"),
        ("mc_basic", POLICY_ITERATION, "for _ in range(1, iterations)", "too few"),
    ],
    "epsilon-greedy": [
        ("epsilon_greedy", GREEDY, SHARED_OUT, "other actions only"),
        ("draw_actions", DRAW, "epsilon_greedy(q, 1 - epsilon), k", "swapped"),
        ("draw_actions", GREEDY, SHARED_OUT, "other actions only"),
        ("soft_value", "return sum(p * value", "return max(value", "as if epsilon were 0"),
        ("first_visit_q", FIRST, "True", "Every visit"),
        ("first_visit_q", FIRST, "pairs[t] not in pairs[t + 1:]", "last visit"),
        ("first_visit_q", FIRST, "pairs[t][0] not in dict(pairs[:t])", "keyed on the state"),
        ("every_visit_q", "lambda pairs, t: True", "is_first", "first visit"),
        # Epsilon = 1 is kept, since a greedy learner would use up its time in that case's loop.
        ("control", ACT, ACT.replace(" epsilon)", " int(epsilon))"), "never explores"),
        ("control", ACT, "[1] * actions", "uniform policy"),
        ("control", "action, reward))",
         "action, reward + (0 if state else gamma * max(learned.q[following]))));"
         "learned.gamma = 0", "greedy policy's values"),
        ("control", "learned = Averages(states, actions, gamma",
         "learned = Averages(states, actions, 1", "not discounted"),
    ],
    "robbins-monro": [
        ("step_sizes", "range(1, count + 1)", "range(count)", "starts at 0"),
        ("step_sizes", "(k + offset)", "(k + 1 + offset)", "starts at 2"),
        ("step_sizes", "scale / (k + offset)", "(scale / (k + offset))", "scale too"),
        ("steps_qualify", "0.5 < power", "0.5 <= power", "at the squares"),
        ("steps_qualify", "power <= 1", "power < 1", "at the sum"),
        ("steps_qualify", "power <= 1", "power", "infinite sum"),
        ("steps_qualify", "0.5 < power", "power", "finite sum"),
        ("robbins_monro", READING, "-" + READING, "moves away"),
        ("robbins_monro", READING, "size * g(w[-1]) + noise", "brackets"),
        ("robbins_monro", " + noise", "", "noise is left out"),
        ("robbins_monro", "g(w[-1])", "g(start)", "at the start"),
        ("final_iterates", "gauss(0, sigma)", "gauss(0, sigma * sigma)", "sigma^2"),
        ("final_iterates", " for _ in alpha]", "] * steps", "draws once"),
        ("final_iterates", "range(1, steps + 1)", "range(1, steps)", "too few"),
    ],
    "sgd": [
        ("gradient", "[error * feature", "[-error * feature", "sign"),
        ("gradient", "[error * feature", "[2 * error * feature", "twice"),
        ("gradient", "[error * feature", "[error", "chain rule"),
        ("sgd", "weight - rate", "weight + rate", "climbs"),
        ("sgd", "weight - rate", "weight - alpha[0]", "first step size"),
        ("sgd", "return batch_descent(x, y, start, alpha, 1)",
         "for k in range(len(y)):\n        for j in range(len(start)):\n"
         "            start[j] -= alpha[k] * gradient(start, x[k], y[k])[j]\n    return start",
         "weights change before"),
        ("batch_descent", "sum(column) / batch", "sum(column)", "not averaged"),
        ("batch_descent", "range(k * batch, k * batch + batch)", "range(k, k + batch)", "overlap"),
        ("sampled_sgd", SAMPLES, SAMPLES.replace("choices", "sample"), "with replacement"),
        ("sampled_sgd", SAMPLES, "[random.choice(data)] * len(alpha)", "draws one value"),
        ("sampled_sgd", SAMPLES, SAMPLES.replace("data", "data[:-1]"), "never drawn"),
    ],
}
