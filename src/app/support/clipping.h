/* A paned can shrink a child below its least width, but then measures its children there, and GTK 4.22 warns. */
#pragma once
#include <adwaita.h>

/* @bin then needs no width but what it requests, and cuts off what does not fit of its child. */
void spu_clip_width(AdwBin *bin);
