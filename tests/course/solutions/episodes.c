/* The three Monte Carlo assignments, with the runner's generator. Ties go to the last action. */
#include <math.h>

#include "support/course.h"

double discounted_return(List rewards, double gamma)
{
    double value = 0;
    for (int t = rewards.length - 1; t >= 0; t--)
        value = rewards.at[t] + gamma * value;
    return value;
}

double average_return(Table rewards, double gamma)
{
    double mean = 0;
    for (int i = 0; i < rewards.rows; i++)
        mean += (discounted_return(table_row(rewards, i), gamma) - mean) / (i + 1);
    return mean;
}

double truncation_bound(double gamma, int horizon, double largest)
{
    return largest * gamma / (1 - gamma) * pow(gamma, horizon);
}

static int draw(List pi)
{
    int action = pi.length - 1;
    for (double u = random_uniform(); action > 0 && u >= pi.at[action]; action--)
        u -= pi.at[action];
    return action;
}

Table estimate_q(Model step, Table policy, double gamma, int horizon, int episodes)
{
    Table q = new_table(policy.rows, policy.columns);
    for (int i = 0; i < episodes * q.rows * q.columns; i++) {
        int s = i % q.rows, a = i / q.rows % q.columns;
        Move move = {0, s};
        for (int t = 0; t <= horizon; t++) {
            move = step(move.next_state, t ? draw(table_row(policy, move.next_state)) : a);
            q.at[s][a] += pow(gamma, t) * move.reward / episodes;
        }
    }
    return q;
}

static int best_action(List q)
{
    int best = 0;
    for (int a = 1; a < q.length; a++)
        best = q.at[a] >= q.at[best] ? a : best;
    return best;
}

Table greedy_policy(Table q)
{
    Table policy = new_table(q.rows, q.columns);
    for (int s = 0; s < q.rows; s++)
        policy.at[s][best_action(table_row(q, s))] = 1;
    return policy;
}

Table improve(Model step, Table policy, double gamma, int horizon, int episodes)
{
    return greedy_policy(estimate_q(step, policy, gamma, horizon, episodes));
}

Table mc_basic(Model step, Table policy, double gamma, int horizon, int episodes, int iterations)
{
    while (iterations-- > 0)
        policy = improve(step, policy, gamma, horizon, episodes);
    return policy;
}

List epsilon_greedy(List q, double epsilon)
{
    List pi = new_list(q.length);
    for (int a = 0; a < q.length; a++)
        pi.at[a] =
            a == best_action(q) ? 1 - epsilon / q.length * (q.length - 1) : epsilon / q.length;
    return pi;
}

double soft_value(List q, double epsilon)
{
    double value = (1 - epsilon) * q.at[best_action(q)];
    for (int a = 0; a < q.length; a++)
        value += epsilon * q.at[a] / q.length;
    return value;
}

static int act(List q, double epsilon)
{
    return random_uniform() < epsilon ? (int)(random_uniform() * q.length) : best_action(q);
}

List draw_actions(List q, double epsilon, int count)
{
    List actions = new_list(count);
    for (int i = 0; i < count; i++)
        actions.at[i] = act(q, epsilon);
    return actions;
}

typedef enum { START, FIRST, EVERY } rule;

static void learn(Table q, Table seen, Episode episode, double gamma, rule counted)
{
    double value = 0;
    for (int t = episode.length - 1; t >= 0; t--) {
        Visit now = episode.at[t];
        int first = 0;
        value = now.reward + gamma * value;
        while (episode.at[first].state != now.state || episode.at[first].action != now.action)
            first++;
        if (counted == EVERY || t == (counted == FIRST ? first : 0))
            q.at[now.state][now.action] +=
                (value - q.at[now.state][now.action]) / ++seen.at[now.state][now.action];
    }
}

static Table learn_all(Episodes episodes, int states, int actions, double gamma, rule counted)
{
    Table q = new_table(states, actions), seen = new_table(states, actions);
    for (int i = 0; i < episodes.length; i++)
        learn(q, seen, episodes.at[i], gamma, counted);
    return q;
}

Table start_values(Episodes episodes, int states, int actions, double gamma)
{
    return learn_all(episodes, states, actions, gamma, START);
}

Table first_visit_q(Episodes episodes, int states, int actions, double gamma)
{
    return learn_all(episodes, states, actions, gamma, FIRST);
}

Table every_visit_q(Episodes episodes, int states, int actions, double gamma)
{
    return learn_all(episodes, states, actions, gamma, EVERY);
}

Table control(Model step, int states, int actions, double gamma, double epsilon, int episodes)
{
    Table q = new_table(states, actions), seen = new_table(states, actions);
    for (int i = 0; i < episodes; i++) {
        Visit visits[100];
        Episode episode = {0, visits};
        for (int state = 0; state != -1;) {
            int action = act(table_row(q, state), epsilon);
            Move move = step(state, action);
            visits[episode.length++] = (Visit){state, action, move.reward};
            state = move.next_state;
        }
        learn(q, seen, episode, gamma, FIRST);
    }
    return q;
}
