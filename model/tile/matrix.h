/* What the matrix product shares with the post-processing that B.FPATR asks for. */
#ifndef MODEL_TILE_MATRIX_H
#define MODEL_TILE_MATRIX_H

#include "model/tile/run.h"

/* The tile sources that follow those of the product. Each may be NULL. */
struct post_operands {
    const struct tile *row_maxima, *scales, *slopes;
};

/* A defined RowMajor tile of this region and type. */
bool is_plain_operand(const struct tile *tile, unsigned rows, unsigned columns,
                      enum data_type type);

/* Takes the sources from `first` on, checks every binding, and shapes the results but for the
 * first one's layout. False if anything is illegal. */
bool plan_post_process(struct run *run, const struct product *product, unsigned first,
                       struct post_operands *operands);

void post_process(struct run *run, const struct product *product,
                  const struct post_operands *operands);

#endif
