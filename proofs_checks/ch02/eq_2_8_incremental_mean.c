/* Equation 2.8: the sample mean, computed all at once and one sample at a time. */
#include <math.h>

#include "proofs_checks/support/sa/experiments.h"
#include "sa/running_mean.h"

/* One step that replaces w by the average of a batch of fresh samples. */
static void average_batch(const void *size, const mcsa_paths *paths)
{
    size_t count = *(const size_t *)size;
    for (size_t p = 0; p < paths->count; p++)
        paths->w[p] = mcsa_batch_mean(count, paths->sample + p * count);
}

static reading average_of(const size_t *size, mcsa_law law, double radius)
{
    mcsa_process once = {.sample = law, .batch = *size, .step = average_batch, .recursion = size};
    return leaving(once, (mcsa_tube){2, 2, &ROOT, radius});
}

static void sample_mean(mcsa_check *check)
{
    static const size_t few = 2, many = 25;
    const double radius = 0.3;
    mcsa_law normal = mcsa_normal(ROOT, 1), cauchy = mcsa_law_of(MCSA_CAUCHY, ROOT, 1);
    normal_law law = {ROOT, 1.0 / (double)many};
    reading average = average_of(&many, normal, radius);
    chance_claim far_off = {MCSA_EQUAL, .chance = chance_outside(law, average.window)};

    mcsa_support(check, "many-samples", "the average of 25 normal samples has variance 1/25");
    test_share(check, average, far_off);
    average.label = "the average";
    test_law(check, average, law);

    mcsa_control(check, "nearest-limit", "samples whose mean is 0.01 too high");
    const double shift = 0.01;
    reading shifted = average_of(&many, mcsa_normal(ROOT + shift, 1), radius);
    shifted.label = average.label;
    reject_law(check, shifted, law, (normal_law){ROOT + shift, law.variance});
    note_limit_resolution(check, shift);

    mcsa_support(check, "two-samples", "with only 2 samples it is still centred on the mean");
    average.process = average_of(&few, normal, radius).process;
    test_law(check, average, (normal_law){ROOT, 1.0 / (double)few});

    mcsa_support(check, "every-law",
                 "a share is an average too: for seven laws, and on every lane, it finds the "
                 "chance even after a million draws");
    judge_late_draws(check);

    mcsa_support(check, "every-sample",
                 "over a million paths or a million steps, no sample is lost or used twice");
    judge_every_path(check);
    judge_every_draw(check);

    mcsa_control(check, "cauchy", "Cauchy samples have no mean: their average is as wild as one");
    reject_share(check, average_of(&many, cauchy, radius), far_off, 1 - M_2_PI * atan(radius));
}

/* Compares w[k + shift] with the average of the first k samples, both for paths run in blocks and
 * for one stream of data. */
static void judge_running_mean(mcsa_check *check, mcsa_process process, size_t steps, size_t shift)
{
    mcsa_worst in_blocks = {.relation = MCSA_EQUAL}, streamed = in_blocks, batch = in_blocks;
    double *along = MCSA_ARRAY(check, double, steps + 2);
    for (single_path path = some_paths(check, process, steps); next_path(&path);) {
        along[1] = path.w[1];
        mcsa_mean_along(along[1], process.steps, 1, steps, path.sample + 1, along + 2);
        double sum = 0, largest = 0;
        for (size_t k = 1; k <= steps; k++) {
            sum += path.sample[k];
            largest = fmax(largest, fabs(path.sample[k]));
            double average = sum / (double)k, rounding = mcsa_rounding(4 * (double)k, largest);
            mcsa_worst_offer(&in_blocks, path.w[k + shift], average, rounding);
            mcsa_worst_offer(&streamed, along[k + shift], average, rounding);
            mcsa_worst_offer(&batch, mcsa_batch_mean(k, path.sample + 1), average, rounding);
        }
    }
    mcsa_expect_worst(check, "the estimate against the average so far", in_blocks);
    mcsa_expect_worst(check, "the same samples, read as a stream", streamed);
    mcsa_expect_worst(check, "the same samples, averaged as a batch", batch);
}

/* The three ways to average data, along a million samples. */
static void judge_long_stream(mcsa_check *check, mcsa_law law)
{
    enum { CHUNKS = 4000, SAMPLES = CHUNKS * MCSA_BLOCK };
    mcsa_stream *stream =
        mcsa_stream_open(mcsa_check_arena(check), mcsa_arm_source(check), 0, MCSA_BLOCK);
    mcsa_must(check, mcsa_arena_status(mcsa_check_arena(check)));
    double *x = MCSA_ARRAY(check, double, SAMPLES), *path = MCSA_ARRAY(check, double, SAMPLES);
    mcsa_draw(stream, law, CHUNKS, x);
    mcsa_mean_along(0, mcsa_harmonic_steps(), 1, SAMPLES, x, path);

    mcsa_running_mean running = mcsa_running_mean_from(0, mcsa_harmonic_steps());
    mcsa_worst along = {.relation = MCSA_EQUAL}, in_chunks = along;
    double sum = 0, largest = 0, average = 0, rounding = 0;
    for (size_t done = 0, k = 0; done < SAMPLES; done = k) {
        mcsa_must(check, mcsa_running_mean_add(&running, MCSA_BLOCK, x + done, NULL));
        for (; k < done + MCSA_BLOCK; k++) {
            sum += x[k];
            largest = fabs(x[k]) > largest ? fabs(x[k]) : largest;
        }
        average = sum / (double)k;
        rounding = mcsa_rounding(4 * (double)k, largest);
        mcsa_worst_offer(&along, path[k - 1], average, rounding);
        mcsa_worst_offer(&in_chunks, running.estimate, average, rounding);
    }
    mcsa_expect_worst(check, "the estimate against the average so far", along);
    mcsa_expect_worst(check, "the same samples, added a few at a time", in_chunks);
    mcsa_expect(check, "the same samples, averaged as a batch", mcsa_batch_mean(SAMPLES, x),
                MCSA_EQUAL, average, rounding);
}

