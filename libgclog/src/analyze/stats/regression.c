#include "analyze/stats/regression.h"

#include <math.h>
#include <string.h>

#define LOG_PI 1.1447298858494002
/* A term that the others explain but for this share of its size adds nothing of its own. */
#define COLLINEAR 1e-9

enum {
    VALUE = MOST_TERMS /* Its row and column. */
};

/* Takes from each point what the one before it foretells, which leaves independent errors. */
struct regression_sums regression_sums_of(const struct regression_point *points, size_t count)
{
    double products[VALUE + 1][VALUE + 1] = {{0}}, all_weights = 1;
    for (size_t i = 0; i < count; i++) {
        const struct regression_point *point = &points[i], *before = &points[i ? i - 1 : 0];
        double correlation = i ? point->correlation : 0;
        double weight = 1 / (1 - correlation * correlation), row[VALUE + 1];
        for (size_t j = 0; j < VALUE; j++)
            row[j] = point->terms[j] - correlation * before->terms[j];
        row[VALUE] = point->value - correlation * before->value;
        /* The whole square is quicker than its half, as it stays in vector registers. */
        for (size_t j = 0; j <= VALUE; j++)
            for (size_t k = 0; k <= VALUE; k++)
                products[j][k] += weight * row[j] * row[k];
        all_weights *= weight;
    }
    struct regression_sums sums = {
        .log_scale = log(all_weights) / 2, .count = count, .last = points[count - 1]};
    memcpy(sums.products, products, sizeof products);
    return sums;
}

bool regress(struct regression *fit, const struct regression_sums *sums, size_t terms,
             const struct regression_prior *prior)
{
    if (terms == 0 || sums->count <= terms)
        return false;
    /* Gaussian elimination leaves the squared residuals in the last corner. */
    double left[VALUE + 1][VALUE + 1], volume = 1;
    memcpy(left, sums->products, sizeof left);
    for (size_t j = 0; j < terms; j++) {
        if (!(left[j][j] > COLLINEAR * sums->products[j][j]))
            return false;
        volume *= prior->width * sqrt(left[j][j]);
        for (size_t row = j + 1; row <= VALUE; row++)
            for (size_t k = row; k <= VALUE; k++)
                left[row][k] -= left[j][row] / left[j][j] * left[j][k];
    }

    int sign;
    double freedom = (double)(sums->count - terms) + prior->error_weight;
    double squares =
        fmax(left[VALUE][VALUE], 0) + prior->error_weight * prior->error * prior->error;
    *fit = (struct regression){
        .last_deviation = sqrt(squares / (freedom - 2) / left[terms - 1][terms - 1]),
        .last_residual = sums->last.value,
        .log_evidence = sums->log_scale + lgamma_r(freedom / 2, &sign) - log(volume) -
                        freedom / 2 * (log(squares) + LOG_PI),
    };
    for (size_t j = terms; j-- > 0;) {
        double rest = left[j][VALUE];
        for (size_t k = j + 1; k < terms; k++)
            rest -= left[j][k] * fit->coefficients[k];
        fit->coefficients[j] = rest / left[j][j];
        fit->last_residual -= fit->coefficients[j] * sums->last.terms[j];
    }
    return true;
}
