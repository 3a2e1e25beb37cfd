#pragma once
#include "rewrite/site.h"
#include "rewrite/span.h"

typedef enum { SPU_AIM_NEW, SPU_AIM_PLACE, SPU_AIM_SYMBOL, SPU_AIM_CONSTANT } SpuAimKind;

/* What a label stands for. */
typedef struct {
    SpuAimKind kind;
    const char *role;
    guint32 address; /* of a place */
    gint32 symbol;
    SpuWords value;
    guint32 namesake; /* the old address whose label it would take, or SPU_NO_ADDRESS */
    guint32 noted;    /* likewise, whose pixels it notes */
    guint iterations;
    bool is_placed;
    bool is_minor; /* it is written only if something names it, and no other label is there */
} SpuAim;

typedef enum { SPU_STRETCH_REPLACE, SPU_STRETCH_REMOVE, SPU_STRETCH_INSERT } SpuStretchKind;

struct SpuStretch {
    SpuRewrite *rewrite;
    SpuStretchKind kind;
    SpuInsertion where;
    guint32 first, last; /* the same, for an insertion */
    GArray *pieces;
    SpuSpan span; /* of a removal: the statements that have moved, if any */
    bool is_echo;
};

typedef struct {
    SpuLabelId label;
    guint32 before;
    SpuRegisters split;
} SpuLabelAnchor;

struct SpuRewrite {
    SpuRevision *revision;
    GPtrArray *stretches;
    GArray *aims;       /* SpuAim, by label - 1 */
    GHashTable *places; /* labels, by old address */
    GArray *anchors;    /* SpuLabelAnchor */
    GStringChunk *strings;
    const char *register_roles[SPU_N_REGISTERS];
    SpuWritingFlags flags;
    gint32 definition;
    SpuSite *site; /* or NULL */
    bool repads;
    guint32 padded_first, padded_last;
};

SpuPiece spu_piece_make(SpuPieceKind kind);
SpuLabelId spu_rewrite_minor_label(SpuRewrite *self, const char *role);

static inline SpuAim *spu_rewrite_aim(const SpuRewrite *self, SpuLabelId label)
{
    return &g_array_index(self->aims, SpuAim, label - 1);
}

static inline bool spu_stretch_covers(const SpuStretch *self, guint32 address)
{
    return self && self->kind != SPU_STRETCH_INSERT && address >= self->first && address <= self->last;
}

typedef enum {
    SPU_SPOT_OLD,
    SPU_SPOT_CHANGED, /* another instruction in the statement of an old one */
    SPU_SPOT_NEW,
    SPU_SPOT_GONE, /* the place of a no-op that padding has taken out */
} SpuSpotState;

/* A piece at its address. A LABEL without a target marks the place that its origin was. */
typedef struct {
    SpuPiece piece;
    guint32 address;
    guint32 old;               /* outside the stretches: the word that it is, or stands before */
    const SpuStretch *stretch; /* or NULL */
    guint16 most_skipped;      /* of an alignment */
    guint8 state;              /* SpuSpotState */
    bool is_second;            /* of a pair that the schedule has */
    bool is_data;
    bool follows;     /* it is new, outside the stretches, and stands after its old word */
    bool begins_word; /* it is the mark that the labels of an old word make */
    bool is_annexed;
    bool is_bypassed; /* an old word that stays behind when its function is annexed; it counts as data */
} SpuSpot;

/* The old words of a function that is in the annex. */
typedef struct {
    guint32 first, last;
} SpuAnnexed;

struct SpuArrangement {
    SpuRewrite rewrite; /* a copy that owns only its labels, since hints need more, and its sorted list of stretches */
    SpuRevision *revision; /* the Rewrite's, or the same with some calls written out */
    const SpuProgram *program;
    guint32 first, end; /* the old words that have spots */
    GArray *annexed;    /* SpuAnnexed, by address */
    guint32 annex;      /* where an annex would begin */
    GArray *spots;
    GPtrArray *notes; /* SpuPhrase */

    /* Set by spu_arrangement_lay_out(). */
    guint32 new_end, annex_end;
    guint32 *places;   /* by (old address - first) / 4 */
    gint32 *homes;     /* likewise: the spot of that instruction, or SPU_NONE */
    GArray *addresses; /* guint32, by label - 1 */
};

/* For writing: it has a spot for every branch that may be aimed at an annex. */
SpuArrangement *spu_arrangement_new_on(const SpuRewrite *rewrite, SpuRevision *revision, SpuMessages *messages);

static inline SpuSpot *spu_spot_at(const SpuArrangement *self, guint index)
{
    return &g_array_index(self->spots, SpuSpot, index);
}

static inline bool spu_spot_is_word(const SpuSpot *self)
{
    return self->piece.kind == SPU_PIECE_INSTRUCTION;
}