static void incremental_mean(mcsa_check *check)
{
    const size_t steps = 600, index_shift = 1;
    mcsa_law normal = mcsa_normal(0, 1);
    mcsa_process running_mean = mean_estimation(check, normal, mcsa_harmonic_steps(), 0);

    mcsa_support(check, "normal-samples", "w[k+1] is the average of the first k samples");
    judge_running_mean(check, running_mean, steps, index_shift);

    mcsa_support(check, "million-samples", "and it still is after a million of them");
    judge_long_stream(check, mcsa_normal(ROOT, 1));

    mcsa_support(check, "cauchy-samples", "this is algebra, so it holds even with no mean to find");
    mcsa_law cauchy = mcsa_law_of(MCSA_CAUCHY, 0, 1);
    judge_running_mean(check, mean_estimation(check, cauchy, mcsa_harmonic_steps(), 0), steps,
                       index_shift);

    mcsa_control(check, "late-steps", "steps 1/(k+1) count the start as a sample");
    judge_running_mean(check, mean_estimation(check, normal, mcsa_power_steps(1, 1, 1), 0), steps,
                       index_shift);

    mcsa_control(check, "index-not-shifted", "w[k] has seen only k - 1 samples");
    judge_running_mean(check, running_mean, steps, 0);
}

/* Equation 2.9 exactly as printed. In doubles, w - x rounds a small x away. */
static void printed_update(const void *recursion, const mcsa_paths *paths)
{
    (void)recursion;
    for (size_t p = 0; p < paths->count; p++)
        paths->w[p] -= paths->alpha * (paths->w[p] - paths->sample[p]);
}

static mcsa_process from_start(mcsa_check *check, double start, mcsa_steps steps)
{
    return mean_estimation(check, mcsa_normal(0, 1), steps, start - ROOT);
}

static void start_forgotten(mcsa_check *check)
{
    const size_t listing_samples = 50;
    const double listing_start = 99, huge_start = 1e17, first_sample = 0.7;
    mcsa_process from_afar = from_start(check, huge_start, mcsa_harmonic_steps());

    mcsa_support(check, "listing", "the text's own example: 50 normal samples, starting from 99");
    judge_running_mean(check, from_start(check, listing_start, mcsa_harmonic_steps()),
                       listing_samples, 1);

    mcsa_support(check, "huge-start", "written as (1 - a) w + a x, it forgets even 1e17");
    judge_running_mean(check, from_afar, listing_samples, 1);

    mcsa_control(check, "late-steps", "steps 1/(k+1) leave a share 1/(k+1) of the start");
    judge_running_mean(check, from_start(check, listing_start, mcsa_power_steps(1, 1, 1)),
                       listing_samples, 1);

    mcsa_control(check, "printed-form", "written as w - a (w - x), it loses the first sample");
    from_afar = with_update(from_afar, printed_update, NULL);
    judge_running_mean(check, from_afar, listing_samples, 1);
    from_afar.sample = mcsa_law_of(MCSA_CONSTANT, first_sample, 0);
    mcsa_note_number(check, "printed-form-estimate", only_path(check, from_afar, 1)[2]);
}

static const mcsa_claim claims[] = {
    {
        .id = "sample-mean",
        .summary = "The average of independent samples estimates their mean",
        .experiment = "Average a batch of N(1, 1) samples, for a great many batches. Count how "
                      "often draws from seven laws fall below given points.",
        .oracle = "The average of N such samples is exactly normal, with mean 1 and variance 1/N. "
                  "The counts are binomial, with chances from GSL's distribution functions.",
        .modules = "src/sa/mean.c src/random/law.c src/sa/process.c src/sa/measure.c",
        .recorded = MCSA_HOLDS,
        .check = sample_mean,
    },
    {
        .id = "incremental-mean",
        .summary = "With steps 1/k the recursion is the running average",
        .experiment = "Run the recursion along 600 samples, and look at it after each one. Then "
                      "run it along a million.",
        .oracle = "The sum of the samples so far, divided by their number.",
        .modules = "src/sa/mean.h src/sa/mean.c src/sa/step_size.c",
        .recorded = MCSA_HOLDS,
        .check = incremental_mean,
        .reconstructed = "Equation 2.8",
    },
    {
        .id = "start-forgotten",
        .summary = "With steps 1/k the starting guess does not matter",
        .experiment = "Run the recursion on 50 samples from starts that are far too large.",
        .oracle = "The plain average, which never sees the start. The tolerance does not grow with "
                  "the start either.",
        .modules = "src/sa/mean.h src/sa/mean.c",
        .recorded = MCSA_HOLDS,
        .check = start_forgotten,
    },
};

const mcsa_claim_table ch02_eq_2_8_incremental_mean = MCSA_CLAIMS("2.3", "Equation 2.8", claims);
