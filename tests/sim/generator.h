/* Random programs with loops, calls, DMA, interrupts and code that rewrites itself. */
#pragma once
#include "helpers.h"

SpuLaunch *generate_launch(GRand *rand);
/* Of two timed machines that @launch has started. */
void assert_same_state(const SpuLaunch *launch, const SpuMachine *a, const SpuMachine *b);
