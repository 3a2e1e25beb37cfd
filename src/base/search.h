/* Binary search for a place, which GLib and bsearch() offer only for an exact match. */
#pragma once
#include <glib.h>

/* Sets @result to the first index below @count at which @is_before, an expression of @result, is false. */
#define SPU_LOWER_BOUND(result, count, is_before)                                                                      \
    G_STMT_START                                                                                                       \
    {                                                                                                                  \
        guint low_ = 0, high_ = (count);                                                                               \
        while (low_ < high_) {                                                                                         \
            (result) = low_ + (high_ - low_) / 2;                                                                      \
            if (is_before)                                                                                             \
                low_ = (result) + 1;                                                                                   \
            else                                                                                                       \
                high_ = (result);                                                                                      \
        }                                                                                                              \
        (result) = low_;                                                                                               \
    }                                                                                                                  \
    G_STMT_END
