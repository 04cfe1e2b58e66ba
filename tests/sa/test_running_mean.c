#include <math.h>

#include "sa/running_mean.h"
#include "tests/support/testing.h"

enum { COUNT = 40 };

TEST(the_estimate_and_its_error_are_those_of_a_weighted_sum)
{
    mcsa_stream *stream = test_stream(arena, "samples");
    for (size_t cut = 0; cut < COUNT; cut += 3) {
        double x[COUNT], path[COUNT], weight = 1, sum = 0, squares = 0;
        mcsa_draw(stream, mcsa_normal(-2, 3), COUNT, x);
        mcsa_steps steps = mcsa_power_steps(1.5, 0, mcsa_next_uniform(stream));
        mcsa_running_mean mean = mcsa_running_mean_from(7, steps);
        assert_ok(mcsa_running_mean_add(&mean, cut, x, NULL));
        assert_ok(mcsa_running_mean_add(&mean, COUNT - cut, x + cut, path));
        for (size_t k = COUNT; k > 0; k--) {
            double alpha = mcsa_step_at(steps, k);
            sum += weight * alpha * x[k - 1];
            squares += pow(weight * alpha, 2);
            weight *= 1 - alpha;
        }
        assert_close(mean.start_weight, weight, 1e-12 * fabs(weight));
        assert_close(mean.estimate, sum + 7 * weight, 1e-12);
        assert_close(path[COUNT - cut - 1], mean.estimate, 0);
        assert_close(mcsa_running_mean_error(&mean),
                     sqrt(squares * mcsa_variance(mcsa_moments_of(COUNT, x))), 1e-12);
    }
}

TEST(the_first_bad_step_is_named_and_a_step_of_zero_is_not_one)
{
    const double x[4] = {0};
    mcsa_running_mean mean = mcsa_running_mean_from(7, mcsa_constant_steps(0));
    assert_ok(mcsa_running_mean_add(&mean, 1, x, NULL));
    assert_close(mean.estimate, 7, 0);
    assert_close(mean.squared_weights, 0, 0);
    mean.steps = mcsa_power_steps(1, -3, 2);
    assert_refused(mcsa_running_mean_add(&mean, 4, x, NULL), "not a finite number at k = 3");
    mean.steps = mcsa_power_steps(-1, -3.5, 1);
    assert_refused(mcsa_running_mean_add(&mean, 4, x, NULL), "negative at k = 4");
    mean.steps = mcsa_constant_steps(-1);
    assert_refused(mcsa_running_mean_add(&mean, 1, x, NULL), "negative at k = 2");
}

TEST(a_first_step_of_one_leaves_the_start_no_weight)
{
    mcsa_running_mean mean = mcsa_running_mean_from(7, mcsa_harmonic_steps());
    assert_ok(mcsa_running_mean_add(&mean, 1, (double[]){3}, NULL));
    assert_close(mean.start_weight, 0, 0);
}

TEST(a_new_mean_has_an_empty_sample)
{
    mcsa_moments samples = mcsa_running_mean_from(7, mcsa_harmonic_steps()).samples;
    assert_true(samples.count == 0 && samples.mean == 0 && samples.squares == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(the_estimate_and_its_error_are_those_of_a_weighted_sum),
        UNIT(the_first_bad_step_is_named_and_a_step_of_zero_is_not_one),
        UNIT(a_first_step_of_one_leaves_the_start_no_weight),
        UNIT(a_new_mean_has_an_empty_sample),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
