/* The set-up that a source file carries in its comments, as "# spuvis: run --entry f". Notes never make a run write a
 * file. From "--version 2" on they may name files to read, in the source's folder or below it. */
#pragma once
#include "asm/assemble.h"
#include "sim/launch.h"

#define SPU_RUN_NOTES_VERSION 2

/* Unless @self gives the program an input, it takes the options of the notes in @object, ahead of its own. Unless it
 * has a list of files to link, it takes that too. */
bool spu_setup_take_notes(SpuSetup *self, const SpuObject *object, SpuMessages *messages);
/* The notes, without their "spuvis:", that give @self to the file at @path. Dumps lose their files. Fails if a file to
 * read lies outside that one's folder. */
char **spu_setup_to_notes(const SpuSetup *self, const char *path, SpuMessages *messages);

/* As spu_launch_new(), with the notes of the first object, the files to link, and what those need of libraries. */
SpuLaunch *spu_launch_prepare(SpuObject *const *objects, guint n_objects, const SpuSetup *setup,
                              const SpuAsmOptions *options, const SpuCpu *cpu, SpuMessages *messages);
