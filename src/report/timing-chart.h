/* An instruction's row in spu_timing's chart: a dash for each cycle of its stall, then a digit for each of its latency.
 */
#pragma once
#include "timing/timeline.h"

#define SPU_CHART_CELLS 50

typedef struct {
    char cells[SPU_CHART_CELLS + 1];
} SpuTimingChart;

static inline guint spu_wrap(gint64 cycle, gint64 period)
{
    return (guint)((cycle % period + period) % period);
}

static inline SpuTimingChart spu_timing_chart(const SpuEvent *event)
{
    SpuTimingChart chart = {{0}};
    gint64 issue = event->issue.cycle;
    memset(chart.cells, ' ', SPU_CHART_CELLS);
    for (gint64 cycle = issue - MIN(spu_issue_stall(&event->issue), SPU_CHART_CELLS); cycle < issue; cycle++)
        chart.cells[spu_wrap(cycle, SPU_CHART_CELLS)] = '-';
    for (gint64 cycle = issue; cycle < issue + event->latency; cycle++)
        chart.cells[spu_wrap(cycle, SPU_CHART_CELLS)] = (char)('0' + spu_wrap(cycle, 10));
    return chart;
}