static inline guint32 spu_spot_flags(const SpuSpot *self)
{
    return spu_spot_is_word(self) && !self->is_data ? self->piece.insn.flags : 0;
}

/* The bytes that it would take at @address. */
static inline guint32 spu_spot_size_at(const SpuSpot *self, guint32 address)
{
    if (self->piece.kind != SPU_PIECE_ALIGNMENT)
        return spu_spot_is_word(self) ? 4 : 0;
    guint32 size = -address & ((1u << self->piece.alignment_power) - 1);
    return self->most_skipped && size > self->most_skipped ? 0 : size;
}

static inline guint32 spu_spot_size(const SpuSpot *self)
{
    return spu_spot_size_at(self, self->address);
}

/* A new one that is written where @beside is. */
SpuSpot spu_spot_beside(const SpuSpot *beside, SpuPiece piece);
SpuPiece spu_piece_of_word(guint32 word);

/* Gives every spot its address. What follows needs that, after any change to the spots. */
void spu_arrangement_lay_out(SpuArrangement *self);
/* The spot that takes up @address, or their number. */
guint spu_arrangement_find(const SpuArrangement *self, guint32 address);
/* Where the instruction at the @old address is now, or SPU_NO_ADDRESS. */
guint32 spu_arrangement_word(const SpuArrangement *self, guint32 old);
/* The old address of a word at a new @address that has no spot. */
guint32 spu_arrangement_unshift(const SpuArrangement *self, guint32 address);
/* The new addresses that a spot names, or SPU_NO_ADDRESS. */
guint32 spu_spot_target(const SpuArrangement *self, const SpuSpot *spot);
guint32 spu_spot_hinted(const SpuArrangement *self, const SpuSpot *spot);
/* The loop from one address straight down to the branch at another. */
SpuSteady spu_arrangement_time_loop(const SpuArrangement *self, guint32 top, guint32 branch, guint32 shift);

/* pairs.c: appends @spots, which start at *@address, with the fewest no-ops that align every pair. Unless @end is
 * SPU_NO_ADDRESS, they end with its parity. */
void spu_arrangement_append_padded(SpuArrangement *self, GArray *spots, guint32 *address, guint32 end);
/* Puts an odd-pipe @piece from one address up to another where it costs least, early or late, and keeps the parity of
 * all that follows. Returns its address, or SPU_NO_ADDRESS. */
guint32 spu_arrangement_put_odd(SpuArrangement *self, SpuPiece piece, guint32 first, guint32 last, bool prefers_late);
/* The same in a cycle of its own, just before the spot at @index. */
void spu_arrangement_insert_pair(SpuArrangement *self, guint index, SpuPiece piece);

/* annex.c */
const SpuAnnexed *spu_arrangement_annexed_at(const SpuArrangement *self, guint32 old);
/* Takes the functions with a stretch that is too long for its place, or with any. False if it has taken none. */
bool spu_arrangement_choose_annexed(SpuArrangement *self, bool takes_all);
void spu_arrangement_aim_at_annex(SpuArrangement *self);
/* Where the function from the @old address goes, if the annex is in use up to @end. */
guint32 spu_annex_start(guint32 end, guint32 old);
/* The address of the first new constant. */
guint32 spu_arrangement_constants(const SpuArrangement *self);
bool spu_arrangement_has_room(const SpuArrangement *self, SpuMessages *messages);

/* arrangement-steps.c: appends the steps (SpuStep) from @first up to @end, leaving out data. */
void spu_arrangement_append_steps(const SpuArrangement *self, guint32 first, guint32 end, GArray *steps);

/* site.c and padding.c, for a Rewrite that has a site */
bool spu_site_keeps_spacings(const SpuArrangement *arrangement, SpuMessages *messages);
/* An engine in the straight view that has just run what comes before @address, round the loop if it is in one. */
void spu_site_resume(const SpuArrangement *arrangement, guint32 address, SpuEngine *engine);
void spu_arrangement_pad(SpuArrangement *self, guint32 first, guint32 last);

/* hints.c, guards.c and data.c */
void spu_arrangement_align_data(SpuArrangement *self);
void spu_arrangement_hint(SpuArrangement *self);
void spu_arrangement_retire_far_hints(SpuArrangement *self);
bool spu_arrangement_guard(SpuArrangement *self, SpuMessages *messages);
void spu_arrangement_feed_fetch(SpuArrangement *self);

/* obstacle.c: whether the distances that the program relies on hold. */
bool spu_arrangement_keeps_spacings(const SpuArrangement *self, const GArray *spacings, SpuMessages *messages);

/* Adds an error of the kind "cannot-write", and returns false. Takes @text. */
bool spu_refuse_writing(const SpuProgram *program, guint32 address, SpuPhrase *text, SpuMessages *messages);
