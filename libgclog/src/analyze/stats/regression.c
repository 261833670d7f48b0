#include "analyze/stats/regression.h"

#include <math.h>

#define LOG_PI 1.1447298858494002
/* A term that the others explain but for this share of its size adds nothing of its own. */
#define COLLINEAR 1e-9

/* The sums of products of the terms and, in the last row and column, the values. */
struct products {
    double sums[MOST_TERMS + 1][MOST_TERMS + 1];
    double scale; /* The product of the factors by which the points were scaled. */
};

/* Takes from each point what the one before it foretells, which leaves independent errors. */
static struct products products_of(const struct regression_point *points, size_t count,
                                   size_t terms)
{
    struct products products = {.scale = 1};
    for (size_t i = 0; i < count; i++) {
        const struct regression_point *point = &points[i], *before = &points[i ? i - 1 : 0];
        double correlation = i ? point->correlation : 0;
        double scale = 1 / sqrt(1 - correlation * correlation);
        double row[MOST_TERMS + 1];
        for (size_t j = 0; j < terms; j++)
            row[j] = scale * (point->terms[j] - correlation * before->terms[j]);
        row[terms] = scale * (point->value - correlation * before->value);
        for (size_t j = 0; j <= terms; j++)
            for (size_t k = 0; k <= terms; k++)
                products.sums[j][k] += row[j] * row[k];
        products.scale *= scale;
    }
    return products;
}

/* Gaussian elimination, which leaves the squared residuals in the last corner. */
static bool eliminate(struct products *products, size_t terms)
{
    const struct products original = *products;
    for (size_t j = 0; j < terms; j++) {
        if (!(products->sums[j][j] > COLLINEAR * original.sums[j][j]))
            return false;
        for (size_t row = j + 1; row <= terms; row++) {
            double factor = products->sums[row][j] / products->sums[j][j];
            for (size_t k = j; k <= terms; k++)
                products->sums[row][k] -= factor * products->sums[j][k];
        }
    }
    return true;
}

bool regress(struct regression *fit, const struct regression_point *points, size_t count,
             size_t terms, const struct regression_prior *prior)
{
    struct products products = products_of(points, count, terms);
    if (terms == 0 || count <= terms || !eliminate(&products, terms))
        return false;

    double freedom = (double)(count - terms) + prior->error_weight;
    double squares =
        fmax(products.sums[terms][terms], 0) + prior->error_weight * prior->error * prior->error;
    *fit = (struct regression){
        .last_deviation = sqrt(squares / (freedom - 2) / products.sums[terms - 1][terms - 1]),
        .last_residual = points[count - 1].value,
        .log_evidence =
            log(products.scale * tgamma(freedom / 2)) - freedom / 2 * (log(squares) + LOG_PI),
    };
    for (size_t j = terms; j-- > 0;) {
        double rest = products.sums[j][terms];
        for (size_t k = j + 1; k < terms; k++)
            rest -= products.sums[j][k] * fit->coefficients[k];
        fit->coefficients[j] = rest / products.sums[j][j];
        fit->last_residual -= fit->coefficients[j] * points[count - 1].terms[j];
        fit->log_evidence -= log(prior->width) + log(products.sums[j][j]) / 2;
    }
    return true;
}
