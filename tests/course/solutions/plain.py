"""Every assignment in plain Python. Ties go to the first action."""
import random


def running_means(x):
    w, means = 0.0, []
    for k, sample in enumerate(x, 1):
        w += (sample - w) / k
        means.append(w)
    return means


def mean_path(x, alpha, start):
    path = [start]
    for sample, size in zip(x, alpha):
        path.append(path[-1] - size * (path[-1] - sample))
    return path


def careful_step(w, alpha, x):
    return (1 - alpha) * w + alpha * x


def final_estimates(mu, sigma, alpha, start, steps, paths):
    return [mean_path([random.gauss(mu, sigma) for _ in range(steps)], [alpha] * steps, start)[-1]
            for _ in range(paths)]


def discounted_return(rewards, gamma):
    return sum(gamma ** t * reward for t, reward in enumerate(rewards))


def average_return(rewards, gamma):
    return sum(discounted_return(row, gamma) for row in rewards) / len(rewards)


def truncation_bound(gamma, horizon, largest):
    return gamma ** (horizon + 1) * largest / (1 - gamma)


def choose(probabilities):
    left = random.random() * sum(probabilities)
    for action, probability in enumerate(probabilities):
        left -= probability
        if left < 0:
            break
    return action


def rewards_from(state, action, step, policy, horizon):
    rewards = []
    for _ in range(horizon + 1):
        reward, state = step(state, action)
        rewards.append(reward)
        action = choose(policy[state])
    return rewards


def estimate_q(step, policy, gamma, horizon, episodes):
    def estimate(s, a):
        runs = [rewards_from(s, a, step, policy, horizon) for _ in range(episodes)]
        return average_return(runs, gamma)
    return [[estimate(s, a) for a in range(len(row))] for s, row in enumerate(policy)]


class Averages:
    def __init__(self, states, actions, gamma):
        self.q = [[0.0] * actions for _ in range(states)]
        self.seen = [[0] * actions for _ in range(states)]
        self.gamma = gamma

    def add(self, episodes, counts):
        for episode in episodes:
            pairs, rewards = [visit[:2] for visit in episode], [visit[2] for visit in episode]
            for t, (s, a) in enumerate(pairs):
                if counts(pairs, t):
                    self.seen[s][a] += 1
                    error = discounted_return(rewards[t:], self.gamma) - self.q[s][a]
                    self.q[s][a] += error / self.seen[s][a]
        return self.q


def start_values(episodes, states, actions, gamma):
    return Averages(states, actions, gamma).add(episodes, lambda pairs, t: t == 0)


def greedy_policy(q):
    return [epsilon_greedy(row, 0) for row in q]


def improve(step, policy, gamma, horizon, episodes):
    return greedy_policy(estimate_q(step, policy, gamma, horizon, episodes))


def mc_basic(step, policy, gamma, horizon, episodes, iterations):
    for _ in range(iterations):
        policy = improve(step, policy, gamma, horizon, episodes)
    return policy


def epsilon_greedy(q, epsilon):
    pi = [epsilon / len(q)] * len(q)
    pi[q.index(max(q))] += 1 - epsilon
    return pi


def soft_value(q, epsilon):
    return sum(p * value for p, value in zip(epsilon_greedy(q, epsilon), q))


def draw_actions(q, epsilon, count):
    return random.choices(range(len(q)), epsilon_greedy(q, epsilon), k=count)


def is_first(pairs, t):
    return pairs[t] not in pairs[:t]


def first_visit_q(episodes, states, actions, gamma):
    return Averages(states, actions, gamma).add(episodes, is_first)


def every_visit_q(episodes, states, actions, gamma):
    return Averages(states, actions, gamma).add(episodes, lambda pairs, t: True)


def control(step, states, actions, gamma, epsilon, episodes):
    learned = Averages(states, actions, gamma)
    for _ in range(episodes):
        state, episode = 0, []
        while state != -1:
            action = choose(epsilon_greedy(learned.q[state], epsilon))
            reward, following = step(state, action)
            episode.append((state, action, reward))
            state = following
        learned.add([episode], is_first)
    return learned.q


def step_sizes(scale, offset, power, count):
    return [scale / (k + offset) ** power for k in range(1, count + 1)]


def steps_qualify(power):
    return 0.5 < power <= 1


def robbins_monro(g, start, alpha, eta):
    w = [start]
    for size, noise in zip(alpha, eta):
        w.append(w[-1] - size * (g(w[-1]) + noise))
    return w


def final_iterates(g, start, scale, sigma, steps, paths):
    alpha = [scale / k for k in range(1, steps + 1)]
    return [robbins_monro(g, start, alpha, [random.gauss(0, sigma) for _ in alpha])[-1]
            for _ in range(paths)]


def gradient(w, x, y):
    error = sum(weight * feature for weight, feature in zip(w, x)) - y
    return [error * feature for feature in x]


def sgd(x, y, start, alpha):
    return batch_descent(x, y, start, alpha, 1)


def batch_descent(x, y, start, alpha, batch):
    w = start
    for k, rate in enumerate(alpha):
        slopes = [gradient(w, x[i], y[i]) for i in range(k * batch, k * batch + batch)]
        w = [weight - rate * sum(column) / batch for weight, column in zip(w, zip(*slopes))]
    return w


def sampled_sgd(data, start, alpha, paths):
    return [mean_path(random.choices(data, k=len(alpha)), alpha, start)[-1] for _ in range(paths)]
