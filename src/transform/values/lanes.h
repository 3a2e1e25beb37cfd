/* The search by lanes: the shortest sequence of instructions that computes a function of each lane alone.
 * It sees the function only through its values, so it knows no kernel. docs/rewrites.md has the method. */
#pragma once
#include "semantics/evaluate.h"

#define SPU_MAX_LANE_INPUTS 4
#define SPU_MAX_LANE_VALUES 40

typedef struct {
    guint lane_bytes; /* 1, 2 or 4, of the inputs and the result alike */
    guint n_inputs;
    guint invariants;         /* 1 << input, for those that do not change in the loop: work on them alone is free */
    const guint32 *constants; /* the numbers that the old code names, which are likely to be needed */
    guint n_constants;
    guint max_length; /* only a sequence this short is wanted */
    /* Sets @result to the function of @inputs. It may first change them to what can really occur: make the lanes of an
     * invariant alike, or bring a value into its range. */
    void (*sample)(SpuWords inputs[SPU_MAX_LANE_INPUTS], SpuWords *result, gpointer data);
    gpointer data;
} SpuLaneProblem;

typedef enum { SPU_LANE_INPUT, SPU_LANE_CONSTANT, SPU_LANE_STEP } SpuLaneValueKind;

typedef struct {
    SpuLaneValueKind kind;
    bool is_invariant;
    guint input;
    SpuWords constant;
    SpuOp op;                       /* never a form with an immediate: spu_immediate_form() finds that */
    guint8 operands[SPU_MAX_READS]; /* earlier values, in the order of SpuInsn.reads */
} SpuLaneValue;

typedef struct {
    guint length; /* the steps that are not invariant */
    guint n_values;
    SpuLaneValue values[SPU_MAX_LANE_VALUES]; /* the last is the result */
} SpuLaneRecipe;

/* Finds the shortest of up to three steps, and many of four to six. The recipe has agreed with the function for all
 * pairs of bytes, or on thousands of wider lanes; it is still for the proof to accept. Takes up to half a second. */
bool spu_search_lanes(const SpuLaneProblem *problem, SpuLaneRecipe *recipe);
/* Whether a recipe that was found for another problem solves this one, which is much quicker than a search. */
bool spu_lane_recipe_solves(const SpuLaneRecipe *recipe, const SpuLaneProblem *problem);
