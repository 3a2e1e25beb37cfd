/* The running app: its one window, its style and the commands that need no document. */
#pragma once
#include <adwaita.h>

GApplication *spu_application_new(void);
