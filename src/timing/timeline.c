#include "timing/steady.h"
