"""Every assignment with NumPy: its own generator, whole columns at a time, and ties shared."""
import numpy as np

rng = np.random.default_rng()


def running_means(x):
    return np.cumsum(x) / np.arange(1, len(x) + 1)


def mean_path(x, alpha, start):
    kept = np.cumprod(np.r_[1, 1 - np.array(alpha)])
    return kept * np.cumsum(np.r_[start, np.multiply(alpha, x)] / kept)


def careful_step(w, alpha, x):
    return np.dot([1 - alpha, alpha], [w, x])


def final_estimates(mu, sigma, alpha, start, steps, paths):
    weights = alpha * (1 - alpha) ** np.arange(steps)
    return (1 - alpha) ** steps * start + weights @ rng.normal(mu, sigma, (steps, paths))


def discounted_return(rewards, gamma):
    return np.polyval(rewards[::-1], gamma)


def average_return(rewards, gamma):
    return discounted_return(np.mean(rewards, axis=0), gamma)


def truncation_bound(gamma, horizon, largest):
    return largest / (1 - gamma) - discounted_return(np.full(horizon + 1, largest), gamma)


def estimate_q(step, policy, gamma, horizon, episodes):
    edges = np.cumsum(policy, axis=1)
    state, action = np.tile(np.indices(edges.shape).reshape(2, -1), episodes)
    total = 0
    for t in range(horizon + 1):
        reward, state = map(np.array, zip(*map(step, state.tolist(), action.tolist())))
        total = total + gamma ** t * reward
        action = (rng.random((len(state), 1)) >= edges[state, :-1]).sum(axis=1)
    return total.reshape(episodes, *edges.shape).mean(axis=0)


def averages(episodes, shape, gamma, times):
    total, count = np.zeros(shape), np.zeros(shape)
    for episode in episodes:
        state, action, reward = map(np.array, zip(*episode))
        for t in times(state * shape[1] + action):
            total[state[t], action[t]] += discounted_return(reward[t:], gamma)
            count[state[t], action[t]] += 1
    return total / np.maximum(count, 1)


def start_values(episodes, states, actions, gamma):
    return averages(episodes, (states, actions), gamma, lambda pairs: [0])


def first_visit_q(episodes, states, actions, gamma):
    return averages(episodes, (states, actions), gamma, lambda pairs: np.unique(pairs, True)[1])


def every_visit_q(episodes, states, actions, gamma):
    return averages(episodes, (states, actions), gamma, lambda pairs: range(len(pairs)))


def greedy_policy(q):
    best = np.isclose(q, np.max(q, axis=-1, keepdims=True), rtol=1e-12, atol=0)
    return best / best.sum(axis=-1, keepdims=True)


def improve(step, policy, gamma, horizon, episodes):
    return greedy_policy(estimate_q(step, policy, gamma, horizon, episodes))


def mc_basic(step, policy, gamma, horizon, episodes, iterations):
    better = improve(step, policy, gamma, horizon, episodes)
    if iterations == 1 or np.array_equal(better, policy):
        return better
    return mc_basic(step, better, gamma, horizon, episodes, iterations - 1)


def epsilon_greedy(q, epsilon):
    return (1 - epsilon) * greedy_policy(q) + epsilon / len(q)


def soft_value(q, epsilon):
    return (1 - epsilon) * np.max(q) + epsilon * np.mean(q)


def draw_actions(q, epsilon, count):
    return rng.choice(len(q), count, p=epsilon_greedy(q, epsilon))


def control(step, states, actions, gamma, epsilon, episodes):
    total, count = np.zeros((states, actions)), np.full((states, actions), 1e-300)
    for _ in range(episodes):
        state, steps, value, returns = 0, [], 0, {}
        while state >= 0:
            explore = rng.random() < epsilon
            action = int(rng.random() * actions) if explore else (total / count)[state].argmax()
            reward, following = step(state, action)
            steps.append(((state, action), reward))
            state = following
        for pair, reward in reversed(steps):
            returns[pair] = value = reward + gamma * value
        for pair, value in returns.items():
            total[pair] += value
            count[pair] += 1
    return total / count


def step_sizes(scale, offset, power, count):
    return scale * np.exp(-power * np.log(np.arange(count) + 1 + offset))


def steps_qualify(power):
    return np.logical_and(2 * power > 1, not power > 1)


def robbins_monro(g, start, alpha, eta):
    yield start
    for k in range(len(alpha)):
        start = start - alpha[k] * g(start) - alpha[k] * eta[k]
        yield start


def final_iterates(g, start, scale, sigma, steps, paths):
    noise = sigma * rng.standard_normal((steps, paths))
    return list(robbins_monro(g, start, scale / np.arange(1, steps + 1), noise))[-1]


def gradient(w, x, y):
    return (np.dot(w, x) - y) * np.array(x)


def sgd(x, y, start, alpha):
    for row, target, size in zip(x, y, alpha):
        start = start - size * gradient(start, row, target)
    return start


def batch_descent(x, y, start, alpha, batch):
    for rows, targets, size in zip(np.split(np.array(x), len(alpha)), np.reshape(y, (-1, batch)),
                                   alpha):
        start = start - size / batch * rows.T @ (rows @ start - targets)
    return start


def sampled_sgd(data, start, alpha, paths):
    for size in alpha:
        start = start - size * (start - rng.choice(data, paths))
    return start
