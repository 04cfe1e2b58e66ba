/* The three assignments on stochastic approximation, with the runner's generator. */
#include <math.h>

#include "support/course.h"

double careful_step(double w, double alpha, double x)
{
    return w - alpha * w + alpha * x;
}

List running_means(List x)
{
    List means = new_list(x.length);
    for (int k = 1; k <= x.length; k++)
        means.at[k - 1] = careful_step(k > 1 ? means.at[k - 2] : 0, 1.0 / k, x.at[k - 1]);
    return means;
}

List mean_path(List x, List alpha, double start)
{
    List w = new_list(x.length + 1);
    w.at[0] = start;
    for (int k = 0; k < x.length; k++)
        w.at[k + 1] = careful_step(w.at[k], alpha.at[k], x.at[k]);
    return w;
}

List final_estimates(double mu, double sigma, double alpha, double start, int steps, int paths)
{
    List w = new_list(paths);
    for (int k = 0; k < steps; k++)
        for (int p = 0; p < paths; p++)
            w.at[p] = careful_step(k ? w.at[p] : start, alpha, mu + sigma * random_normal());
    return w;
}

List step_sizes(double scale, double offset, double power, int count)
{
    List alpha = new_list(count);
    for (int i = 0; i < count; i++)
        alpha.at[i] = scale * pow(i + 1 + offset, -power);
    return alpha;
}

int steps_qualify(double power)
{
    return power <= 1 && 2 * power > 1;
}

List robbins_monro(Curve g, double start, List alpha, List eta)
{
    List w = new_list(alpha.length + 1);
    w.at[0] = start;
    for (int k = 0; k < alpha.length; k++)
        w.at[k + 1] = w.at[k] - alpha.at[k] * (g(w.at[k]) + eta.at[k]);
    return w;
}

List final_iterates(Curve g, double start, double scale, double sigma, int steps, int paths)
{
    List ends = new_list(paths);
    for (int p = 0; p < paths; p++) {
        ends.at[p] = start;
        for (int k = 1; k <= steps; k++)
            ends.at[p] -= scale / k * (g(ends.at[p]) - sigma * random_normal());
    }
    return ends;
}

List gradient(List w, List x, double y)
{
    List slope = new_list(w.length);
    for (int j = 0; j < w.length; j++)
        y -= w.at[j] * x.at[j];
    for (int j = 0; j < w.length; j++)
        slope.at[j] = -y * x.at[j];
    return slope;
}

List batch_descent(Table x, List y, List start, List alpha, int batch)
{
    for (int k = 0; k < alpha.length; k++) {
        List next = new_list(start.length);
        for (int i = k * batch; i < (k + 1) * batch; i++) {
            List slope = gradient(start, table_row(x, i), y.at[i]);
            for (int j = 0; j < start.length; j++)
                next.at[j] += (start.at[j] - alpha.at[k] * slope.at[j]) / batch;
        }
        start = next;
    }
    return start;
}

List sgd(Table x, List y, List start, List alpha)
{
    return batch_descent(x, y, start, alpha, 1);
}

List sampled_sgd(List data, double start, List alpha, int paths)
{
    List w = new_list(paths);
    for (int k = 0; k < alpha.length; k++)
        for (int p = 0; p < paths; p++)
            w.at[p] = careful_step(k ? w.at[p] : start, alpha.at[k],
                                   data.at[(int)(random_uniform() * data.length)]);
    return w;
}
