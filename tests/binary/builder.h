/* Writes the binaries that the tests open, field by field from the ELF and ar formats. */
#pragma once
#include "support.h"

typedef enum { WITH_SYMBOLS, STRIPPED, SEGMENTS_ONLY } Contents;

/* With no entry for a branch within a section, as GNU as makes it. */
GBytes *build_object(const char *source);
GBytes *build_executable(const char *source, Contents contents);

typedef struct {
    guint32 address, flags;
    GBytes *bytes;
} Segment;

GBytes *build_segments(const Segment *segments, guint count, guint32 entry);

typedef struct {
    const char *name;
    GBytes *bytes;
} Member;

/* The last of @members is all zeros. */
GBytes *build_archive(const Member *members);
/* A PowerPC file with the NULL-terminated @images at odd offsets inside it. */
GBytes *build_host(guint bits, GBytes *const *images);
/* The bytes of a program's local store, from its first section to its end. */
GBytes *build_image(const char *source);
