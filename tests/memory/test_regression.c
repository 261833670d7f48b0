/* The regression agrees with figures that can be worked out by hand. */
#include "analyze/stats/regression.h"
#include "support/reports.h"

static const struct regression_prior prior = {.error = 1, .error_weight = 2, .width = 10};

static bool fit_to(struct regression *fit, const struct regression_point *points, size_t count,
                   size_t terms)
{
    struct regression_sums sums = regression_sums_of(points, count);
    return regress(fit, &sums, terms, &prior);
}

static void independent_points_give_least_squares(void **state)
{
    const struct regression_point points[] = {
        {{1, 0}, 1, 0}, {{1, 1}, 3, 0}, {{1, 2}, 2, 0}, {{1, 3}, 6, 0}};
    struct regression fit;
    assert_true(fit_to(&fit, points, 4, 2));
    assert_near(fit.coefficients[0], 0.9, 1e-12);
    assert_near(fit.coefficients[1], 1.4, 1e-12);
    assert_near(fit.last_residual, 0.9, 1e-12);
    /* The squared residuals are 4.2 and the prior's 2; x has a sum of squares of 5. */
    assert_near(fit.last_deviation, sqrt(6.2 / 2 / 5), 1e-12);
    assert_near(fit.log_evidence, -2 * log(6.2 * 3.141592653589793) - 2 * log(10) - log(20) / 2,
                1e-9);
}

static void correlated_points_count_for_less(void **state)
{
    /* The middle point is foretold by both of its neighbours, and weighs half as much. */
    const struct regression_point points[] = {{{1}, 0, 0}, {{1}, 5, 0.5}, {{1}, 0, 0.5}};
    struct regression fit;
    assert_true(fit_to(&fit, points, 3, 1));
    assert_near(fit.coefficients[0], 1, 1e-12);
}

static void terms_that_cannot_be_told_apart_are_refused(void **state)
{
    const struct regression_point points[] = {{{1, 2}, 1, 0}, {{1, 2}, 3, 0}, {{1, 2}, 2, 0}};
    struct regression fit;
    assert_false(fit_to(&fit, points, 3, 2));
    assert_false(fit_to(&fit, points, 1, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(independent_points_give_least_squares),
        cmocka_unit_test(correlated_points_count_for_less),
        cmocka_unit_test(terms_that_cannot_be_told_apart_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
