/* Every size past which spuvis refuses its input. docs/limits.md lists them for users. */
#pragma once

#define SPU_LOCAL_STORE_SIZE 0x40000u

#define SPU_MAX_FILE_BYTES (256u << 20)  /* PPU programs that embed SPU images are this large */
#define SPU_MAX_SOURCE_BYTES (64u << 20) /* of one source file, and of all that its macros and includes expand to */
#define SPU_MAX_STATEMENTS 4000000u      /* after expansion; each pass of a repeat counts, even an empty one */
#define SPU_MAX_MACRO_DEPTH 200u         /* macros, repeats and conditionals within each other */
#define SPU_MAX_INCLUDE_DEPTH 64u
#define SPU_MAX_EXPRESSION_DEPTH 256u
#define SPU_MAX_DEFINITION_CHAIN 1024u /* symbols each defined by one that comes later */
#define SPU_MAX_PASSES 32u             /* over a source whose sizes depend on later labels */
#define SPU_MAX_CPP_PROCESSOR_SECONDS 1u
#define SPU_MAX_CPP_SECONDS 10u
#define SPU_MAX_CPP_MEMORY_BYTES (512u << 20)
#define SPU_MAX_COMPILER_PROCESSOR_SECONDS 60u
#define SPU_MAX_COMPILER_SECONDS 300u
#define SPU_MAX_COMPILER_MEMORY_BYTES (2048u << 20)
#define SPU_MAX_UNLOADED_BYTES (64u << 20) /* of debug sections and their like, which take no local store */
#define SPU_MAX_LINE_TABLE_BYTES (4u << 20)
#define SPU_MAX_BINARY_SECTIONS 8192u
#define SPU_MAX_SYMBOL_BYTES (8u << 20) /* of the names in one binary */
#define SPU_MAX_MEMBERS 10000u          /* of an archive, with embedded images and overlays */
#define SPU_MAX_LOOP_DEPTH 1000u
#define SPU_MAX_FLOW_EDGES 4000000u /* a jump through a table has one for each label whose address is taken */
#define SPU_MAX_MESSAGES 100u       /* errors kept for one job, and as many warnings; the rest are counted */
