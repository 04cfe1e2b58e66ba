"""Bugs that no small change makes: they begin late in a run, or sit in one lane or a last partial
block. Each must fail `mcsa verify`."""
from collections import namedtuple
from pathlib import Path

from tests.mutants.operators import Mutant

Bug = namedtuple("Bug", "name file sound broken")

LONG_RUNS = "proofs_checks/support/sa/long_runs.c"
RM, MEAN, DVORETZKY, DESCENT = (f"sa/{name}.c" for name in
                                ("robbins_monro", "mean", "dvoretzky", "descent"))
STEPS, PROCESS, MEASURE = "sa/step_size.c", "sa/process.c", "sa/measure.c"
ROLLOUTS, ESTIMATOR = "mdp/rollouts.c", "mc/action_values.c"
CONTROL, RETURNS = "mc/control.c", "mc/returns.c"

BUGS = [
    Bug("Robbins-Monro halves its step after 5e5", RM, "paths->w, paths->alpha, g, eta",
        "paths->w, paths->alpha / (paths->k > 500000 ? 2 : 1), g, eta"),
    Bug("Robbins-Monro's last lane hears no noise", RM, "g[i], eta[i]",
        "g[i], i == MCSA_BLOCK - 1 ? 0 : eta[i]"),
    Bug("a lone root finder freezes after 1e5", RM, "update(1, &w, path->alpha,",
        "update(1, &w, path->k > 100000 ? 0 : path->alpha,"),
    Bug("Robbins-Monro drops its second coordinate", RM, "update(entries, paths->w,",
        "update(paths->k > 20000 ? paths->count : entries, paths->w,"),
    Bug("the mean skips a partial block's remainder", MEAN, "step_across(paths->count,",
        "step_across(paths->count / 32 * 32,"),
    Bug("the mean is kept as a float after 1e5", MEAN,
        "w[p] = mcsa_mean_step(w[p], alpha, x[p]);",
        "w[p] = alpha < 1e-5 ? (float)(1 - alpha) * w[p] + alpha * x[p]"
        " : mcsa_mean_step(w[p], alpha, x[p]);"),
    Bug("a column's mean counts in 16 bits", MEAN, "first_k + done, chunk",
        "first_k + (uint16_t)done, chunk"),
    Bug("every path takes path 0's random step", DVORETZKY, "alpha[p], beta[p]",
        "alpha[0], beta[0]"),
    Bug("Dvoretzky stops shrinking after 1e5", DVORETZKY, "delta[p], alpha[p],",
        "delta[p], paths->k > 100000 ? 0 : alpha[p],"),
    Bug("Dvoretzky's lane 17 takes lane 16's kick", DVORETZKY, "eta[p]);",
        "eta[p - (p == 17)]);"),
    Bug("a batch repeats a sample after 2e4", DESCENT, "next.sample += paths->count;",
        "next.sample += paths->k > 20000 && b == 1 ? 0 : paths->count;"),
    Bug("a partial block's last batch is summed", DESCENT,
        "i < entries; i++)\n        average[i] /=",
        "i < entries - (paths->count % MCSA_BLOCK > 1); i++)\n        average[i] /="),
    Bug("descent's step has a floor of 4e-6", DESCENT, "alpha = paths->alpha;",
        "alpha = paths->alpha < 4e-6 ? 4e-6 : paths->alpha;"),
    Bug("steps count k in 19 bits", STEPS, "(double)(first_k + done)",
        "(double)((first_k + done - 1) % (1 << 19) + 1)"),
    Bug("a chunk's last step is not raised", STEPS, "mcsa_pow_all((size_t)count,",
        "mcsa_pow_all((size_t)count - (count == MCSA_BLOCK && x[0] > 2e4),"),
    Bug("a narrow block reuses its draws", PROCESS, "draws->next += steps * draws->stride;",
        "draws->next += draws->stride > 1 ? 0 : steps;"),
    Bug("the last lane starts at the origin", PROCESS,
        "p < paths; p++)\n            run->paths.w",
        "p < paths && p < MCSA_BLOCK - 1; p++)\n            run->paths.w"),
    Bug("paths repeat after 256 blocks", MEASURE, "block->first / size,",
        "(uint8_t)(block->first / size),"),
    Bug("a tube misses a partial block", MEASURE,
        "p < block->count; p++)\n        *(uint64_t *)",
        "p < block->count / MCSA_BLOCK * MCSA_BLOCK; p++)\n        *(uint64_t *)"),
    Bug("a later wave runs the first one's blocks", "base/parallel.c",
        "block.progress = self->progress;", "block.progress = self->progress; block.index = slot;"),
    Bug("an odd last path repeats its bits", "random/stream.c",
        "counter + row);\n    stream->a[g] = a;\n    stream->b[g] = b;\n    stream->c[g] = c;",
        "counter + row);\n    if (paths > 1)\n        return;\n"
        "    stream->a[g] = a;\n    stream->b[g] = b;\n    stream->c[g] = c;"),
    Bug("normal tails lose their sign after 1e5", "random/normal.c",
        "copysign(size, (int32_t)bits[i])",
        "copysign(size, stream->counter > 100000 ? 1 : (int32_t)bits[i])"),
    Bug("normals after the last group share a width", "random/normal.c",
        "table.unit[slot[i]], mean", "table.unit[slot[i] / 2], mean"),
    Bug("an index is never the last after 2e4", "random/law.c",
        "n = (uint32_t)law.shape,",
        "n = (uint32_t)law.shape - (stream->counter > 20000 && law.shape > 1),"),
    Bug("reward noise stops after step 127", ROLLOUTS, "if (rollouts->noise)\n",
        "if (rollouts->noise && rollouts->steps < 128)\n"),
    Bug("the last episode of a block is not waited for", ROLLOUTS,
        "p < rollouts->count; p++)\n        if (rollouts->place[p]",
        "p + 1 < rollouts->count; p++)\n        if (rollouts->place[p]"),
    Bug("a large model's episodes take side 0", ROLLOUTS,
        "size_t side = side_taken(",
        "size_t side = rollouts->follower->column_count > CACHED_COLUMNS"
        " && p + 24 >= rollouts->count ? 0 : side_taken("),
    Bug("the online learner gets no reward noise", "mdp/simulator.c",
        "move.reward += mcsa_next(", "mcsa_next("),
    Bug("the discount stops falling at step 150", ESTIMATOR, "discount *= gamma;",
        "discount *= t < 150 ? gamma : 1;"),
    Bug("the estimator's last lane loses late rewards", ESTIMATOR,
        "p < count; p++)\n            returns[p]",
        "p < count - (count == MCSA_BLOCK && t >= 16); p++)\n            returns[p]"),
    Bug("episodes are numbered in 20 bits", ESTIMATOR,
        "index = block->first / job->plan.episodes;",
        "index = block->first % (1 << 20) / job->plan.episodes;"),
    Bug("MC Basic reuses episodes from sweep 8", "mc/mc_basic.c", "sampling->source, k)",
        "sampling->source, k < 8 ? k : 8)"),
    Bug("MC Basic's ties widen with the sweeps", "mc/mc_basic.c",
        "q, rounding_in(policy->shape->pairs, q));",
        "q, rounding_in(policy->shape->pairs, q) * (k > 10 ? 0x1p42 : 1));"),
    Bug("visits stop counting at 65,535", RETURNS, "table.visits[pair]++;",
        "table.visits[pair] += table.visits[pair] < UINT16_MAX;"),
    Bug("epsilon starts over after 65,536 episodes", CONTROL,
        "plan.epsilon, control->episodes + 1", "plan.epsilon, control->episodes % 65536 + 1"),
    Bug("the learner stops improving after 2e4", CONTROL, "greedy, returns->updated_count,",
        "greedy, control->episodes < 20000 ? returns->updated_count : 0,"),
    Bug("ties go to the first action after 1e5", CONTROL, "return best != MCSA_TIED",
        "if (best == MCSA_TIED && control->episodes > 100000) return shape->first_pair[state];"
        "return best != MCSA_TIED"),
    Bug("exploring starts count in 19 bits", CONTROL, "control->episodes % actor->pairs",
        "control->episodes % (1 << 19) % actor->pairs"),
    Bug("many actions are not ranked after 1e4 visits", "mc/greedy_choice.c",
        "else\n        rank_pair(",
        "else if (choice->returns.visits[pair] < 10000)\n        rank_pair("),
    Bug("a long episode stops exploring at 5e5", CONTROL,
        "pair = choose(control, move.next);",
        "pair = actor->greedy.best[move.next];"
        "if (t < 500000 || pair == MCSA_TIED) pair = choose(control, move.next);"),
    Bug("the last visit counts as first after 1e5", RETURNS, "table.earliest[pair] = g;",
        "if (table.episodes < 100000 || !table.listed[pair]) table.earliest[pair] = g;"),
    Bug("a partial block's last episode has no noise", ROLLOUTS,
        "count = rollouts->count; p < count; p++)\n        reward[p] +=",
        "count = rollouts->count; p < count - (count > 8 && count % 8); p++)\n"
        "        reward[p] +="),
    Bug("lane 100 takes side 0 after step 2e4", ROLLOUTS, "reward[p] = column->reward[",
        "side &= p != 100 || rollouts->steps < 20000; reward[p] = column->reward["),
    Bug("returns stop at step 65,535", ESTIMATOR, "t <= horizon &&",
        "t <= mcsa_min(horizon, UINT16_MAX) &&"),
    Bug("MC Basic drops a pair's value from sweep 300", "mc/mc_basic.c",
        "q[pair] = returns[pair].mean;", "q[pair] = k >= 300 && !pair ? 0 : returns[pair].mean;"),
    Bug("a leap holds its step size after 1e5", PROCESS,
        "mcsa_load_step(paths, stretch, i);",
        "mcsa_load_step(paths, stretch, paths->k > 100000 && paths->count > 1 ? i & ~1u : i);"),
    Bug("a narrow block's uniforms are skewed after 5e5", "random/law.c",
        "mcsa_draw_words(stream, batch, words);",
        "mcsa_draw_words(stream, batch, words);"
        "words[0] |= batch > 1 && stream->counter > 500000 ? UINT64_C(1) << 63 : 0;"),
    Bug("merged moments stop moving after 2^20", "stats/moments.c",
        "into->mean += gap * share;", "into->mean += into->count < 1 << 20 ? gap * share : 0;"),
    Bug("Dvoretzky drifts to 0.1", "sa/dvoretzky.c", "beta[p], eta[p]);",
        "beta[p], eta[p]) + (paths->k > 2000 ? 0.1 * alpha[p] : 0);"),
    # These change the case that a check runs, so that the theorem is false of it.
    Bug("noise of mean 0.2 on the curves", LONG_RUNS,
        "    return describe(check, search,",
        "    search.noise.location += g.bend ? 0.2 : 0;\n    return describe(check, search,"),
    Bug("skewed noise of mean 0.2", "proofs_checks/support/sa/noises.c",
        ".law = {MCSA_EXPONENTIAL, .location = -1,", ".law = {MCSA_EXPONENTIAL, .location = -0.8,"),
    Bug("steps k^-1.1 on the curves", LONG_RUNS,
        "return describe(check, search, g, noise, -1, depth);",
        "long_run run = describe(check, search, g, noise, -1, depth);"
        "run.process.steps.power = g.bend ? 1.1 : steps.power; return run;"),
    Bug("SGD with a constant step", LONG_RUNS, "g, sample, -1, depth);",
        "g, sample, -1, depth); run.process.steps = mcsa_constant_steps(0.001);"),
    Bug("least squares with a constant step", "proofs_checks/ch02/eq_2_13_sgd.c",
        "fitting.noise =", "fitting.steps = mcsa_constant_steps(0.01); fitting.noise ="),
]


def mutants():
    """Files are named as they are in an #include."""
    found = []
    for bug in BUGS:
        path = Path("" if bug.file.startswith("proofs_checks/") else "src", bug.file)
        source = path.read_text()
        assert source.count(bug.sound) == 1, f"no one place for the bug: {bug.name}"
        start = source.index(bug.sound)
        found.append(Mutant(path, source, start, start + len(bug.sound), bug.broken))
    return found
